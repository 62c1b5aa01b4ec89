#include "import/jade/calls.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/jade/constants.hpp"
#include "import/jade/footprint.hpp"
#include "import/jade/methods.hpp"
#include "import/jade/overrides.hpp"
#include "import/jade/timeline.hpp"

namespace fsmcheck::jade {
namespace {

using Branch = Timeline::Branch;

/// The ways in which a statement may be left early.
using Jumps = unsigned;
constexpr Jumps kBreak = 1, kContinue = 2, kReturn = 4, kThrow = 8;

class Reader {
 public:
  Reader(Program& program, Tracer& tracer, Node object)
      : program_(program), tracer_(tracer), footprint_(program, tracer, object), machine_(object) {}

  std::vector<Call> read() && {
    if (isClass(machine_)) {
      branch_ = timeline_.begin();
      timeline_.surelyRuns(branch_, machine_.id());
      construct(machine_, constructorsOf(program_, machine_), {}, nullptr);
    } else {
      readBirth();
    }
    for (const Node start : fitting(program_, methodsNamed(program_, footprint_.type(), "onStart"), {})) {
      const Branch root = timeline_.begin();
      timeline_.surelyRuns(root, machine_.id());
      readEntry(start, root);
    }
    for (const Node entry : footprint_.entries()) readEntry(entry, timeline_.begin());
    return std::move(timeline_).finish(manyOf_);
  }

 private:
  void readBirth() {
    awaitsBirth_ = true;
    readEntry(footprint_.birthplace(), timeline_.begin());
    if (births_.empty()) fail(machine_.place(), "it is not clear when this FSMBehaviour is made");
    if (births_.size() == 1) timeline_.surelyRuns(births_[0], machine_.id());
    if (births_.size() > 1 || isMadeBySeveralCalls(machine_)) manyOf_.push_back(machine_.id());
  }

  bool isMadeBySeveralCalls(Node object) {
    const Node code = isClass(object) ? Node() : program_.codeAround(object);
    return code.field("parameters") && !code.is("lambda_expression") && !isCallback(program_, code) &&
           tracer_.callersOf(code).size() > 1;
  }

  void readEntry(Node code, Branch root) {
    const Branch outer = std::exchange(branch_, root);
    const Frame frame{code, {}, footprint_.inherits(program_.classAround(code)) ? machine_ : Node()};
    readCode(frame);
    branch_ = outer;
  }

  Jumps readCode(const Frame& frame) {
    const Node body = frame.code.field("body");
    return read(body ? body : frame.code, &frame) & kThrow;
  }

  /// Runs one of the constructors. `call` gives their arguments, if it is known.
  void construct(Node type, const std::vector<Node>& constructors, Node call, const Frame* caller) {
    if (!type) return;
    const Nesting nesting(*this, type);
    if (constructors.empty()) {
      constructSuperclass(type, isClass(type) ? Node() : call, caller);
    } else if (constructors.size() == 1) {
      runConstructor({constructors[0], call, machine_, caller});
    } else {
      const Branch outer = branch_;
      std::vector<Timeline::Alternative> alternatives;
      for (const Node constructor : constructors) {
        branch_ = timeline_.fork(outer);
        alternatives.push_back({branch_, timeline_.size()});
        runConstructor({constructor, call, machine_, caller});
        alternatives.back().endCall = timeline_.size();
      }
      branch_ = outer;
      timeline_.merge(alternatives);
    }
  }

  void constructWith(Node type, Node call, const Frame* caller) {
    const std::vector<Node> all = constructorsOf(program_, type), fit = fitting(program_, all, call);
    construct(type, fit.empty() ? all : fit, fit.empty() && !all.empty() ? Node() : call, caller);
  }

  /// Then runs the class's own initialisers.
  void constructSuperclass(Node type, Node call, const Frame* caller) {
    constructWith(program_.classNamed(superclassOf(type)), call, caller);
    for (const Node member : bodyOf(type).children()) {
      program_.spend(member);
      if (member.is("block") || member.is("field_declaration")) readCode({member, {}, machine_, caller});
    }
  }

  void runConstructor(const Frame& frame) {
    const Node type = program_.classAround(frame.code), first = frame.code.field("body").child(0);
    const Node chained = first.is("explicit_constructor_invocation") ? first : Node();
    if (chained.field("constructor").is("this")) {
      std::vector<Node> others = constructorsOf(program_, type);
      std::erase(others, frame.code);
      construct(type, fitting(program_, others, chained), chained, &frame);
    } else {
      constructSuperclass(type, chained, &frame);
    }
    readCode(frame);
  }

  Jumps read(Node node, const Frame* frame) {
    if (!node) return 0;
    program_.spend(node);
    const size_t leads = footprint_.leadsWithin(node);
    if (leads == 0 && !program_.unitOf(node).hasJump(node)) return 0;
    const Nesting nesting(*this, node);
    const std::string_view kind = node.kind();
    if (kind == "method_invocation" || kind == "method_reference" || kind == "object_creation_expression") {
      const Footprint::Lead* lead = footprint_.leadAt(node);
      const Jumps jumps = lead && leads == 1 ? 0 : readInOrder(node.children(), frame);
      return jumps | (lead ? readLead(node, *lead, frame) : 0);
    }
    if (kind == "class_body" || kind == "lambda_expression" || isClass(node)) return 0;
    if (isLoop(node)) return readLoop(node, frame) & ~(kBreak | kContinue);
    if (kind == "if_statement" || kind == "ternary_expression") return readChoice(node, frame);
    if (kind == "binary_expression") return read(node.field("left"), frame) | readAside(node.field("right"), frame);
    if (kind == "try_statement" || kind == "try_with_resources_statement") return readTry(node, frame);
    if (kind == "switch_block" || kind == "assert_statement") {
      Jumps jumps = 0;
      for (const Node part : node.children()) jumps |= readAside(part, frame);
      return jumps & ~kBreak;
    }
    return readInOrder(node.children(), frame) | jumpOf(node);
  }

  /// A jump to a label is taken to leave the method. A machine whose building throws never runs, unless that is caught.
  Jumps jumpOf(Node statement) const {
    const std::string_view kind = statement.kind();
    if (kind == "break_statement") return statement.child(0) ? kReturn : kBreak;
    if (kind == "continue_statement") return statement.child(0) ? kReturn : kContinue;
    if (kind == "throw_statement") return tries_ > 0 ? kThrow : 0;
    return kind == "return_statement" ? kReturn : kind == "yield_statement" ? kBreak : 0;
  }

  Jumps readInOrder(const std::vector<Node>& nodes, const Frame* frame) {
    const Branch outer = branch_;
    Jumps jumps = 0;
    for (const Node node : nodes) jumps |= goOnAfter(read(node, frame));
    branch_ = outer;
    return jumps;
  }

  /// What follows a jump may not run.
  Jumps goOnAfter(Jumps jumps) {
    if (jumps != 0) branch_ = timeline_.fork(branch_);
    return jumps;
  }

  /// Reads code that may not run.
  Jumps readAside(Node node, const Frame* frame) {
    const Branch outer = std::exchange(branch_, timeline_.fork(branch_));
    const Jumps jumps = read(node, frame);
    branch_ = outer;
    return jumps;
  }

  Jumps readChoice(Node choice, const Frame* frame) {
    Jumps jumps = read(choice.field("condition"), frame);
    const Branch outer = branch_;
    const size_t births = births_.size();
    std::vector<Timeline::Alternative> arms;
    for (const Node arm : {choice.field("consequence"), choice.field("alternative")}) {
      branch_ = timeline_.fork(outer);
      arms.push_back({branch_, timeline_.size()});
      jumps |= read(arm, frame);
      arms.back().endCall = timeline_.size();
    }
    branch_ = outer;
    if (births == births_.size()) timeline_.merge(arms);
    return jumps;
  }

  Jumps readTry(Node statement, const Frame* frame) {
    Jumps jumps = 0;
    for (const Node part : statement.children()) {
      const size_t tries = std::exchange(tries_, tries_ + (part.is("block") ? 1 : 0));
      jumps |= part.is("catch_clause") ? readAside(part, frame) : read(part, frame);
      tries_ = tries;
    }
    return tries_ > 0 ? jumps : jumps & ~kThrow;
  }

  Jumps readLoop(Node loop, const Frame* frame) {
    const Node body = loop.field("body");
    const size_t leads = footprint_.leadsWithin(body);
    const bool unrolls = leads > 0 && leads == footprint_.leadsWithin(loop);
    const Branch outer = branch_;
    Jumps jumps = 0;
    const auto readTurn = [&](const Frame& turn) { jumps |= goOnAfter(read(body, &turn) & ~kContinue); };
    if (const auto values = unrolls ? listedValues(program_, {loop.field("value"), frame}) : std::nullopt) {
      for (const Bound& value : *values)
        readTurn({.code = loop, .caller = frame, .element = value.expression, .elementFrame = value.frame});
    } else if (const auto count = unrolls ? countOf(program_, {loop, frame}) : std::nullopt) {
      for (int64_t at = count->first; count->step > 0 ? at < count->end : at > count->end; at += count->step)
        readTurn({.code = loop, .caller = frame, .counter = static_cast<int32_t>(at)});
    } else {
      branch_ = timeline_.fork(outer, true);
      jumps = readInOrder(loop.children(), frame);
    }
    branch_ = outer;
    return jumps;
  }

  Jumps readLead(Node node, const Footprint::Lead& lead, const Frame* frame) {
    if (node == machine_) {
      awaitsBirth_ = false;
      births_.push_back(branch_);
      constructWith(footprint_.type(), node, frame);
      return 0;
    }
    const Origins receivers = tracer_.receiversOf(node, frame);
    if (lead.signature) {
      if (footprint_.mayBe(receivers)) record(node, *lead.signature, receivers.sole(), frame);
      return 0;
    }
    std::vector<Node> methods = lead.methods;
    const Node lambda = node.field("arguments").child(0);
    const Jumps jumps = std::erase(methods, lambda) > 0 ? readForEach(node, lambda, frame) : 0;
    return jumps | readHelpers(node, methods, receivers, frame);
  }

  /// Anything but a list that is written out may keep the lambda and run it later.
  Jumps readForEach(Node call, Node lambda, const Frame* frame) {
    const std::optional<std::vector<Bound>> values = listedValues(program_, {receiverOf(call), frame});
    if (!values) {
      readEntry(lambda, timeline_.begin());
      return 0;
    }
    const Node self = selfIn(program_, program_.classAround(lambda), frame);
    const Branch outer = branch_;
    Jumps jumps = 0;
    for (const Bound& value : *values)
      jumps |= goOnAfter(readCode({lambda, {}, self, frame, value.expression, value.frame}));
    branch_ = outer;
    return jumps;
  }

  Jumps readHelpers(Node call, const std::vector<Node>& candidates, const Origins& receivers, const Frame* frame) {
    const Node self = receivers.sole();
    const Node exact = receiverOf(call).is("super") ? Node() : footprint_.exactClassOf(self);
    const Node declared = receiverTypeOf(program_, call).declaration;
    const auto methodsOf = [&](Node type) {
      return fitting(program_, methodsNamed(program_, type, nameOf(call).text()), call);
    };
    std::vector<Node> targets = methodsOf(declared);
    const bool isFixed =
        receiverOf(call).is("super") ||
        (targets.size() == 1 && (hasModifier(targets[0], "private") || hasModifier(targets[0], "static")));
    if (exact && !isFixed) targets = methodsOf(exact);

    Jumps jumps = 0;
    for (const Node method : candidates) {
      const bool isTarget = std::find(targets.begin(), targets.end(), method) != targets.end();
      const bool isOwn = footprint_.inherits(program_.classAround(method)) && !hasModifier(method, "static");
      if ((!isTarget && (exact || isFixed)) || (isOwn && !footprint_.mayBe(receivers))) continue;
      const bool isSure =
          isTarget && targets.size() == 1 && (self || !isOwn) && (exact || isFixed || !isOverridden(program_, method));
      // With no type to go by, the call may be of something else, and the real one may come at any time.
      const Branch outer = std::exchange(branch_, isSure     ? branch_
                                                  : declared ? timeline_.fork(branch_)
                                                             : timeline_.begin());
      jumps |= readHelper({method, call, self, frame});
      branch_ = outer;
    }
    return jumps;
  }

  /// A method that calls itself is read once more, as if it might run at any time with any arguments.
  Jumps readHelper(const Frame& frame) {
    for (const Frame* outer = frame.caller; outer; outer = outer->caller) {
      if (!(outer->code == frame.code)) continue;
      if (recursive_.insert(frame.code.id()).second) readEntry(frame.code, timeline_.begin());
      return 0;
    }
    return readCode(frame);
  }

  /// Moves `place` out to the call of the helper method that the argument comes from.
  Argument argument(Bound bound, Place& place) {
    for (const Variable* variable = nullptr; (variable = program_.variableOf(bound.expression));) {
      const std::optional<Bound> source =
          variable->node.is("formal_parameter") ? sourceOf(program_, bound) : std::nullopt;
      if (!source) break;
      const Node call = binderOf(*variable, bound.frame)->call;
      if (call.is("method_invocation")) place = nameOf(call).place();
      bound = *source;
    }
    return {evaluate(program_, bound), bound.expression.place()};
  }

  void record(Node node, const Signature& signature, Node object, const Frame* frame) {
    Call call{.signature = &signature, .place = nameOf(node).place()};
    if (node.is("method_reference")) {
      fail(call.place, fmt::format("a method reference to {} is not supported", signature.name), "call it directly");
    }
    const std::vector<Node> arguments = argumentsOf(node);
    if (!signature.takes(arguments.size()))
      fail(call.place, fmt::format("{} does not take {} arguments", signature.name, arguments.size()));
    call.arguments.reserve(signature.arguments());
    for (size_t index = signature.addsState() ? 1 : 0; index < signature.arguments(); ++index) {
      call.arguments.push_back(argument({arguments[index], frame}, call.place));
    }
    if (arguments.size() > signature.arguments()) call.resets = resetsIn({arguments.back(), frame});

    if (isClass(object)) object = machine_;
    if (object && !(object == machine_) && seen_.insert(object.id()).second && isMadeBySeveralCalls(object))
      manyOf_.push_back(object.id());
    // Before the `new`, it can only be a machine from an earlier run of this code.
    timeline_.add(std::move(call), awaitsBirth_ ? timeline_.begin() : branch_, awaitsBirth_ ? nullptr : object.id());
  }

  std::vector<Argument> resetsIn(Bound array) {
    if (resolve(program_, array).expression.is("null_literal")) return {};
    const std::optional<std::vector<Bound>> names = listedValues(program_, array);
    if (!names) return {{{}, array.expression.place()}};
    std::vector<Argument> resets;
    for (const Bound& name : *names) resets.push_back({evaluate(program_, name), name.expression.place()});
    return resets;
  }

  /// Keeps the recursion within the stack.
  class Nesting {
   public:
    Nesting(Reader& reader, Node node) : depth_(reader.depth_) {
      constexpr size_t kMaxDepth = 1000;
      if (++depth_ > kMaxDepth)
        fail(node.place(), fmt::format("the code that builds this machine nests more than {} deep", kMaxDepth));
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    size_t& depth_;
  };

  Program& program_;
  Tracer& tracer_;
  Footprint footprint_;
  Node machine_;
  Timeline timeline_;
  Branch branch_ = 0;
  std::vector<Branch> births_;
  bool awaitsBirth_ = false;
  std::vector<Timeline::Object> manyOf_;
  std::set<const void*> seen_;  // The objects that calls are made on.
  std::set<const void*> recursive_;
  size_t tries_ = 0;
  size_t depth_ = 0;
};

}  // namespace

Behaviour readBehaviour(Program& program, Tracer& tracer, const Machine& machine) {
  Behaviour behaviour{machine.name};
  readOverrides(program, machine.object, behaviour);
  behaviour.calls = Reader(program, tracer, machine.object).read();
  return behaviour;
}

}  // namespace fsmcheck::jade
