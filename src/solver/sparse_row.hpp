// Rows of exact coefficients, for linear algebra.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "term/number.hpp"

namespace fsmcheck {

/// Coefficients by unknown, in order of unknown. None is 0.
using SparseRow = std::vector<std::pair<uint32_t, Number>>;

/// `a + factor * b`.
SparseRow addMultiple(const SparseRow& a, const Number& factor, const SparseRow& b);
/// Null if the unknown is absent.
const Number* coefficientOf(const SparseRow& row, uint32_t unknown);
/// The positive factor that makes the coefficients whole and coprime.
Number primitiveFactor(const SparseRow& row);

}  // namespace fsmcheck
