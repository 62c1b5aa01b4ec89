#include "tools/lint/codebase/json_file.hpp"

#include <algorithm>

#include "base/diagnostics.hpp"

namespace fsmcheck {

nlohmann::json parseJson(const Source& source) {
  try {
    return nlohmann::json::parse(source.text(), nullptr, true, true);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string what = error.what();
    fail(source.place(std::min(error.byte - 1, source.text().size())),
         "this is not JSON: " + what.substr(what.find(": ") + 2));
  } catch (const nlohmann::json::exception&) {
    fail(source.place(0), "this holds a number that is too large");
  }
}

Place placeOfString(const Source& source, const std::string& text) {
  const size_t at = source.text().find('"' + text + '"');
  return at == std::string::npos ? source.place(0) : source.place(at, text.size() + 2);
}

}  // namespace fsmcheck
