#include "lsp/analysis.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include <absl/functional/function_ref.h>

#include "base/budget.hpp"
#include "import/link/formats.hpp"
#include "import/link/import.hpp"
#include "model/build.hpp"
#include "syntax/parser.hpp"

namespace fsmcheck::lsp {
namespace {

/// All that `work` records or throws.
std::vector<Diagnostic> messagesOf(absl::FunctionRef<void(Diagnostics&)> work) {
  Diagnostics diagnostics;
  try {
    constexpr double kMostSeconds = 2;  // The server answers nothing meanwhile.
    Budget({.timeoutSeconds = kMostSeconds}).enforce([&] { work(diagnostics); });
  } catch (const InputError& error) {
    return error.diagnostics();
  } catch (const Undecided& reason) {
    diagnostics.note({}, std::string("the spec was not read to its end: ") + reason.what());
  }
  return diagnostics.all();
}

/// Ends the items and the tokens where they are, if the parser gave up before the end of the text.
void closeOff(syntax::TokenTree& tree) {
  if (!tree.tokens.empty() && tree.tokens.back().kind == syntax::TokenKind::End) return;
  while (!tree.items.empty() && tree.items.back().first == tree.tokens.size()) tree.items.pop_back();
  for (syntax::TokenTree::Item& item : tree.items) {
    if (item.end == 0) item.end = tree.tokens.size();
  }
  const std::string_view text = tree.source->text();
  tree.tokens.push_back({{syntax::TokenKind::End, false, text.substr(text.size())}});
}

}  // namespace

Analysis::Analysis(const std::string& path, const Buffers& buffers)
    : sources_(std::make_unique<Sources>(buffers)), trees_(1) {
  syntax::File file;
  diagnostics_ = messagesOf(
      [&](Diagnostics& diagnostics) { file = syntax::parseRecovering(sources_->read(path), diagnostics, trees_[0]); });
  if (!trees_[0].source) trees_[0].source = &sources_->add(path, "");
  closeOff(trees_[0]);

  const bool parses = diagnostics_.empty();
  std::vector<Diagnostic> later = messagesOf([&](Diagnostics& diagnostics) {
    linked_ = linkSpec({std::move(file), "fsm"}, source(), {}, *sources_, diagnostics).tree;
    awaitsBuild_ = parses;
  });
  if (parses) diagnostics_ = std::move(later);

  std::set<std::string> seen = {path};
  for (const Source& imported : sources_->all()) {
    if (!isNative(imported.path()) || !seen.insert(imported.path()).second) continue;
    syntax::TokenTree& tree = trees_.emplace_back();
    messagesOf([&](Diagnostics& reported) { syntax::parseRecovering(imported, reported, tree); });
    closeOff(tree);
  }
}

const model::NameIndex& Analysis::names() const { return names_ ? *names_ : names_.emplace(trees_, linked_); }

const std::vector<Diagnostic>& Analysis::diagnostics() const {
  if (!std::exchange(awaitsBuild_, false)) return diagnostics_;
  for (Diagnostic& each : messagesOf([&](Diagnostics& found) { model::build(linked_, source().place(0), found); }))
    diagnostics_.push_back(std::move(each));
  return diagnostics_;
}

size_t Analysis::errorCount() const {
  return std::ranges::count(diagnostics(), Diagnostic::Severity::Error, &Diagnostic::severity);
}

bool Analysis::reads(const std::string& path) const {
  return std::any_of(sources_->all().begin(), sources_->all().end(),
                     [&](const Source& each) { return isSamePath(each.path(), path); });
}

bool isSamePath(const std::string& a, const std::string& b) {
  return a == b || std::filesystem::path(a).lexically_normal() == std::filesystem::path(b).lexically_normal();
}

}  // namespace fsmcheck::lsp
