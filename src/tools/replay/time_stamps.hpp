// The time stamps of a log: numbers in the spec's own unit, or dates.
#pragma once

#include <optional>
#include <string_view>

#include "term/number.hpp"

namespace fsmcheck::logs {

struct Stamp {
  Number time;  // In the spec's unit. That of a date counts from 1970.
  bool isDate = false;
};

/// How many of `ns`, `us`, `ms`, `s`, `min` or `h` make a second. Throws InputError for any other.
Number unitsPerSecond(std::string_view unit);

/// A date is as in RFC 3339, `2027-01-04T10:00:00.25+01:00`, with a `T` or a space; with no offset it is in UTC.
std::optional<Stamp> readStamp(std::string_view text, const Number& unitsPerSecond);

/// How long the stamp is that a line begins with, as in `12.5 OPEN`; 0 if there is none.
size_t lengthOfStamp(std::string_view line);

}  // namespace fsmcheck::logs
