#include "import/js/json_file.hpp"

#include "fsmcheck/diagnostic.hpp"
#include "import/js/program.hpp"

namespace fsmcheck::js {

Json Json::operator[](std::string_view key) const {
  for (const Node pair : node_.is("object") ? node_.children() : std::vector<Node>()) {
    if (decodeString(pair.field("key")) == key) return Json(pair.field("value"));
  }
  return {};
}

std::vector<std::pair<std::string, Json>> Json::members() const {
  std::vector<std::pair<std::string, Json>> all;
  for (const Node pair : node_.is("object") ? node_.children() : std::vector<Node>())
    all.emplace_back(decodeString(pair.field("key")), Json(pair.field("value")));
  return all;
}

std::string Json::text() const { return node_.is("string") ? decodeString(node_) : std::string(); }

std::vector<std::string> Json::strings() const {
  std::vector<std::string> all;
  node_.walk([&](Node node) {
    if (node.is("string") && node != node.parent().field("key")) all.push_back(decodeString(node));
    return !node.is("string");
  });
  return all;
}

JsonFile::JsonFile(const std::filesystem::path& path, Sources& sources) {
  const Source* source = tryToRead(path, sources);
  try {
    if (source) tree_ = std::make_unique<tree_sitter::Tree>(tree_sitter::Grammar::TypeScript, *source);
  } catch (const InputError&) {
    tree_ = nullptr;
  }
}

Json JsonFile::root() const {
  const Node value = tree_ ? tree_->root().child(0).child(0) : Node();
  return value.is("object") ? Json(value) : Json();
}

bool isFile(const std::filesystem::path& path) {
  std::error_code isMissing;
  return std::filesystem::is_regular_file(path, isMissing);
}

const Source* tryToRead(const std::filesystem::path& path, Sources& sources) {
  try {
    return isFile(path) ? &sources.read(path.string()) : nullptr;
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace fsmcheck::js
