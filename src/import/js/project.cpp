#include "import/js/project.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include <absl/strings/str_replace.h>
#include <fnmatch.h>

#include "import/core/text.hpp"

namespace fsmcheck::js {
namespace {

using Path = Project::Path;
using Strings = std::vector<std::string>;

constexpr size_t kMostExtensions = 16;  // Of one tsconfig.json by another.
constexpr size_t kDeepestMember = 4;    // The folders that a workspace's `**` stands for.

bool isRelative(std::string_view specifier) {
  return specifier == "." || specifier == ".." || specifier.starts_with("./") || specifier.starts_with("../");
}

Path joined(const Path& folder, const Path& more) {
  const Path path = (folder / more).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

/// What the exact pattern stands for, or else the one with the longest start. Nothing if none matches.
std::optional<Strings> expand(const std::vector<std::pair<std::string, Strings>>& aliases, std::string_view name) {
  std::optional<Strings> best;
  size_t longest = 0;
  for (const auto& [pattern, targets] : aliases) {
    if (pattern == name) return targets;
    const size_t star = pattern.find('*');
    if (star == kNowhere || name.size() + 1 < pattern.size() || (best && star <= longest)) continue;
    if (!name.starts_with(pattern.substr(0, star)) || !name.ends_with(pattern.substr(star + 1))) continue;
    best = targets;
    longest = star;
    for (std::string& target : *best)
      absl::StrReplaceAll({{"*", std::string(name.substr(star, name.size() + 1 - pattern.size()))}}, &target);
  }
  return best;
}

std::vector<std::pair<std::string, Strings>> aliasesOf(Json table) {
  std::vector<std::pair<std::string, Strings>> aliases;
  for (const auto& [pattern, targets] : table.members()) aliases.emplace_back(pattern, targets.strings());
  return aliases;
}

/// `@scope/name` and `./rest` of `@scope/name/rest`.
std::pair<std::string, std::string> splitPackage(const std::string& specifier) {
  const size_t end = specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0);
  return {specifier.substr(0, end), end == kNowhere ? "." : "." + specifier.substr(end)};
}

void expandFolders(const Path& folder, std::span<const std::string_view> glob, size_t depth, std::set<Path>& found) {
  if (glob.empty()) return void(found.insert(folder));
  if (glob[0].find('*') == kNowhere) return expandFolders(joined(folder, glob[0]), glob.subspan(1), depth, found);
  const bool isDeep = glob[0] == "**";
  if (isDeep) expandFolders(folder, glob.subspan(1), depth, found);
  // The folders within a package are its sources.
  if (isDeep && (depth == kDeepestMember || (depth > 0 && isFile(folder / "package.json")))) return;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename().string();
    if (name == "node_modules" || !entry.is_directory(unreadable)) continue;
    if (fnmatch(std::string(glob[0]).c_str(), name.c_str(), FNM_PERIOD) == 0)
      expandFolders(entry.path(), glob.subspan(isDeep ? 0 : 1), depth + (isDeep ? 1 : 0), found);
  }
}

/// The list under `packages:` in pnpm-workspace.yaml.
Strings pnpmPatterns(std::string_view text) {
  Strings patterns;
  bool isWithin = false;
  for (std::string_view line : splitTrimmed(text, '\n')) {
    line = trim(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    if (!line.starts_with('-')) isWithin = line.starts_with("packages:");
    if (!isWithin) continue;
    for (const std::string_view item : splitTrimmed(line.substr(line.find_first_of("-:") + 1), ','))
      patterns.push_back(
          absl::StrReplaceAll(std::string(item), {{"'", ""}, {"\"", ""}, {"[", ""}, {"]", ""}, {" ", ""}}));
  }
  return patterns;
}

}  // namespace

Json dependencyOn(const JsonFile& manifest, std::string_view name) {
  for (const char* list : {"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}) {
    if (const Json wanted = manifest[list][name]) return wanted;
  }
  return {};
}

Path Project::absolute(const Path& path) {
  std::error_code hasNoFolder;
  return std::filesystem::absolute(path, hasNoFolder).lexically_normal();
}

std::vector<Path> Project::foldersAround(const Path& folder) {
  std::vector<Path> all = {folder};
  while (all.back().has_relative_path()) all.push_back(all.back().parent_path());
  return all;
}

const JsonFile& Project::json(const Path& path) {
  return json_.try_emplace(path.string(), path, sources_).first->second;
}

const Path& Project::locate(const std::string& importer, const std::string& specifier) {
  Path& folder = folders_[importer];
  if (folder.empty()) folder = absolute(importer).parent_path();
  const auto [entry, isNew] = located_.try_emplace({folder.string(), specifier});
  if (isNew) entry->second = find(folder, specifier);
  return entry->second;
}

Path Project::find(const Path& folder, const std::string& specifier) {
  if (isRelative(specifier)) return findFile(joined(folder, specifier));
  // Its meaning is built in, also where a project has its source.
  if (specifier.empty() || splitPackage(specifier).first == "xstate") return {};
  for (const Config& config : configsFor(folder)) {
    for (const std::string& target : expand(config.paths, specifier).value_or(Strings())) {
      const Path file = findFile(joined(config.baseUrl.empty() ? config.pathsFolder : config.baseUrl, target));
      if (!file.empty()) return file.string().find("/node_modules/") == kNowhere ? file : Path();
    }
    if (Path file = config.baseUrl.empty() ? Path() : findFile(joined(config.baseUrl, specifier)); !file.empty())
      return file;
  }
  if (specifier.starts_with('#')) {
    for (const Path& outer : foldersAround(folder)) {
      const Json manifest = json(outer / "package.json").root();
      if (manifest) return findSource(outer, expand(aliasesOf(manifest["imports"]), specifier).value_or(Strings()));
    }
    return {};
  }
  const auto [name, subpath] = splitPackage(specifier);
  // It is the same from every folder of a package, and a large one has thousands.
  const std::vector<Path> around = foldersAround(folder);
  const auto hasManifest = [&](const Path& outer) { return static_cast<bool>(json(outer / "package.json").root()); };
  const auto home = std::find_if(around.begin(), around.end(), hasManifest);
  if (home == around.end()) return {};
  const auto [package, isNew] = packages_.try_emplace({home->string(), name});
  if (isNew) package->second = findPackage(*home, name);
  return package->second.empty() ? Path() : findInPackage(package->second, subpath);
}

Path Project::findFile(const Path& given) {
  const auto [entry, isNew] = files_.try_emplace(given.string());
  if (!isNew) return entry->second;
  // TypeScript's imports name the file that it will write.
  static const std::map<std::string, Strings> kWrittenFrom = {
      {".js", {".ts", ".tsx", ".js", ".jsx"}},
      {".jsx", {".tsx", ".jsx"}},
      {".mjs", {".mts", ".mjs"}},
      {".cjs", {".cts", ".cjs"}},
      {".ts", {".ts"}},
      {".tsx", {".tsx"}},
      {".mts", {".mts"}},
      {".cts", {".cts"}},
      {".json", {".json"}},
  };
  std::vector<Path> candidates;
  if (const auto sources = kWrittenFrom.find(given.extension().string()); sources != kWrittenFrom.end()) {
    for (const std::string& extension : sources->second) candidates.push_back(Path(given).replace_extension(extension));
  }
  for (const Path& stem : {given, given / "index"}) {
    for (const char* extension : {".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".d.ts", ".json"})
      candidates.emplace_back(stem.string() + extension);
  }
  const auto found = std::find_if(candidates.begin(), candidates.end(), isFile);
  return entry->second = found == candidates.end() ? Path() : *found;
}

Path Project::findSource(const Path& package, const Strings& targets) {
  static const std::set<std::string_view> kOutputs = {"dist", "lib", "build", "out",   "es",
                                                      "esm",  "cjs", "mjs",   "types", "dts"};
  for (const std::string& target : targets) {
    const std::string normal = Path(target).lexically_normal().string();
    std::string_view rest = normal;
    while (rest.find('/') != kNowhere && kOutputs.contains(rest.substr(0, rest.find('/'))))
      rest.remove_prefix(rest.find('/') + 1);
    const bool isOutput = rest.size() < normal.size();
    const std::string_view stem = rest.substr(0, rest.find('.', rest.rfind('/') + 1));
    if (Path file = isOutput ? findFile(joined(package / "src", stem)) : Path(); !file.empty()) return file;
    if (Path file = findFile(joined(package, target)); !file.empty() && !target.ends_with(".d.ts")) return file;
  }
  return {};
}

const std::vector<Project::Config>& Project::configsFor(const Path& folder) {
  const auto [entry, isNew] = configs_.try_emplace(folder.string());
  std::vector<Config>& configs = entry->second;
  if (!isNew) return configs;
  const Path file = folder / (isFile(folder / "tsconfig.json") ? "tsconfig.json" : "jsconfig.json");
  if (!isFile(file)) return folder.has_relative_path() ? configs = configsFor(folder.parent_path()) : configs;
  std::vector<Path> files = {file};
  // Those beside it share out this folder, as Vite's tsconfig.app.json does; any other is another project's.
  for (const std::string& reference : json(file)["references"].strings()) {
    if (joined(folder, reference).parent_path() == folder) files.push_back(joined(folder, reference));
  }
  for (const Path& each : files) readConfig(each, folder, configs.emplace_back(), 0);
  return configs;
}

void Project::readConfig(const Path& file, const Path& configFolder, Config& config, size_t depth) {
  const Path folder = file.parent_path();
  for (const std::string& base : depth < kMostExtensions ? json(file)["extends"].strings() : Strings()) {
    std::vector<Path> places = {joined(folder, base)};
    if (!isRelative(base)) {
      const auto [name, subpath] = splitPackage(base);
      if (const Path package = findPackage(folder, name); !package.empty()) places.push_back(joined(package, subpath));
      for (const Path& outer : foldersAround(folder)) places.push_back(outer / "node_modules" / base);
    }
    std::vector<Path> candidates;
    for (const Path& place : places)
      candidates.insert(candidates.end(), {place, Path(place.string() + ".json"), place / "tsconfig.json"});
    const auto found = std::find_if(candidates.begin(), candidates.end(), isFile);
    if (found != candidates.end() && *found != file) readConfig(*found, configFolder, config, depth + 1);
  }
  const Json options = json(file)["compilerOptions"];
  const auto filled = [&](const std::string& text) {
    return absl::StrReplaceAll(text, {{"${configDir}", configFolder.string()}});
  };
  if (options["baseUrl"]) config.baseUrl = joined(folder, filled(options["baseUrl"].text()));
  if (!options["paths"]) return;
  config.paths = aliasesOf(options["paths"]);
  config.pathsFolder = folder;
  for (auto& alias : config.paths) std::ranges::transform(alias.second, alias.second.begin(), filled);
}

Path Project::findInPackage(const Path& package, const std::string& subpath) {
  const JsonFile& manifest = json(package / "package.json");
  const auto table = aliasesOf(manifest["exports"]);
  const bool hasSubpaths = !table.empty() && table[0].first.starts_with('.');
  Strings targets = hasSubpaths      ? expand(table, subpath).value_or(Strings())
                    : subpath == "." ? manifest["exports"].strings()
                                     : Strings();
  for (const char* key : {"source", "module", "main", "types"}) {
    if (subpath == "." && manifest[key]) targets.push_back(manifest[key].text());
  }
  targets.insert(targets.end(), {subpath, "src/" + subpath});
  return findSource(package, targets);
}

Path Project::findPackage(const Path& folder, const std::string& name) {
  bool isMember = false;
  Path outermost;
  for (const Path& outer : foldersAround(folder)) {
    const JsonFile& manifest = json(outer / "package.json");
    if (!manifest.root()) continue;
    outermost = outer;
    if (manifest["name"].text() == name && manifest["exports"]) return outer;
    // A package manager links a workspace's packages into node_modules.
    std::error_code isMissing;
    if (Path real = std::filesystem::canonical(outer / "node_modules" / name, isMissing); !isMissing)
      return real.string().find("/node_modules/") == kNowhere ? real : Path();
    const std::string wanted = dependencyOn(manifest, name).text();
    if (wanted.starts_with("file:") || wanted.starts_with("link:") || wanted.starts_with("portal:"))
      return joined(outer, wanted.substr(wanted.find(':') + 1));
    isMember |= wanted.starts_with("workspace:");
    if (const Strings patterns = workspacePatterns(outer); !patterns.empty()) {
      const auto& members = membersOf(outer, patterns);
      if (members.contains(name)) return members.at(name);
    }
  }
  if (!isMember) return {};
  const auto& members = membersOf(outermost, {"**"});
  return members.contains(name) ? members.at(name) : Path();
}

Strings Project::workspacePatterns(const Path& root) {
  const auto [entry, isNew] = patterns_.try_emplace(root.string());
  if (!isNew) return entry->second;
  if (const Source* pnpm = tryToRead(root / "pnpm-workspace.yaml", sources_))
    return entry->second = pnpmPatterns(pnpm->text());
  const Json listed = json(root / "package.json")["workspaces"];
  return entry->second = (listed["packages"] ? listed["packages"]
                          : listed           ? listed
                                             : json(root / "lerna.json")["packages"])
                             .strings();
}

const std::map<std::string, Path>& Project::membersOf(const Path& root, const Strings& patterns) {
  const auto [entry, isNew] = members_.try_emplace(root.string());
  if (!isNew) return entry->second;
  std::set<Path> folders;
  std::set<Path> excluded;
  for (const std::string_view pattern : patterns) {
    const bool excludes = pattern.starts_with('!');
    expandFolders(root, splitTrimmed(pattern.substr(excludes ? 1 : 0), '/'), 0, excludes ? excluded : folders);
  }
  for (const Path& member : folders) {
    const std::string name = excluded.contains(member) ? "" : json(member / "package.json")["name"].text();
    if (!name.empty()) entry->second.emplace(name, member);
  }
  return entry->second;
}

}  // namespace fsmcheck::js
