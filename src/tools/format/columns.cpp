#include "tools/format/columns.hpp"

#include <algorithm>
#include <utility>

#include "base/source.hpp"

namespace fsmcheck::format {
namespace {

constexpr size_t kLineWidth = 120;
/// A wider cell sticks out, and does not push the others across the page.
constexpr size_t kWidestAligned = 56;

size_t lastCell(const Line& line) {
  size_t last = line.cells.size() - 1;
  while (last > 0 && line.cells[last].empty()) --last;
  return last;
}

/// The cells up to `padded` start in their columns, and the rest follow after one space.
std::string joinedCells(const Line& line, const std::array<size_t, 4>& widths, size_t padded) {
  std::string text;
  size_t column = 0;
  for (size_t cell = 0; cell <= lastCell(line); ++cell) {
    if (!line.cells[cell].empty()) {
      const size_t width = countCharacters(text);
      if (width > 0) text.append(cell <= padded && column > width ? column - width : 1, ' ');
      text += line.cells[cell];
    }
    if (widths[cell] > 0) column += widths[cell] + 1;
  }
  return text;
}

void alignRows(std::span<Line> lines) {
  std::array<size_t, 4> widths{};
  for (Line& line : lines) {
    if (line.cells[Line::kTarget].empty()) std::swap(line.cells[Line::kTarget], line.cells[Line::kAction]);
    for (size_t cell = 0; cell < lastCell(line); ++cell) {
      if (const size_t width = countCharacters(line.cells[cell]); width <= kWidestAligned)
        widths[cell] = std::max(widths[cell], width);
    }
  }
  for (Line& line : lines) {
    if (!line.startsRow) continue;
    std::string text = joinedCells(line, widths, Line::kAction);
    if (line.indent + countCharacters(text) > kLineWidth) text = joinedCells(line, widths, Line::kEvents);
    line.cells = {std::move(text)};
  }
}

size_t codeWidth(const Line& line) { return line.indent + countCharacters(line.cells[0]); }
bool hasTrailingComment(const Line& line) { return !line.comment.empty() && !line.cells[0].empty(); }

void alignComments(std::span<Line> lines) {
  size_t widest = 0;
  for (const Line& line : lines) widest = std::max(widest, codeWidth(line));
  for (Line& line : lines) {
    if (!hasTrailingComment(line)) continue;
    const bool fits = widest + 2 + countCharacters(line.comment) <= kLineWidth;
    line.cells[0].append(2 + (fits ? widest - codeWidth(line) : 0), ' ');
  }
}

/// Calls `align` on each longest stretch in which every line `joins` the one before.
void forEachStretch(std::span<Line> lines, auto joins, auto align) {
  for (size_t first = 0, end = 1; first < lines.size(); first = end++) {
    while (end < lines.size() && !lines[end].followsBlank && joins(lines[first], lines[end])) ++end;
    align(lines.subspan(first, end - first));
  }
}

}  // namespace

std::string aligned(std::span<Line> lines) {
  forEachStretch(
      lines, [](const Line& first, const Line& line) { return first.startsRow && !line.interruptsRows; }, alignRows);
  forEachStretch(
      lines, [](const Line& first, const Line& line) { return hasTrailingComment(first) && hasTrailingComment(line); },
      alignComments);
  std::string text;
  for (const Line& line : lines) {
    if (line.followsBlank) text += '\n';
    text.append(line.indent, ' ').append(line.cells[0]).append(line.comment) += '\n';
  }
  return text;
}

}  // namespace fsmcheck::format
