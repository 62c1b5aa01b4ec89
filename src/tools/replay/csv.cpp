// CSV as spreadsheets save it. The row that names the columns also shows what separates them.
#include <algorithm>

#include <fmt/core.h>

#include "tools/replay/formats.hpp"

namespace fsmcheck::logs {
namespace {

constexpr uint64_t kMostTitleRows = 50;

bool sameLetters(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

/// False if the row stops within quotes. A cell in quotes is unescaped into `strings`.
bool split(std::string_view row, char separator, Unescaped& strings, std::vector<std::string_view>& cells) {
  cells.clear();
  for (size_t at = 0; at <= row.size();) {
    size_t first = at;
    while (first < row.size() && row[first] == ' ') ++first;
    if (first == row.size() || row[first] != '"') {
      const size_t end = std::min(row.find(separator, at), row.size());
      cells.push_back(trimmed(row.substr(at, end - at)));
      at = end + 1;
      continue;
    }
    size_t close = row.find('"', first + 1);
    while (close != std::string_view::npos && row.substr(close).starts_with("\"\"")) close = row.find('"', close + 2);
    if (close == std::string_view::npos) return false;
    std::string_view cell = row.substr(first + 1, close - first - 1);
    if (cell.find('"') != std::string_view::npos) {
      std::string& plain = strings.emplace_back();
      for (size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain += cell[i];
      cell = plain;
    }
    const size_t end = std::min(row.find(separator, close), row.size());
    const bool isAllQuoted = trimmed(row.substr(close + 1, end - close - 1)).empty();
    cells.push_back(trimmed(isAllQuoted ? cell : row.substr(at, end - at)));
    at = end + 1;
  }
  return true;
}

/// What follows the first cell.
char separatorOf(std::string_view row) {
  const size_t at = row.find_first_of(",;\t", row.starts_with('"') ? row.find('"', 1) : 0);
  return at == std::string_view::npos ? ',' : row[at];
}

class CsvReader {
 public:
  CsvReader(Lines& lines, const FieldNames& names, Judge& judge) : lines_(lines), names_(names), judge_(judge) {}

  void read() {
    findColumns();
    while (nextRow()) {
      const bool isBlank =
          std::all_of(cells_.begin(), cells_.end(), [](std::string_view cell) { return cell.empty(); });
      if (isBlank || isAside()) continue;
      readRecord();
      if (!judge_.take(record_)) return;
    }
  }

 private:
  enum class Use : uint8_t { None, Event, Run, Time, Outputs, Arguments, Parameter };
  struct Heading {
    Use use = Use::None;
    std::string name;
  };

  [[noreturn]] void refuse(std::string message, std::string hint) const {
    throw InputError(
        {aboutLine(lines_.path(), record_.line, record_.text, nullptr, std::move(message), std::move(hint))});
  }

  [[noreturn]] void refuseEventless() const { refuse("this row names no event", "fill it in, or leave the row out"); }

  /// With no headings, the first column is the event and the others are its arguments.
  void findColumns() {
    for (std::optional<std::string_view> line; lines_.number() < kMostTitleRows && (line = lines_.next());) {
      for (const std::string& wanted : {names_.event, names_.fallback}) {
        for (const char separator : {',', ';', '\t', '|'}) {
          separator_ = separator;
          split(*line, separator, strings_, cells_);
          const auto isWanted = [&](std::string_view cell) { return !cell.empty() && sameLetters(cell, wanted); };
          eventColumn_ = std::find_if(cells_.begin(), cells_.end(), isWanted) - cells_.begin();
          if (eventColumn_ < cells_.size()) return readHeadings();
        }
      }
      eventColumn_ = 0;
      split(*line, separatorOf(*line), strings_, cells_);
      if (!cells_.empty() && judge_.events().isDeclared(cells_[0])) return lines_.putBack();
    }
    throw InputError(fmt::format("{} has no column called '{}'", lines_.path(), names_.event),
                     "name the column of events so, or give its name with --event-field");
  }

  void readHeadings() {
    for (const std::string_view cell : cells_) {
      Heading heading{Use::None, std::string(cell)};
      for (const model::Event& event : judge_.spec().model.events) {
        for (const model::Parameter& parameter : event.parameters) {
          const bool isNearer = parameter.argument->name == cell || heading.use == Use::None;
          if (isNearer && sameLetters(parameter.argument->name, cell))
            heading = {Use::Parameter, parameter.argument->name};
        }
      }
      if (heading.use == Use::None && (sameLetters(cell, "outputs") || sameLetters(cell, "output"))) {
        heading.use = Use::Outputs;
      }
      if (heading.use == Use::None && sameLetters(cell, "args")) heading.use = Use::Arguments;
      for (const std::string& name : names_.time) {
        if (sameLetters(cell, name)) heading.use = Use::Time;
      }
      if (!cell.empty() && sameLetters(cell, names_.run)) heading.use = Use::Run;
      if (headings_.size() == eventColumn_) heading = {Use::Event, std::string(cell)};
      headings_.push_back(std::move(heading));
    }
  }

  bool nextRow() {
    std::optional<std::string_view> line = lines_.next();
    if (!line) return false;
    if (!strings_.empty()) strings_.clear();
    record_.reset(lines_.number(), *line);
    if (headings_.empty()) separator_ = separatorOf(*line);
    if (split(*line, separator_, strings_, cells_)) return true;
    constexpr size_t kLongestRow = 1 << 20;
    record_.text = strings_.emplace_back(*line);
    std::string& row = strings_.emplace_back(*line);
    while (row.size() < kLongestRow && (line = lines_.next())) {
      row.append("\n").append(*line);
      // The line begins within quotes. Splitting the whole row each time would take quadratic time.
      if (split('"' + std::string(*line), separator_, strings_, cells_))
        return split(row, separator_, strings_, cells_);
    }
    refuse(line ? "a quote in this row is not closed within the limit of 1 MiB" : "a quote in this row is never closed",
           "write a quote within a cell as two");
  }

  /// A comment, or the headings again where two files were joined.
  bool isAside() const {
    const std::string_view event = eventColumn_ < cells_.size() ? cells_[eventColumn_] : "";
    const bool isOdd = cells_[0].starts_with('#') || (!headings_.empty() && event == headings_[eventColumn_].name);
    return isOdd && !judge_.events().isDeclared(event);
  }

  void readRecord() {
    record_.isWait = eventColumn_ >= cells_.size() || cells_[eventColumn_].empty();
    if (!record_.isWait) record_.event = cells_[eventColumn_];
    for (size_t i = 0; i < std::max(cells_.size(), headings_.size()); ++i) {
      const std::string_view cell = i < cells_.size() ? cells_[i] : "";
      if (i >= headings_.size()) {
        if (i == 0 || cell.empty()) continue;
        if (!headings_.empty()) refuse("this row has more cells than there are headings", "put such a cell in quotes");
        record_.arguments.push_back({{}, withPoint(cell)});
      } else if (headings_[i].use == Use::Run) {
        record_.run = cell;
      } else if (headings_[i].use == Use::Time) {
        record_.time = withPoint(cell);
      } else if (record_.isWait) {
        if (headings_[i].use != Use::None && !cell.empty()) refuseEventless();
      } else if (headings_[i].use == Use::Parameter && !cell.empty()) {
        record_.others.push_back({headings_[i].name, withPoint(cell)});
      } else if (headings_[i].use == Use::Arguments && !cell.empty()) {
        record_.event = strings_.emplace_back(fmt::format("{}({})", cells_[eventColumn_], cell));
      } else if (headings_[i].use == Use::Outputs) {
        readOutputs(cell);
      }
    }
    if (record_.isWait && record_.time.empty()) refuseEventless();
  }

  void readOutputs(std::string_view cell) {
    record_.hasOutputs = true;
    if (judge_.isOutput(cell)) return record_.outputs.push_back(cell);
    for (size_t at = 0; at < cell.size();) {
      const size_t end = std::min(cell.find_first_of(",; ", at), cell.size());
      if (end > at) record_.outputs.push_back(cell.substr(at, end - at));
      at = end + 1;
    }
  }

  /// A number with a decimal comma, with a point in its place. Where semicolons part the cells, either sign may also
  /// group thousands.
  std::string_view withPoint(std::string_view cell) {
    const size_t mark = cell.find_first_of(separator_ == ';' ? ",." : ",");
    if (mark == std::string_view::npos || cell.find_first_not_of("-0123456789,.eE+") != std::string_view::npos)
      return cell;
    const std::string_view whole = cell.substr(0, mark).substr(cell.starts_with('-') ? 1 : 0);
    const bool mayGroup = !whole.empty() && whole.size() <= 3 && whole[0] != '0' && cell.size() - mark == 4;
    if (mayGroup || cell.find_first_of(",.") != cell.find_last_of(",.")) {
      refuse(fmt::format("'{}' may group thousands or have decimals", cell),
             "write numbers with no grouping, and with a point in a file of commas");
    }
    return strings_.emplace_back(cell).replace(mark, 1, ".");
  }

  Lines& lines_;
  const FieldNames& names_;
  Judge& judge_;
  char separator_ = ',';
  size_t eventColumn_ = 0;
  std::vector<Heading> headings_;
  Unescaped strings_;
  std::vector<std::string_view> cells_;
  Record record_;
};

}  // namespace

void readCsv(Lines& lines, const FieldNames& names, Judge& judge) { CsvReader(lines, names, judge).read(); }

}  // namespace fsmcheck::logs
