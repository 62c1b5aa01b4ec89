#include "syntax/token_tree.hpp"

#include <algorithm>

namespace fsmcheck::syntax {

void TokenTree::add(const Token& token, uint32_t item) {
  const uint32_t index = tokens.size();
  const Place last = index == 0 ? source->place(0) : placeOf(index - 1);
  tokens.push_back({token, Role::Syntax, item});
  // The lexer has passed over this text, so it holds only blanks and whole comments.
  const std::string_view text = std::string_view(source->text()).substr(0, placeOf(index).offset);
  for (size_t at = text.find('/', last.offset + last.length); at != std::string_view::npos;) {
    const size_t end = text[at + 1] == '*' ? text.find("*/", at + 2) + 2 : std::min(text.find('\n', at), text.size());
    comments.push_back({source->place(at, end - at), index});
    at = text.find('/', end);
  }
}

}  // namespace fsmcheck::syntax
