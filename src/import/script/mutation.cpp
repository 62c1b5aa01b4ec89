#include "import/script/mutation.hpp"

namespace fsmcheck::script {
namespace {

class Finder {
 public:
  Finder(Program& program, Data& data) : program_(program), data_(data) {}

  Block block;

  void search(const Value& value) {
    if (!seen_.insert(&value).second) return;
    for (const Field& field : value.fields) search(*field.value);
    if (!value.is(Kind::Function)) return;
    search(value.node);
    for (const auto& local : value.captured) search(*local.second);
  }

 private:
  void search(Node start) {
    std::vector<Node> pending = {start};
    while (!pending.empty()) {
      const Node code = pending.back();
      pending.pop_back();
      if (!code || !seen_.insert(code.id()).second) continue;
      code.walk([&](Node node) {
        for (const Node target : targetsOf(changedBy(node))) note(node, target);
        // A machine's own text is no part of what an action that names the machine runs.
        if (node.is("call_expression") && node.field("function").text().ends_with("Machine")) return false;
        const bool isMember = node.is("member_expression");
        const Binding* binding = program_.binding(isMember ? node.field("object") : node);
        if (binding && binding->declaration.is("import_statement")) {
          const bool isWhole = binding->imported == "*";
          pending.push_back(
              program_.follow(*binding, isWhole ? node.field("property").text() : binding->imported).node);
        } else if (binding) {
          pending.push_back(binding->declaration);
        }
        return true;
      });
    }
  }

  void note(Node change, Node target) {
    const bool isCall = change.is("call_expression");
    // Arrays are not modelled, and to assign a name changes no object.
    if (isCall ? !change.text().starts_with("Object.") && !change.text().starts_with("Reflect.")
               : !target.field("object"))
      return;
    const Node object = isCall ? target : unwrap(target.field("object"));
    const Binding* owner = program_.binding(baseOf(object));
    if (!owner || !owner->function) return;
    const Node made = unwrap(owner->declaration.field("value"));
    if (object.is("identifier") && (made.is("object") || made.is("array") || made.is("new_expression"))) return;

    const Node named = !isCall && target.is("member_expression") ? target : object;
    const std::string_view key = named.field("property").text();
    if (key.empty() || key == "context") {
      append(block, data_.havoc(data_.root(), change));
    } else {
      havocNamed(data_.root(), key, change);
    }
  }

  void havocNamed(Cell& parent, std::string_view key, Node change) {
    for (Cell& cell : parent.children()) {
      if (cell.key() == key) {
        append(block, data_.havoc(cell, change));
      } else {
        havocNamed(cell, key, change);
      }
    }
  }

  Program& program_;
  Data& data_;
  std::set<const void*> seen_;
};

}  // namespace

Block mutationsOf(const Value& function, Program& program, Data& data) {
  Finder finder(program, data);
  finder.search(function);
  return std::move(finder.block);
}

}  // namespace fsmcheck::script
