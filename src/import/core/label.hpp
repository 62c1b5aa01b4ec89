// The labels that people write on diagrams, in the manner of UML: `event [guard] / action`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/expression.hpp"

namespace fsmcheck {

/// Views into the label's text. Each part may be missing.
struct Label {
  std::string_view event;
  std::vector<std::string_view> guards;
  std::vector<std::string_view> actions;
};

/// Guards may also follow the actions. Signs within brackets or double quotes separate nothing.
Label parseLabel(std::string_view text);

/// The conjunction of a label's guards, or null. They speak of data that a diagram does not declare, so each is
/// unknown.
syntax::ExprPtr guardOf(const Label& label, Place place);

/// The text that a label with HTML tags and entities shows. A `<br>` or the end of a table's row becomes a newline.
std::string textOfHtml(std::string_view html);

/// Replaces character references such as `&lt;` and `&#39;`. `lead` is the sign that opens one.
std::string decodeEntities(std::string_view text, char lead = '&');

}  // namespace fsmcheck
