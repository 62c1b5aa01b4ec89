// Quick fixes. A hint quotes what to write, so each quotation is tried in place, and offered if it removes the error.
#include <algorithm>

#include <fmt/core.h>

#include "lsp/features.hpp"

namespace fsmcheck::lsp {
namespace {

struct Fix {
  std::string title;
  Place replaced;
  std::string text;
};

/// A quotation opens after a space and closes before one, so that `'x' >= x'` is one of them.
std::vector<std::string> quotationsIn(const std::string& hint) {
  const auto closes = [&](size_t at) {
    const std::string_view rest = std::string_view(hint).substr(at + 1);
    return rest.empty() || rest.starts_with(" or ") || rest.starts_with(" to ") || rest.find_first_of(",;?") == 0;
  };
  std::vector<std::string> quotations;
  for (size_t open = hint.find(" '"); open != std::string::npos; open = hint.find(" '", open)) {
    size_t close = hint.find('\'', open + 2);
    while (close != std::string::npos && !closes(close)) close = hint.find('\'', close + 1);
    if (close == std::string::npos) break;
    quotations.push_back(hint.substr(open + 2, close - open - 2));
    open = close;
  }
  return quotations;
}

/// The last item in the machine around `place` that starts with `keyword`.
std::optional<Place> listingIn(const syntax::TokenTree& tree, Place place, std::string_view keyword) {
  std::optional<Place> found;
  for (const syntax::TokenTree::Item& item : tree.items) {
    if (!tree.tokens[item.first].isWord(keyword) || item.parent == syntax::TokenTree::kNoItem) continue;
    if (model::spans(tree.placeOf(tree.items[item.parent]), place.source, place.offset)) found = tree.placeOf(item);
  }
  return found;
}

std::vector<Fix> candidatesFor(const Analysis& analysis, const Diagnostic& error) {
  const Source& source = analysis.source();
  const Json range = rangeOf(error);
  const uint32_t start = offsetOf(source, range["start"]);
  const Place place = source.place(start, offsetOf(source, range["end"]) - start);
  std::vector<Fix> fixes;
  for (const std::string& text : quotationsIn(error.hint)) {
    if (error.hint.starts_with("add ")) {
      const Place line = source.line(error.location.line);
      fixes.push_back({fmt::format("Add '{}'", text), source.place(line.offset + line.length), " " + text});
      fixes.push_back({fmt::format("Add '{}'", text), source.place(source.text().size()), text + "\n"});
    } else {
      fixes.push_back({fmt::format("Change to '{}'", text), place, text});
    }
  }
  for (const std::string_view kind : {"state", "event", "output"}) {
    const std::optional<Place> list = listingIn(analysis.tree(), place, fmt::format("{}s", kind));
    if (!list || error.message.find(fmt::format("{} '", kind)) == std::string::npos) continue;
    fixes.push_back({fmt::format("Declare the {} {}", kind, place.text()), source.place(list->offset + list->length),
                     fmt::format(", {}", place.text())});
  }
  return fixes;
}

bool cures(const Fix& fix, const Diagnostic& error, const Analysis& before, Buffers buffers) {
  const std::string& path = before.source().path();
  (buffers[path] = before.source().text()).replace(fix.replaced.offset, fix.replaced.length, fix.text);
  const Analysis after(path, buffers);
  const auto onItsLine = [&](const Analysis& analysis) {
    return std::count_if(analysis.diagnostics().begin(), analysis.diagnostics().end(), [&](const Diagnostic& each) {
      return each.severity == Diagnostic::Severity::Error && each.location.line == error.location.line;
    });
  };
  return onItsLine(after) < onItsLine(before);
}

}  // namespace

Json quickFixes(const Analysis& analysis, uint32_t firstLine, uint32_t lastLine, const Buffers& buffers) {
  const std::string& path = analysis.source().path();
  Json actions = Json::array();
  for (const Diagnostic& error : analysis.diagnostics()) {
    if (error.location.file != path || error.location.line < firstLine || error.location.line > lastLine) continue;
    std::string offered;
    for (const Fix& fix : candidatesFor(analysis, error)) {
      if (fix.title == offered || !cures(fix, error, analysis, buffers)) continue;
      offered = fix.title;
      const Json edits = Json::array({{{"range", rangeOf(fix.replaced)}, {"newText", fix.text}}});
      actions.push_back({{"title", fix.title},
                         {"kind", "quickfix"},
                         {"diagnostics", Json::array({toLsp(error)})},
                         {"edit", {{"changes", {{uriOf(path), edits}}}}}});
    }
  }
  return actions;
}

}  // namespace fsmcheck::lsp
