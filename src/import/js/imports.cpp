// The links between a program's modules. Imports may lead to thousands of files, and parsing is what takes the time,
// so a file is parsed only once something is wanted of it.
#include <algorithm>
#include <utility>

#include "fsmcheck/diagnostic.hpp"
#include "import/core/text.hpp"
#include "import/js/program.hpp"
#include "import/js/project.hpp"

namespace fsmcheck::js {
namespace {

std::string specifierOf(Node statement) { return decodeString(statement.field("source")); }

/// Visits the specifier of each import and export statement that is not just of types, along with some text that holds
/// the statement. Comments and strings may add others.
void scanImports(std::string_view text, const std::function<void(std::string_view, std::string_view)>& visit) {
  size_t start = 0;
  for (size_t quote = 0; (quote = text.find_first_of("'\"", quote + 1)) != kNowhere;) {
    const std::string_view before = trim(text.substr(start, quote - start));
    if (!before.ends_with("from") && !before.ends_with("import")) continue;
    const size_t end = text.find_first_of("'\"\n", quote + 1);
    if (end == kNowhere) return;
    const size_t last = std::max(before.rfind("\nimport") + 1, before.rfind("\nexport") + 1);
    const std::string_view statement = before.substr(last);
    const bool isOfTypes = statement.starts_with("import type {") && statement.find(';') == kNowhere;
    if (!isOfTypes) visit(text.substr(quote + 1, end - quote - 1), before);
    start = end + 1;
    quote = end;
  }
}

class ExportReader {
 public:
  ExportReader(const Program& program, Module& module) : program_(program), module_(module) {}

  void read(Node statement) {
    const Node declaration = statement.field("declaration");
    const Node name = declaration.field("name");
    if (statement.hasToken("default")) return addOwn("default", name ? name : statement.field("value"));
    if (statement.hasToken("*")) return module_.wholesale.push_back(statement);
    if (name) return addOwn(std::string(name.text()), name);
    const Node clause = declaration ? declaration : statement.child(0);
    if (clause.is("namespace_export")) module_.exports[decodeString(clause.child(0))] = {{}, statement, "*"};
    for (const Node item : clause.children()) {
      if (item.is("variable_declarator")) {
        for (const Node target : targetsOf(item.field("name"))) addOwn(std::string(target.text()), target);
      } else if (item.is("export_specifier")) {
        const Node original = item.field("name");
        const std::string given = decodeString(item.field("alias") ? item.field("alias") : original);
        if (statement.field("source")) {
          module_.exports.try_emplace(given, Exported{{}, statement, decodeString(original)});
        } else {
          addOwn(given, original);
        }
      }
    }
  }

 private:
  void addOwn(const std::string& name, Node node) {
    const Binding* binding = program_.binding(node);
    const auto type = module_.types.find(node.text());
    if (binding && !binding->imported.empty() && binding->isOfProject) {
      module_.exports[name] = {{}, binding->declaration, binding->imported};
    } else if (binding || type == module_.types.end()) {
      module_.exports[name] = {node};
    } else {
      module_.exports.try_emplace(name, Exported{type->second});  // A value of the same name goes first.
    }
  }

  const Program& program_;
  Module& module_;
};

}  // namespace

void Program::linkImports(Module& module) {
  for (const auto& [name, binding] : module.topLevel) {
    if (binding->imported.empty()) continue;
    const std::string specifier = specifierOf(binding->declaration);
    binding->isOfProject = specifier.starts_with('.') || locate(module.path, specifier);
  }
  if (module.path.ends_with(".json")) module.exports["default"] = {module.root.child(0).child(0)};
  for (const Node statement : module.root.children()) {
    if (statement.is("export_statement")) ExportReader(*this, module).read(statement);
  }
}

Program::File& Program::fileAt(const std::string& path) {
  const std::string absolute = Project::absolute(path).string();
  return files_.try_emplace(absolute, File{absolute}).first->second;
}

Program::File* Program::locate(const std::string& importer, const std::string& specifier) {
  const Project::Path& path = project_->locate(importer, specifier);
  return path.empty() ? nullptr : &files_.try_emplace(path.string(), File{path.string()}).first->second;
}

const Source* Program::read(File& file) {
  if (std::exchange(file.isRead, true)) return file.source;
  const Project::Path path = file.path;
  return file.source =
             tryToRead(showsAbsolutePaths_ ? path : path.lexically_proximate(Project::absolute(".")), sources_);
}

const Module* Program::parse(File& file) {
  if (std::exchange(file.isParsed, true) || !read(file)) return file.module;
  try {
    const Node root = trees_.emplace_back(grammarOf(file.path), *file.source).root();
    if (unreadableStatement(root)) return nullptr;
    return file.module = &add(file.source->path(), root);
  } catch (const InputError&) {
    return nullptr;  // What it exports is unknown, as a package's is.
  }
}

const Module* Program::open(const Module& importer, Node statement) {
  if (const auto known = opened_.find(statement.id()); known != opened_.end()) return known->second;
  File* file = locate(importer.path, specifierOf(statement));
  const Module* module = file ? parse(*file) : nullptr;
  return opened_[statement.id()] = module;
}

void Program::reachAll() {
  for (; scanned_ < reached_.size(); ++scanned_) {
    File& importer = *reached_[scanned_];
    if (importer.path.ends_with(".json") || !read(importer)) continue;
    scanImports(importer.source->text(), [&](std::string_view specifier, std::string_view statement) {
      File* file = locate(importer.path, std::string(specifier));
      if (!file) return;
      file->importers.emplace_back(&importer, statement);
      if (!std::exchange(file->isReached, true)) reached_.push_back(file);
    });
  }
}

std::vector<const Module*> Program::openMentioning(std::string_view word) {
  reachAll();
  std::vector<const Module*> modules;
  for (File* file : reached_) {
    if (file->source && file->source->text().find(word) != kNowhere && parse(*file)) modules.push_back(file->module);
  }
  return modules;
}

Program::Export Program::follow(const Binding& import, std::string_view name) {
  const Module* module = open(*import.module, import.declaration);
  return module ? exportOf(*module, name) : Export{};
}

Program::Export Program::exportOf(const Module& module, std::string_view name) {
  Visited visited;
  return findExport(module, name, visited);
}

Program::Export Program::findExport(const Module& module, std::string_view name, Visited& visited) {
  if (name == "*") return {&module, {}, true};
  if (!visited.emplace(&module, name).second) return {};
  if (const auto own = module.exports.find(name); own != module.exports.end()) {
    if (!own->second.statement) return {&module, own->second.node};
    const Module* other = open(module, own->second.statement);
    return other ? findExport(*other, own->second.original, visited) : Export{};
  }
  for (const Node statement : name == "default" ? std::vector<Node>() : module.wholesale) {
    File* file = locate(module.path, specifierOf(statement));
    if (!file || !read(*file)) continue;
    const std::string& text = file->source->text();
    const bool mayHaveIt =
        text.find(name) != kNowhere || text.find("* from") != kNowhere || text.find("*from") != kNowhere;
    if (!mayHaveIt || !parse(*file)) continue;
    if (const Export found = findExport(*file->module, name, visited); found.module) return found;
  }
  return {};
}

bool Program::listExports(const Module& module, std::set<std::string>& names) {
  bool isComplete = !module.path.ends_with(".json") && !(module.exports.empty() && module.wholesale.empty());
  std::vector<const Module*> pending = {&module};
  for (std::set<const Module*> seen = {&module}; !pending.empty();) {
    const Module& next = *pending.back();
    pending.pop_back();
    for (const auto& entry : next.exports) {
      if (&next == &module || entry.first != "default") names.insert(entry.first);
    }
    for (const Node statement : next.wholesale) {
      const Module* other = open(next, statement);
      isComplete &= other && !(other->exports.empty() && other->wholesale.empty());
      if (other && seen.insert(other).second) pending.push_back(other);
    }
  }
  return isComplete;
}

std::vector<Program::Taker> Program::takersOf(const Module& module, std::string_view name) {
  reachAll();
  std::vector<Taker> takers;
  Visited visited;
  findTakers(module, name, {}, visited, takers);
  return takers;
}

void Program::findTakers(const Module& module, std::string_view name, const std::vector<std::string_view>& keys,
                         Visited& visited, std::vector<Taker>& takers) {
  if (!visited.emplace(&module, name).second) return;
  const File& file = fileAt(module.path);
  std::vector<std::string_view> wrapped = keys;
  wrapped.push_back(name);
  std::set<const Module*> importers;
  for (const auto& [each, text] : file.importers) {
    const bool mayTakeIt = name == "default" || text.find(name) != kNowhere || text.find('*') != kNowhere;
    if (!mayTakeIt || !parse(*each) || !importers.insert(each->module).second) continue;
    const Module& importer = *each->module;
    const auto takes = [&](Node statement, std::string_view original) {
      return (original == name || original == "*") && locate(importer.path, specifierOf(statement)) == &file;
    };
    for (const auto& [local, binding] : importer.topLevel) {
      if (takes(binding->declaration, binding->imported))
        takers.push_back({binding, binding->imported == "*" ? wrapped : keys});
    }
    for (const auto& [given, exported] : importer.exports) {
      if (takes(exported.statement, exported.original))
        findTakers(importer, given, exported.original == "*" ? wrapped : keys, visited, takers);
    }
    for (const Node statement : importer.wholesale) {
      if (takes(statement, "*")) findTakers(importer, name, keys, visited, takers);
    }
  }
}

}  // namespace fsmcheck::js
