#include "report/table.hpp"

#include <algorithm>
#include <utility>

namespace fsmcheck::report {

void Table::add(std::vector<Cell> row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  for (size_t i = 0; i < row.size(); ++i) widths_[i] = std::max(widths_[i], displayWidth(row[i].text));
  rows_.push_back(std::move(row));
}

std::string Table::text(const Style& style, size_t indent) const {
  std::string text;
  for (const std::vector<Cell>& row : rows_) {
    size_t owed = indent;  // Spaces, written only once some text follows them.
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths_[i] == 0) continue;
      const Cell& cell = row[i];
      size_t padding = widths_[i] - displayWidth(cell.text);
      if (cell.alignsRight) owed += std::exchange(padding, 0);
      if (!cell.text.empty()) {
        text.append(std::exchange(owed, 0), ' ');
        text += style.paint(cell.ink, cell.text);
      }
      owed += padding + kGap;
    }
    text += '\n';
  }
  return text;
}

}  // namespace fsmcheck::report
