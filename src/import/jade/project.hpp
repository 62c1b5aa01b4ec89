// The Java files around the one that is read. Each is parsed only once it is needed.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/jade/unit.hpp"

namespace fsmcheck::jade {

class Project {
 public:
  Project(const Source& source, Sources& sources);

  const Unit& main() const { return units_.front(); }
  const Unit& unitOf(Node node) const { return *bySource_.at(node.place().source); }
  /// The file of `path`, a package and a class, found as javac would from the folder of `from`. Null if there is none.
  const Unit* fileOf(const Unit& from, const std::vector<std::string_view>& path);
  /// The main file, then each other file of its source tree that has this word.
  const std::vector<const Unit*>& mentioning(std::string_view word);

  /// Counts steps of work at `node`. Throws once there have been far more than the length of the text explains.
  void spend(Node node, size_t steps = 1);

 private:
  struct File {
    const Source* source = nullptr;
    const Unit* unit = nullptr;
  };

  File& open(const std::filesystem::path& path);
  const Unit& parsed(File& file);
  void list(const std::filesystem::path& folder, bool withSubfolders);
  void listSourceTree();

  Sources& sources_;
  std::deque<Unit> units_;
  absl::flat_hash_map<const Source*, const Unit*> bySource_;
  std::map<std::filesystem::path, File> files_;  // By absolute path, even if there is no such file.
  std::optional<std::vector<File*>> sourceTree_;
  std::map<std::string_view, std::vector<const Unit*>> mentions_;
  size_t entriesListed_ = 0;
  size_t stepsLeft_ = 500'000;
};

}  // namespace fsmcheck::jade
