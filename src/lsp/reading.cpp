// What helps to read a spec: definitions, hovers, the outline and colours.
#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "lsp/features.hpp"
#include "lsp/kinds.hpp"

namespace fsmcheck::lsp {
namespace {

using model::Declaration;

enum Colour : uint8_t { kKeyword, kNumber, kComment, kFirstOfNames };

/// The comment that ends the declaration's line, or else those on the lines just above it.
std::string commentOn(Place declared) {
  const Source& source = *declared.source;
  const uint32_t line = declared.location().line;
  const auto commentIn = [&](uint32_t number, bool alone) {
    const std::string text(absl::StripAsciiWhitespace(std::string(source.line(number).text())));
    const size_t start = text.find("//");
    return start == std::string::npos || (alone && start > 0) ? std::string() : text.substr(start + 2);
  };
  if (std::string own = commentIn(line, false); !own.empty()) return own;
  std::string above;
  for (uint32_t number = line - 1; number > 0 && !commentIn(number, true).empty(); --number)
    above.insert(0, commentIn(number, true) + '\n');
  return above;
}

std::string descriptionOf(const Declaration& declaration, const model::NameIndex& names) {
  const std::string_view item = declaration.item.text();
  const bool isShort = declaration.kind != Declaration::Kind::Machine && std::count(item.begin(), item.end(), '\n') < 8;
  const std::string owner =
      declaration.owner == Declaration::kNoOwner ? "" : " of " + names.declarations()[declaration.owner].name;
  return fmt::format("{} {}{}\n\n{}\n\n{}", traitsOf(declaration.kind).noun, declaration.name, owner,
                     isShort ? item : item.substr(0, item.find('\n')),
                     std::string(absl::StripAsciiWhitespace(commentOn(declaration.place))));
}

bool isInOutline(const Declaration& declaration) { return traitsOf(declaration.kind).symbol != 0; }

/// The symbols from `next` on that lie in `within`.
Json symbolsWithin(Place within, const std::vector<Declaration>& all, size_t& next) {
  Json symbols = Json::array();
  while (next < all.size() && model::spans(within, all[next].place.source, all[next].place.offset)) {
    const Declaration& declaration = all[next++];
    if (!isInOutline(declaration)) continue;
    // Only a declaration with braces holds others. In a list, each stands for its name alone.
    const bool holds =
        declaration.item.text().ends_with('}') && (next < 2 || all[next - 2].item.offset != declaration.item.offset);
    const Place whole = holds ? declaration.item : declaration.place;
    symbols.push_back({{"name", declaration.name.empty() ? "\"\"" : declaration.name},
                       {"detail", traitsOf(declaration.kind).noun},
                       {"kind", traitsOf(declaration.kind).symbol},
                       {"range", rangeOf(whole)},
                       {"selectionRange", rangeOf(declaration.place)},
                       {"children", symbolsWithin(whole, all, next)}});
  }
  return symbols;
}

}  // namespace

Json definitionAt(const Analysis& analysis, uint32_t offset) {
  Json locations = Json::array();
  if (const model::Occurrence* name = analysis.names().at(analysis.source(), offset)) {
    for (const uint32_t each : name->declarations)
      locations.push_back(locationOf(analysis.names().declarations()[each].place));
  }
  return locations;
}

Json hoverAt(const Analysis& analysis, uint32_t offset) {
  const model::Occurrence* name = analysis.names().at(analysis.source(), offset);
  if (!name || name->declarations.empty()) return nullptr;
  const std::string text = descriptionOf(analysis.names().declarations()[name->declarations[0]], analysis.names());
  return {{"range", rangeOf(name->place)},
          {"contents", {{"kind", "plaintext"}, {"value", std::string(absl::StripAsciiWhitespace(text))}}}};
}

Json outlineOf(const Analysis& analysis) {
  size_t next = 0;
  return symbolsWithin(analysis.source().place(0, analysis.source().text().size()), analysis.names().declarations(),
                       next);
}

Json semanticLegend() {
  Json types = {"keyword", "number", "comment"};
  for (const Traits& each : kTraits) types.push_back(each.colour);
  return {{"tokenTypes", types}, {"tokenModifiers", {"declaration"}}};
}

Json semanticTokensOf(const Analysis& analysis) {
  const syntax::TokenTree& tree = analysis.tree();
  const std::string_view text = analysis.source().text();
  std::vector<uint32_t> data;
  uint32_t last = 0;  // Each token is placed from the start of the one before.
  const auto add = [&](Place place, uint32_t colour, bool declares) {
    const std::string_view between = text.substr(last, place.offset - last);
    const uint32_t lines = std::count(between.begin(), between.end(), '\n');
    const uint32_t column = utf16Length(between.substr(between.rfind('\n') + 1));
    data.insert(data.end(), {lines, column, static_cast<uint32_t>(utf16Length(place.text())), colour, declares});
    last = place.offset;
  };
  const auto addLines = [&](Place comment) {
    for (uint32_t at = comment.offset, end = at + comment.length; at < end;) {
      const uint32_t stop = std::min<size_t>(text.find('\n', at), end);
      if (stop > at) add(tree.source->place(at, stop - at), kComment, false);
      at = stop + 1;
    }
  };
  auto comment = tree.comments.begin();
  auto name = analysis.names().occurrences().begin();
  for (uint32_t at = 0; at < tree.tokens.size(); ++at) {
    for (; comment != tree.comments.end() && comment->next == at; ++comment) addLines(comment->place);
    const syntax::Token& token = tree.tokens[at];
    const Place place = tree.placeOf(at);
    if (name != analysis.names().occurrences().end() && name->place.source == place.source &&
        name->place.offset == place.offset) {
      if (!name->declarations.empty()) {
        const Declaration& declared = analysis.names().declarations()[name->declarations[0]];
        add(place, kFirstOfNames + static_cast<uint32_t>(declared.kind),
            model::spans(declared.place, place.source, place.offset));
      }
      ++name;
    } else if (token.kind == syntax::TokenKind::Word || token.isReserved()) {
      add(place, kKeyword, false);
    } else if (token.kind == syntax::TokenKind::Number) {
      add(place, kNumber, false);
    }
  }
  return {{"data", data}};
}

}  // namespace fsmcheck::lsp
