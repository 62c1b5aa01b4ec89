// Lists in text.
#pragma once

#include <string>
#include <string_view>

namespace fsmcheck::syntax {

/// What `spell` makes of each item, with `separator` between them.
template <class Items, class Spell>
std::string joined(const Items& items, std::string_view separator, Spell spell) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += before;
    text += spell(item);
    before = separator;
  }
  return text;
}

}  // namespace fsmcheck::syntax
