#include "import/jade/calls.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck::jade {
namespace {

struct Signature {
  std::string_view name;
  Operation operation;
  size_t first;  // The first argument that matters.
  size_t count;
};

constexpr Signature kSignatures[] = {
    {"registerState", Operation::AddState, 1, 1},
    {"registerFirstState", Operation::AddFirstState, 1, 1},
    {"registerLastState", Operation::AddLastState, 1, 1},
    {"registerTransition", Operation::AddTransition, 0, 3},
    {"registerDefaultTransition", Operation::AddDefaultTransition, 0, 2},
    {"deregisterState", Operation::RemoveState, 0, 1},
    {"deregisterTransition", Operation::RemoveTransition, 0, 2},
    {"deregisterDefaultTransition", Operation::RemoveDefaultTransition, 0, 1},
    {"forceTransitionTo", Operation::Force, 0, 1},
};

const Signature* signatureOf(Node call) {
  const std::string_view name = call.field("name").text();
  for (const Signature& signature : kSignatures) {
    if (signature.name == name && call.field("arguments").children().size() >= signature.first + signature.count)
      return &signature;
  }
  return nullptr;
}

bool isCallable(Node node) { return node.is("method_declaration") || node.is("constructor_declaration"); }

/// The branches, loops and closures between `node` and `outer`, outermost first.
std::vector<Node> branchesAround(Node node, Node outer) {
  constexpr std::string_view kBranching[] = {"if_statement",     "for_statement", "enhanced_for_statement",
                                             "while_statement",  "switch_block",  "catch_clause",
                                             "lambda_expression"};
  std::vector<Node> branches;
  for (; !(node == outer); node = node.parent()) {
    const bool branching =
        std::find(std::begin(kBranching), std::end(kBranching), node.parent().kind()) != std::end(kBranching);
    if (branching) branches.insert(branches.begin(), node);
  }
  return branches;
}

/// A state's behaviour is often a class within the machine's, and may call the machine's methods.
bool mayBeMachine(Node type) {
  const std::string_view base = simpleName(superclassOf(type));
  constexpr std::string_view kOthers[] = {"",
                                          "Behaviour",
                                          "OneShotBehaviour",
                                          "SimpleBehaviour",
                                          "CyclicBehaviour",
                                          "TickerBehaviour",
                                          "WakerBehaviour",
                                          "SequentialBehaviour",
                                          "ParallelBehaviour",
                                          "MsgReceiver",
                                          "Runnable"};
  return std::find(std::begin(kOthers), std::end(kOthers), base) == std::end(kOthers);
}

/// The calls on one object: a class's `this`, or a variable.
struct Group {
  Node owner;
  std::vector<Call> calls;
};

/// Reads each method of a file that no other calls, following calls of helper methods as it goes.
class Collector {
 public:
  explicit Collector(Program& program) : program_(program) {}

  std::vector<Group> collect(Node file) && {
    std::vector<Node> roots;
    std::set<const void*> called;
    file.walk([&](Node node) {
      if (isCallable(node) || (node.is("block") && node.parent().is("class_body"))) roots.push_back(node);
      if (const Node helper = node.is("method_invocation") ? helperOf(node) : Node()) {
        Node caller = node;
        while (caller && !isCallable(caller)) caller = caller.parent();
        if (!(caller == helper)) called.insert(helper.id());
      }
      return true;
    });
    // A constructor runs before the methods, wherever it is written.
    std::stable_partition(roots.begin(), roots.end(), [](Node root) { return !root.is("method_declaration"); });
    for (const Node root : roots) {
      if (!called.contains(root.id())) read(root, nullptr, {root});
    }
    return std::move(groups_);
  }

 private:
  /// The method that a call runs, if it is of this object or static, and itself makes calls that matter.
  Node helperOf(Node call) {
    if (signatureOf(call)) return {};
    const Node object = call.field("object");
    const std::string_view name = call.field("name").text();
    const size_t count = call.field("arguments").children().size();
    Node method;
    if (object && !object.is("this")) {
      // Another class's method is worth opening its file for only if the call hands it a machine.
      if (handsOverMachine(call)) method = program_.method(program_.classNamed(object), name, count);
    } else {
      for (Node type = classAround(call); type && !method; type = classAround(type))
        method = program_.method(type, name, count);
    }
    return method && builds(method) ? method : Node();
  }

  bool handsOverMachine(Node call) {
    const std::vector<Node> arguments = call.field("arguments").children();
    return std::any_of(arguments.begin(), arguments.end(), [&](Node argument) {
      return argument.is("this") ||
             (argument.is("identifier") && simpleName(typeOf(program_.declarationOf(argument))) == "FSMBehaviour");
    });
  }

  static Node typeOf(Node declaration) {
    return (declaration.is("variable_declarator") ? declaration.parent() : declaration).field("type");
  }

  bool builds(Node method) {
    const auto [known, isNew] = builds_.try_emplace(method.id(), false);
    if (!isNew) return known->second;
    if (++depth_ > kMaxCallDepth)
      fail(method.field("name").place(), fmt::format("methods call each other more than {} deep", kMaxCallDepth));
    bool found = false;
    method.walk([&](Node node) {
      found = found || (node.is("method_invocation") && (signatureOf(node) || helperOf(node)));
      return !found && !node.is("class_body");
    });
    --depth_;
    return known->second = found;
  }

  static std::vector<Node> contextOf(Node node, Node code, std::vector<Node> context) {
    for (const Node branch : branchesAround(node, code)) context.push_back(branch);
    return context;
  }

  void count(Node node) {
    if (++calls_ > kMaxCalls)
      fail(node.place(), fmt::format("building the machine takes more than {} calls", kMaxCalls));
  }

  void read(Node code, const Frame* frame, std::vector<Node> context) {
    code.walk([&](Node node) {
      if (node.is("return_statement") && !branchesAround(node, code).empty())
        context.push_back(node);  // What follows may not run.
      if (node.is("method_invocation")) readCall(node, code, frame, context);
      const auto values = node.is("enhanced_for_statement") && !mayCutShort(node)
                              ? listedValues(program_, node.field("value"))
                              : std::nullopt;
      if (!values) return !node.is("class_body");
      for (const Node value : *values) {
        count(node);
        const Frame turn{node, value, frame};
        read(node.field("body"), &turn, contextOf(node, code, context));
      }
      return false;
    });
  }

  static bool mayCutShort(Node loop) {
    bool jumps = false;
    loop.walk([&](Node node) {
      jumps = jumps || node.is("break_statement") || node.is("continue_statement") || node.is("return_statement");
      return !node.is("class_body");
    });
    return jumps;
  }

  void readCall(Node call, Node code, const Frame* frame, const std::vector<Node>& around) {
    const Signature* signature = signatureOf(call);
    const Node helper = signature ? Node() : helperOf(call);
    if (!signature && !helper) return;
    count(call);
    std::vector<Node> context = contextOf(call, code, around);
    if (helper) {
      for (const Frame* outer = frame; outer; outer = outer->caller) {
        if (outer->method == helper)
          fail(call.place(), "a recursive method builds this machine, which is not supported");
      }
      const Frame inner{helper, call, frame};
      return read(helper, &inner, context);
    }

    Call found{signature->operation, {}, call, call.field("name").place(), std::move(context)};
    for (size_t index = 0; index < signature->count; ++index) {
      const Bound argument = unwrap(program_, {call.field("arguments").child(signature->first + index), frame});
      found.arguments.push_back({evaluate(program_, argument), argument.expression});
      if (frame && isCallable(frame->method) && argument.frame != frame)
        found.place = frame->call.field("name").place();
    }
    const Node owner = ownerOf(call, frame);
    auto group = std::find_if(groups_.begin(), groups_.end(), [&](const Group& each) {
      return each.owner == owner ||
             (!isClass(owner) && owner.kind().ends_with("invocation") && each.owner.text() == owner.text());
    });
    if (group == groups_.end()) group = groups_.insert(group, {owner});
    group->calls.push_back(std::move(found));
  }

  Node ownerOf(Node call, const Frame* frame) {
    const Bound object = unwrap(program_, {call.field("object"), frame});
    const Node target = object.expression;
    if (target && !target.is("this") && !target.is("super") && !target.field("field").is("this")) {
      const Node variable = program_.declarationOf(target);
      return variable ? variable : target;
    }
    // An inherited helper works on the object that calls it.
    Node site = target ? target : call;
    for (frame = object.frame; frame; frame = frame->caller) {
      if (isCallable(frame->method)) site = frame->call;
    }
    Node type = classAround(site);
    while (classAround(type) && !mayBeMachine(type)) type = classAround(type);
    const Node holder = type.parent();
    if (holder.is("assignment_expression")) {
      if (const Node variable = program_.declarationOf(holder.field("left"))) return variable;
    }
    return holder.is("variable_declarator") ? holder : type;
  }

  static constexpr size_t kMaxCalls = 1'000'000;
  static constexpr size_t kMaxCallDepth = 200;

  Program& program_;
  std::vector<Group> groups_;
  std::map<const void*, bool> builds_;
  size_t depth_ = 0;
  size_t calls_ = 0;
};

/// Marks the calls that run whenever the first state is registered: those on the way to it, and those of a class's only
/// constructor, its initialisers and its start-up methods.
void markCertain(std::vector<Call>& calls) {
  std::set<const void*> constructors;
  for (const Call& call : calls) {
    if (call.context[0].is("constructor_declaration")) constructors.insert(call.context[0].id());
  }
  const auto first = std::find_if(calls.begin(), calls.end(),
                                  [](const Call& call) { return call.operation == Operation::AddFirstState; });
  const std::vector<Node> main = first == calls.end() ? std::vector<Node>() : first->context;
  for (Call& call : calls) {
    const Node root = call.context[0];
    const std::string_view name = root.field("name").text();
    const bool alwaysRuns = root.is("constructor_declaration")
                                ? constructors.size() == 1
                                : root.is("block") || name == "onStart" || name == "setup";
    call.certain =
        (alwaysRuns && call.context.size() == 1 && mayBeMachine(classAround(root))) ||
        std::mismatch(call.context.begin(), call.context.end(), main.begin(), main.end()).first == call.context.end();
  }
  // Where the first state depends on a branch, so does everything in that branch.
  const bool severalStarts = std::any_of(calls.begin(), calls.end(), [](const Call& call) {
    return call.operation == Operation::AddFirstState && !call.certain;
  });
  for (Call& call : calls) {
    if (severalStarts &&
        (call.context.size() > 1 || (constructors.size() > 1 && constructors.contains(call.context[0].id()))))
      call.certain = false;
  }
}

/// The class that the owner's object extends or is made from, as written.
Node baseOf(Program& program, Node owner) {
  if (!owner.is("variable_declarator")) return superclassOf(owner);
  const std::vector<Node> changes = program.changesOf(owner);
  Node made = owner.field("value").is("object_creation_expression") ? owner.field("value") : Node();
  for (const Node change : changes) {
    if (!change.field("right").is("object_creation_expression")) continue;
    if (made) fail(change.place(), "this variable holds a second FSMBehaviour", "give each its own variable");
    made = change.field("right");
  }
  return (made ? made : owner.parent()).field("type");
}

void inherit(Program& program, Node base, Behaviour& behaviour) {
  for (size_t count = 0; base && simpleName(base) != "FSMBehaviour"; ++count) {
    const Node type = program.classNamed(base);
    if (!type || count == Program::kMaxAncestors) {
      behaviour.missingSuperclass = base;
      return;
    }
    for (Group& group : Collector(program).collect(type)) {
      if (!(group.owner == type)) continue;
      // What a base class's helper does with its parameters counts where a subclass calls it.
      std::erase_if(group.calls, [](const Call& call) {
        return call.context[0].is("method_declaration") &&
               std::any_of(call.arguments.begin(), call.arguments.end(),
                           [](const Argument& argument) { return !argument.value && argument.node.is("identifier"); });
      });
      markCertain(group.calls);
      behaviour.calls.insert(behaviour.calls.begin(), group.calls.begin(), group.calls.end());
    }
    base = superclassOf(type);
  }
}

}  // namespace

std::vector<Behaviour> findBehaviours(Program& program) {
  std::vector<Group> groups = Collector(program).collect(program.root());
  std::vector<Behaviour> behaviours;
  for (Group& group : groups) {
    // A lone machine in a variable, which is mostly called `fsm`, goes by the name of its class.
    Node named = group.owner;
    while (classAround(named) && (!named.field("name") || (groups.size() == 1 && !isClass(named))))
      named = classAround(named);
    markCertain(group.calls);
    Behaviour& behaviour = behaviours.emplace_back();
    behaviour.name = {std::string(named.field("name").text()), named.field("name").place()};
    behaviour.calls = std::move(group.calls);
    inherit(program, baseOf(program, group.owner), behaviour);
  }
  return behaviours;
}

}  // namespace fsmcheck::jade
