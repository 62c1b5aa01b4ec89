#include "import/jade/machines.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/jade/methods.hpp"

namespace fsmcheck::jade {
namespace {

class Finder {
 public:
  Finder(Program& program, Tracer& tracer) : program_(program), tracer_(tracer), main_(program.main()) {}

  std::vector<Node> find() && {
    for (const Signature& signature : kSignatures) {
      for (const Node call : main_.calls[signature.name]) addReceivers(call);
    }
    const bool registers = !own_.empty() || !foreign_.empty();
    for (const Node made : main_.calls[kMachineClass]) add(made);
    if (!registers) addSubclasses();
    if (own_.empty()) own_ = std::move(foreign_);
    if (own_.empty() && stray_) {
      fail(nameOf(stray_).place(),
           fmt::format("{} is called on an FSMBehaviour that is built elsewhere", nameOf(stray_).text()),
           "give the file that builds it");
    }
    std::stable_sort(own_.begin(), own_.end(), [](Node a, Node b) { return a.place().offset < b.place().offset; });
    return std::move(own_);
  }

 private:
  void addReceivers(Node call) {
    const Origins origins = tracer_.receiversOf(call, nullptr);
    const auto isNew = [&](Node object) { return !seen_.contains(object.id()); };
    if (!origins.objects.empty() && std::none_of(origins.objects.begin(), origins.objects.end(), isNew)) return;
    if (!signatureOf(program_, call)) return;
    if (origins.objects.empty() && !stray_) stray_ = call;
    if (!receiverOf(call)) return add(origins.objects.back());  // Those before it may be no machines.
    for (const Node object : origins.objects) add(object);
  }

  void add(Node object) {
    const Node type = tracer_.classOf(object);
    if (!seen_.insert(object.id()).second || (type && !mayBeMachine(program_, type))) return;
    (object.place().source == &main_.source ? own_ : foreign_).push_back(object);
  }

  /// A class may build itself with nothing but helper methods from other files.
  void addSubclasses() {
    main_.tree.root().walk([&](Node node) {
      if (isClass(node) && simpleName(program_.foreignBaseOf(node)) == kMachineClass) add(node);
      return !node.is("block");
    });
  }

  Program& program_;
  Tracer& tracer_;
  const Unit& main_;
  std::set<const void*> seen_;
  std::vector<Node> own_;
  std::vector<Node> foreign_;  // Made in another file, and changed in this one.
  Node stray_;                 // A call on an object that cannot be traced.
};

/// A lone machine in a variable, which is mostly called `fsm`, goes by the name of its class.
Node nameFor(Program& program, Node object, bool isAlone) {
  if (const Node heir = heirOf(program, object); heir && isAlone) return heir.field("name");
  const Node holder = isClass(object) || isAlone ? Node() : object.parent();
  if (holder.is("variable_declarator")) return holder.field("name");
  if (const Variable* variable = program.variableOf(holder.field("left"))) return variable->name();
  while (object && !isClass(object)) object = program.classAround(object);
  return object.field("name");
}

}  // namespace

Node heirOf(Program& program, Node object) {
  if (isClass(object) || &program.unitOf(object) == &program.main()) return {};
  for (const Node type : program.main().tree.root().children()) {
    if (isClass(type) && program.descendsFrom(type, program.classAround(object))) return type;
  }
  return {};
}

std::vector<Machine> findMachines(Program& program, Tracer& tracer) {
  const std::vector<Node> objects = Finder(program, tracer).find();
  std::vector<Machine> machines;
  for (const Node object : objects) {
    program.spend(object);
    const Node name = nameFor(program, object, objects.size() == 1);
    machines.push_back({{std::string(name.text()), (name ? name : object).place()}, object});
  }
  return machines;
}

}  // namespace fsmcheck::jade
