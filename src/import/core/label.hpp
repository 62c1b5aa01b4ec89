// The labels that people write on diagrams, in the manner of UML: `event [guard] / action`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/expression.hpp"

namespace fsmcheck {

/// Views into the label's text. Each part may be missing.
struct Label {
  enum class Kind : uint8_t {
    Plain,
    Silent,    // The empty word.
    AnyEvent,  // Each event that the diagram's other labels name.
    Internal,  // Leaves no state.
  };
  std::string_view event;
  std::vector<std::string_view> guards;
  std::vector<std::string_view> actions;
  Kind kind = Kind::Plain;
};

/// The first of `signs` that stands outside all brackets and double quotes.
size_t findOutermost(std::string_view text, std::string_view signs);
/// The parts between such signs, trimmed, without the empty ones.
std::vector<std::string_view> splitOutermost(std::string_view text, std::string_view signs);

/// Takes the bracketed guards off the end of `text`. Brackets with no space before them are an index if they hold a
/// number, or if a guard `needsSpace`.
std::string_view takeGuards(std::string_view text, bool needsSpace, std::vector<std::string_view>& guards);

/// Guards may also follow the actions. Signs within brackets or double quotes separate nothing, and nor do the
/// slashes of a path, as in `GET /orders`.
Label parseLabel(std::string_view text);

/// The conjunction of a label's guards, or null. They speak of data that a diagram does not declare, so each is
/// unknown.
syntax::ExprPtr guardOf(const Label& label, Place place);

/// The text that a label with HTML tags and entities shows. A `<br>` or the end of a table's row becomes a newline.
std::string textOfHtml(std::string_view html);

/// Replaces character references such as `&lt;` and `&#39;`. `lead` is the sign that opens one.
std::string decodeEntities(std::string_view text, char lead = '&');

}  // namespace fsmcheck
