// Rows of text in aligned columns.
#pragma once

#include <string>
#include <vector>

#include "report/text.hpp"

namespace fsmcheck::report {

struct Cell {
  std::string text;  // Printable.
  Ink ink = Ink::Plain;
  bool alignsRight = false;
};

class Table {
 public:
  static constexpr size_t kGap = 2;

  /// A row may stop short of the last column.
  void add(std::vector<Cell> row);
  /// A column that has no text takes no room, and no line ends in a space.
  std::string text(const Style& style, size_t indent = 0) const;

 private:
  std::vector<std::vector<Cell>> rows_;
  std::vector<size_t> widths_;
};

}  // namespace fsmcheck::report
