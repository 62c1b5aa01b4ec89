// References and renaming, through every spec of the workspace that reads the declaration's file.
#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "lsp/features.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::lsp {
namespace {

namespace fs = std::filesystem;

/// Those that are open, and those under the workspace's folders.
std::set<std::string> specsOf(const Workspace& workspace) {
  std::set<std::string> paths;
  for (const auto& [path, text] : workspace.buffers) {
    if (absl::EndsWithIgnoreCase(path, ".fsm")) paths.insert(path);
  }
  for (const std::string& folder : workspace.folders) {
    std::error_code unreadable;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, unreadable);
    for (; !unreadable && entry != fs::end(entry); entry.increment(unreadable)) {
      const std::string name = entry->path().filename();
      if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
      if (absl::EndsWithIgnoreCase(name, ".fsm")) paths.insert(entry->path().lexically_normal());
    }
  }
  return paths;
}

bool mayImport(const std::string& path, const Buffers& buffers) {
  try {
    Sources sources(buffers);
    return absl::StrContains(sources.read(path).text(), "import");
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Place> namesakesIn(const Analysis& analysis, const std::string& path, uint32_t offset) {
  const std::vector<model::Declaration>& all = analysis.names().declarations();
  const auto found = std::find_if(all.begin(), all.end(), [&](const model::Declaration& each) {
    return each.place.offset == offset && isSamePath(each.place.source->path(), path);
  });
  return found == all.end() ? std::vector<Place>() : analysis.names().namesakes(found - all.begin());
}

/// Every occurrence of one name.
class Uses {
 public:
  Uses(const Analysis& own, Place declared, const Workspace& workspace)
      : path_(declared.source->path()), offset_(declared.offset) {
    take(own);
    for (const std::string& path : specsOf(workspace)) {
      if (path == own.source().path() || (!isSamePath(path, path_) && !mayImport(path, workspace.buffers))) continue;
      if (const Analysis& other = others_.emplace_back(path, workspace.buffers); other.reads(path_)) take(other);
    }
  }

  /// By file and offset.
  const std::map<std::string, std::map<uint32_t, Place>>& places() const { return places_; }

  /// Renames them in a copy of each spec. Every use must still be one, and no other name may become one.
  void requireHarmless(const std::string& spelling, Buffers buffers) const {
    uint32_t moved = offset_;
    for (const auto& [path, places] : places_) {
      std::string& text = buffers[path] = places.begin()->second.source->text();
      for (auto each = places.rbegin(); each != places.rend(); ++each) {
        text.replace(each->first, each->second.length, spelling);
        if (each->first < offset_ && isSamePath(path, path_)) moved += spelling.size() - each->second.length;
      }
    }
    for (const auto& [before, count] : readers_) {
      const Analysis after(before->source().path(), buffers);
      if (after.errorCount() > before->errorCount())
        throw Refusal("that name would cause an error: " + after.diagnostics().front().message);
      if (namesakesIn(after, path_, moved).size() != count)
        throw Refusal(fmt::format("{} already means something else where this name is known", spelling));
    }
  }

 private:
  void take(const Analysis& analysis) {
    const std::vector<Place> found = namesakesIn(analysis, path_, offset_);
    for (const Place place : found) places_[fs::path(place.source->path()).lexically_normal()][place.offset] = place;
    readers_.emplace_back(&analysis, found.size());
  }

  std::string path_;  // Of the declaration.
  uint32_t offset_;
  std::deque<Analysis> others_;
  std::vector<std::pair<const Analysis*, size_t>> readers_;  // With how many occurrences each sees.
  std::map<std::string, std::map<uint32_t, Place>> places_;
};

const model::Declaration* declarationAt(const Analysis& analysis, uint32_t offset) {
  const model::Occurrence* name = analysis.names().at(analysis.source(), offset);
  return name && !name->declarations.empty() ? &analysis.names().declarations()[name->declarations[0]] : nullptr;
}

}  // namespace

Json referencesAt(const Analysis& analysis, uint32_t offset, const Workspace& workspace, bool withDeclaration) {
  Json locations = Json::array();
  const model::Declaration* declaration = declarationAt(analysis, offset);
  if (!declaration) return locations;
  const Uses uses(analysis, declaration->place, workspace);
  for (const auto& [path, places] : uses.places()) {
    for (const auto& [at, place] : places) {
      const bool declares = at == declaration->place.offset && isSamePath(path, declaration->place.source->path());
      if (withDeclaration || !declares) locations.push_back(locationOf(place));
    }
  }
  return locations;
}

Json renameableAt(const Analysis& analysis, uint32_t offset) {
  const model::Declaration* declaration = declarationAt(analysis, offset);
  if (!declaration) throw Refusal("there is no declared name here");
  if (declaration->isForeign)
    throw Refusal(fmt::format("'{}' comes from a file in another format; rename it there", declaration->name));
  return {{"range", rangeOf(analysis.names().at(analysis.source(), offset)->place)},
          {"placeholder", declaration->name}};
}

Json renameAt(const Analysis& analysis, uint32_t offset, const Workspace& workspace, const std::string& name) {
  renameableAt(analysis, offset);
  const std::string spelling = syntax::printName(name);
  const Uses uses(analysis, declarationAt(analysis, offset)->place, workspace);
  uses.requireHarmless(spelling, workspace.buffers);
  Json changes = Json::object();
  for (const auto& [path, places] : uses.places()) {
    for (const auto& [at, place] : places)
      changes[uriOf(path)].push_back({{"range", rangeOf(place)}, {"newText", spelling}});
  }
  return {{"changes", changes}};
}

}  // namespace fsmcheck::lsp
