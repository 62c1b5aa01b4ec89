// A project's JSON file, such as tsconfig.json, which may have comments and trailing commas.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "import/core/tree_sitter.hpp"

namespace fsmcheck::js {

/// A value in a JsonFile, which must outlive it. Asking for what is not there gives one that is false and empty.
class Json {
 public:
  Json() = default;
  explicit Json(tree_sitter::Node node) : node_(node) {}

  explicit operator bool() const { return static_cast<bool>(node_); }
  Json operator[](std::string_view key) const;
  std::vector<std::pair<std::string, Json>> members() const;
  /// Empty unless it is a string.
  std::string text() const;
  /// Every string within it that is no key, in order.
  std::vector<std::string> strings() const;
  Place place() const { return node_.place(); }

 private:
  tree_sitter::Node node_;
};

class JsonFile {
 public:
  /// A file that is missing or unreadable holds nothing.
  JsonFile(const std::filesystem::path& path, Sources& sources);

  Json root() const;
  Json operator[](std::string_view key) const { return root()[key]; }

 private:
  std::unique_ptr<tree_sitter::Tree> tree_;
};

bool isFile(const std::filesystem::path& path);
/// Null if it is missing or unreadable.
const Source* tryToRead(const std::filesystem::path& path, Sources& sources);

}  // namespace fsmcheck::js
