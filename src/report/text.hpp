// Text for a terminal: colour, widths, and users' names made safe to print.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck::report {

enum class Ink : uint8_t { Plain, Bold, Dim, Good, Bad, Doubtful };

struct Style {
  bool colour = false;
  size_t width = 120;  // What a table should fit in.
  bool folds = true;   // Whether a trace leaves out steps that only repeat those before them.

  std::string paint(Ink ink, std::string_view text) const;
};

/// `text` with control characters, direction overrides and bytes that are not UTF-8 spelled as escapes.
std::string printable(std::string_view text);

/// How many columns of a terminal printable text fills.
size_t displayWidth(std::string_view text);

/// The rendered diagnostic, printable whatever the names in it hold.
std::string diagnosticText(Diagnostic diagnostic, const Style& style);

/// "1 step", "12,000 steps".
std::string counted(uint64_t count, std::string_view singular, std::string_view plural = {});

std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

/// The items, separated by commas, as lines of at most `width` columns. An item is never split.
std::vector<std::string> wrapped(const std::vector<std::string>& items, size_t width);

}  // namespace fsmcheck::report
