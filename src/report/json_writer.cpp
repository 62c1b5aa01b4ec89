#include "report/json_writer.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace fsmcheck::report {

JsonWriter& JsonWriter::begin(char opener, char closer, Layout layout) {
  separate();
  text_ += opener;
  open_.push_back({closer, layout});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Open closed = open_.back();
  open_.pop_back();
  if (closed.layout == Layout::Lines && !closed.isEmpty) newLine();
  text_ += closed.closer;
  if (open_.empty()) text_ += '\n';
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  afterKey_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const auto needsNoEscape = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  if (!std::all_of(text.begin(), text.end(), needsNoEscape)) {
    return literal(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  separate();
  text_ += '"';
  text_ += text;
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) { return literal(fmt::format("{:.6g}", number)); }

JsonWriter& JsonWriter::literal(std::string_view json) {
  separate();
  text_ += json;
  return *this;
}

void JsonWriter::separate() {
  if (std::exchange(afterKey_, false) || open_.empty()) return;
  Open& parent = open_.back();
  const bool isFirst = std::exchange(parent.isEmpty, false);
  if (!isFirst) text_ += ',';
  if (parent.layout == Layout::Lines) {
    newLine();
  } else if (!isFirst) {
    text_ += ' ';
  }
}

void JsonWriter::newLine() {
  text_ += '\n';
  text_.append(2 * open_.size(), ' ');
}

}  // namespace fsmcheck::report
