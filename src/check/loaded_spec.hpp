// A spec at each stage of its way from text to system.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/reaper.hpp"
#include "base/source.hpp"
#include "fsmcheck/spec.hpp"
#include "model/model.hpp"
#include "syntax/origin.hpp"
#include "syntax/tree.hpp"
#include "system/system.hpp"

namespace fsmcheck {

struct LoadedSpec {
  std::string path;
  std::string format;  // As `info` names it: "fsm", "DOT (learned model)".
  LoadOptions options;
  std::shared_ptr<Sources> sources;
  std::vector<Diagnostic> warnings;
  syntax::File tree;  // With its imports merged in.
  syntax::Origin origin;
  model::Model model;  // Of the machines that run together: the reference of an `equiv` is only in the tree.
  System system;
  std::unique_ptr<Reaper> reaper = std::make_unique<Reaper>();  // Last, since what it holds may still read the rest.

  /// Keeps text from elsewhere than a file, so that places can point into it. Any thread may call it.
  Place addText(const std::string& name, const std::string& text) const;
  /// A formula given as text, as a query of that kind. Throws InputError.
  model::Query compile(const std::string& formula, QueryKind kind) const;
  bool declares(const std::string& constant) const;
  /// The `file` side of one of its `equiv` queries, with the same given constants. Throws InputError.
  Spec comparedFile(const syntax::Name& file) const;
};

/// The same spec with a system that tracks time, for a deadline where nothing else needs that.
std::unique_ptr<const LoadedSpec> trackingTime(const LoadedSpec& spec);

/// Throws InputError if the spec tracks time. `what` is the subject of "cannot handle clocks".
void requireNoClocks(const LoadedSpec& spec, std::string_view what);

/// A spec from a tree that has no imports left. `sources` holds what the tree's places point into. Throws InputError.
Spec specFromTree(syntax::File tree, std::string path, std::shared_ptr<Sources> sources = std::make_shared<Sources>(),
                  LoadOptions options = {});

/// As `Spec::load`, for one of several specs that are given the same constants: it takes those that it declares.
Spec loadWithSharedConstants(const std::string& path, const LoadOptions& options, Place namedAt = {});

}  // namespace fsmcheck
