// What the front end makes of one .fsm file and its imports, errors and all. The names and the model are each
// worked out when they are first asked for, so neither errors nor completion wait for the other.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/names/index.hpp"

namespace fsmcheck::lsp {

/// The text of the files that are open in the editor, by path. It counts in place of what is saved.
using Buffers = std::map<std::string, std::string>;

class Analysis {
 public:
  Analysis(const std::string& path, const Buffers& buffers);

  const Source& source() const { return *trees_.front().source; }
  const syntax::TokenTree& tree() const { return trees_.front(); }
  const model::NameIndex& names() const;
  /// While the file has syntax errors, those alone: the others would mostly follow from them.
  const std::vector<Diagnostic>& diagnostics() const;
  size_t errorCount() const;
  /// Whether the file is this one, or is imported by it.
  bool reads(const std::string& path) const;

 private:
  std::unique_ptr<Sources> sources_;
  std::vector<syntax::TokenTree> trees_;  // Its own, then those of the .fsm files that it imports.
  syntax::File linked_;                   // With its imports.
  mutable std::vector<Diagnostic> diagnostics_;
  mutable bool awaitsBuild_ = false;
  mutable std::optional<model::NameIndex> names_;
};

/// Whether two paths are spelled alike, but for `.` and `..`.
bool isSamePath(const std::string& a, const std::string& b);

}  // namespace fsmcheck::lsp
