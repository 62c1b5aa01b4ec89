#include "report/why_not.hpp"

#include <fmt/core.h>

#include "report/json.hpp"

namespace fsmcheck::report {

std::string whyNotText(const WhyNot& why, const std::string& file, const Style& style) {
  std::string text = why.reasons.empty() ? "" : style.paint(Ink::Bold, "  Why not:") + '\n';
  for (const Diagnostic& reason : why.reasons) {
    const Location& at = reason.location;
    const std::string place = fmt::format("  {}{}: ", at.file == file ? "line " : printable(at.file) + ':', at.line);
    text += fmt::format("    {}{}\n", at.line > 0 ? style.paint(Ink::Dim, place) : "", printable(reason.message));
  }
  return text;
}

void write(JsonWriter& json, const WhyNot& why) {
  json.beginObject().field("steps", why.steps).key("reasons").beginArray(JsonWriter::Layout::Lines);
  for (const Diagnostic& reason : why.reasons) write(json, reason);
  json.end().end();
}

}  // namespace fsmcheck::report
