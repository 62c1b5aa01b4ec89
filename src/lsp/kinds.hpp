// How each kind of name shows in an editor.
#pragma once

#include <array>
#include <string_view>

#include "model/names/index.hpp"

namespace fsmcheck::lsp {

struct Traits {
  std::string_view noun;
  std::string_view colour;  // A semantic token type.
  int symbol = 0;           // A SymbolKind, or 0 to stay out of the outline.
  int completion = 0;       // A CompletionItemKind.
};

/// In the order of Declaration::Kind.
inline constexpr std::array<Traits, 14> kTraits = {{
    {"machine", "class", 5, 7},
    {"state", "enumMember", 22, 20},
    {"event", "event", 24, 23},
    {"output", "decorator", 24, 23},
    {"variable", "variable", 13, 6},
    {"constant", "macro", 14, 21},
    {"definition", "function", 12, 3},
    {"type", "type", 23, 22},
    {"member", "enum", 22, 20},
    {"field", "property", 8, 5},
    {"argument", "parameter", 0, 6},
    {"local", "typeParameter", 0, 6},
    {"channel", "interface", 11, 8},
    {"query", "method", 6, 2},
}};

inline const Traits& traitsOf(model::Declaration::Kind kind) { return kTraits[static_cast<size_t>(kind)]; }

}  // namespace fsmcheck::lsp
