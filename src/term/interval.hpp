// Arithmetic on intervals: each result holds every value that the operation can give.
#pragma once

#include "term/term.hpp"

namespace fsmcheck {

Interval hull(const Interval& a, const Interval& b);
Interval intersect(const Interval& a, const Interval& b);
Interval operator+(const Interval& a, const Interval& b);
Interval operator*(const Number& factor, const Interval& a);
Interval operator*(const Interval& a, const Interval& b);
Interval operator/(const Interval& a, const Interval& b);
Interval floorDivide(const Interval& a, const Interval& b);
Interval modulo(const Interval& a, const Interval& b);

}  // namespace fsmcheck
