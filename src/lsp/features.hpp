// The answers to the editor's requests about a .fsm file, each in the protocol's own form.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lsp/analysis.hpp"
#include "lsp/protocol.hpp"

namespace fsmcheck::lsp {

/// Where the other specs are, which may import the one in hand.
struct Workspace {
  Buffers buffers;
  std::vector<std::string> folders;
};

Json definitionAt(const Analysis& analysis, uint32_t offset);
Json hoverAt(const Analysis& analysis, uint32_t offset);
Json outlineOf(const Analysis& analysis);

Json semanticLegend();
Json semanticTokensOf(const Analysis& analysis);

Json referencesAt(const Analysis& analysis, uint32_t offset, const Workspace& workspace, bool withDeclaration);
/// Each throws a Refusal if the name cannot be changed, or if the new one would change the meaning of a spec.
Json renameableAt(const Analysis& analysis, uint32_t offset);
Json renameAt(const Analysis& analysis, uint32_t offset, const Workspace& workspace, const std::string& name);

Json completionsAt(const Analysis& analysis, uint32_t offset);

/// For the errors on those lines, which count from 1. Each fix has been tried.
Json quickFixes(const Analysis& analysis, uint32_t firstLine, uint32_t lastLine, const Buffers& buffers);

}  // namespace fsmcheck::lsp
