// Finds the file that an import means, as TypeScript does: by a relative path, by tsconfig.json's `paths` and
// `baseUrl`, by package.json's `imports`, or in another package of the workspace. Installed packages are not looked
// into.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "import/js/json_file.hpp"

namespace fsmcheck::js {

/// All its paths are absolute and normal.
class Project {
 public:
  using Path = std::filesystem::path;

  explicit Project(Sources& sources) : sources_(sources) {}

  /// Empty for an installed package, or a file that is not there. The importer's path may be any.
  const Path& locate(const std::string& importer, const std::string& specifier);
  const JsonFile& json(const Path& path);

  static Path absolute(const Path& path);
  /// The folder itself, and then each that lies around it.
  static std::vector<Path> foldersAround(const Path& folder);

 private:
  /// Patterns with at most one `*`, each with what it stands for.
  using Aliases = std::vector<std::pair<std::string, std::vector<std::string>>>;

  struct Config {
    Path baseUrl;
    Aliases paths;
    Path pathsFolder;  // Of the file that gives them.
  };

  Path find(const Path& folder, const std::string& specifier);
  Path findFile(const Path& given);
  /// Prefers the source to what a build makes of it.
  Path findSource(const Path& package, const std::vector<std::string>& targets);

  /// The nearest tsconfig.json or jsconfig.json, and those that it refers to.
  const std::vector<Config>& configsFor(const Path& folder);
  void readConfig(const Path& file, const Path& configFolder, Config& config, size_t depth);

  Path findInPackage(const Path& package, const std::string& subpath);
  /// The folder of a package that belongs to the project; empty for any other.
  Path findPackage(const Path& folder, const std::string& name);
  const std::map<std::string, Path>& membersOf(const Path& root, const std::vector<std::string>& patterns);
  std::vector<std::string> workspacePatterns(const Path& root);

  Sources& sources_;
  absl::node_hash_map<std::string, Path> folders_;  // By importer.
  absl::node_hash_map<std::pair<std::string, std::string>, Path> located_;
  std::map<std::pair<std::string, std::string>, Path> packages_;
  absl::node_hash_map<std::string, Path> files_;
  std::map<std::string, JsonFile> json_;
  std::map<std::string, std::vector<Config>> configs_;
  std::map<std::string, std::vector<std::string>> patterns_;
  std::map<std::string, std::map<std::string, Path>> members_;
};

/// What a package.json asks for of a package, in any of its lists of dependencies.
Json dependencyOn(const JsonFile& manifest, std::string_view name);

}  // namespace fsmcheck::js
