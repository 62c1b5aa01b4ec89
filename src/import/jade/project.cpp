#include "import/jade/project.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::jade {
namespace {

namespace fs = std::filesystem;

fs::path folderOf(const Unit& unit) { return fs::path(unit.source.path()).parent_path() / "."; }

bool hasWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !isWordByte(text[at - 1])) && (end == text.size() || !isWordByte(text[end]))) return true;
  }
  return false;
}

/// The folder that holds the top-level packages, if the file lies where its package says.
std::optional<fs::path> sourceRootOf(const Unit& unit) {
  fs::path actual = fs::absolute(unit.source.path()).lexically_normal().parent_path();
  fs::path root = folderOf(unit);
  for (auto part = unit.package.rbegin(); part != unit.package.rend(); ++part) {
    if (actual.filename() != *part) return {};
    actual = actual.parent_path();
    root /= "..";
  }
  return root.lexically_normal();
}

}  // namespace

Project::Project(const Source& source, Sources& sources) : sources_(sources) {
  File& file = files_[fs::absolute(source.path()).lexically_normal()];
  file.source = &source;
  parsed(file);
}

Project::File& Project::open(const fs::path& path) {
  const auto [entry, isNew] = files_.try_emplace(fs::absolute(path).lexically_normal());
  if (std::error_code missing; isNew && fs::is_regular_file(path, missing)) {
    entry->second.source = &sources_.read(path.lexically_normal().string());
  }
  return entry->second;
}

const Unit& Project::parsed(File& file) {
  if (!file.unit) {
    // In the first file, the main one, a call that a syntax error hides would be missed.
    file.unit = bySource_[file.source] = &units_.emplace_back(*file.source, units_.empty());
    stepsLeft_ += file.source->text().size();
  }
  return *file.unit;
}

const Unit* Project::fileOf(const Unit& from, const std::vector<std::string_view>& path) {
  if (path.empty() || !std::all_of(path.begin(), path.end(), isIdentifier)) return nullptr;
  const auto shared = std::mismatch(from.package.begin(), from.package.end(), path.begin(), path.end() - 1);
  fs::path name = folderOf(from);
  for (auto up = shared.first; up != from.package.end(); ++up) name /= "..";
  for (auto part = shared.second; part != path.end(); ++part) name /= *part;
  File& file = open(name.lexically_normal() += ".java");
  return file.source ? &parsed(file) : nullptr;
}

void Project::list(const fs::path& folder, bool withSubfolders) {
  constexpr size_t kMaxEntries = 100'000;
  std::vector<fs::directory_entry> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (++entriesListed_ > kMaxEntries) {
      fail(main().source.place(0),
           fmt::format("the folders of this file's packages hold more than {} files", kMaxEntries),
           "put the packages in a folder of their own");
    }
    entries.push_back(entry);
  }
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (!isIdentifier(entry.path().stem().string())) continue;
    if (entry.path().extension() == ".java") {
      sourceTree_->push_back(&open(entry.path()));
    } else if (withSubfolders && !entry.is_symlink(unreadable) && entry.is_directory(unreadable)) {
      list(entry.path(), true);
    }
  }
}

/// A file with no package may lie anywhere, so its tree is only its folder and the packages that it imports.
void Project::listSourceTree() {
  sourceTree_.emplace();
  const std::optional<fs::path> root = sourceRootOf(main());
  list(root.value_or(folderOf(main())), root && !main().package.empty());
  if (!main().package.empty()) return;
  std::vector<std::string_view> listed;
  for (const Node import : main().imports) {
    const std::vector<std::string_view> path = partsOf(pathOf(import));
    if (path.empty() || std::find(listed.begin(), listed.end(), path[0]) != listed.end()) continue;
    list(folderOf(main()) / listed.emplace_back(path[0]), true);
  }
}

const std::vector<const Unit*>& Project::mentioning(std::string_view word) {
  const auto [entry, isNew] = mentions_.try_emplace(word, std::vector{&main()});
  if (!isNew) return entry->second;
  if (!sourceTree_) listSourceTree();
  for (File* file : *sourceTree_) {
    if (file->source && file->unit != &main() && hasWord(file->source->text(), word))
      entry->second.push_back(&parsed(*file));
  }
  return entry->second;
}

void Project::spend(Node node, size_t steps) {
  if (stepsLeft_ < steps) {
    fail(node.place(), "following the loops and calls that build this machine takes too many steps");
  }
  stepsLeft_ -= steps;
}

}  // namespace fsmcheck::jade
