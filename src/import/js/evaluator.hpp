// Works out what JavaScript code gives, in terms of a machine's variables, by following all its paths at once.
// Functions are inlined. Whatever cannot be followed is opaque.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "import/js/calls.hpp"
#include "import/js/fingerprint.hpp"
#include "import/js/flows.hpp"
#include "import/js/value.hpp"

namespace fsmcheck::js {

class Evaluator {
 public:
  /// What the format adds to the language. Each gives null for a name that it does not know.
  struct Host {
    std::function<ValuePtr(Node identifier)> global;
    std::function<ValuePtr(const std::string& specifier, Node node)> package;
  };

  Evaluator(Program& program, Host host)
      : program_(program), flows_(program), calls_(program), fingerprints_(program, flows_), host_(std::move(host)) {}

  ValuePtr evaluate(Node expression);
  ValuePtr call(const ValuePtr& function, const Values& arguments, Node node);
  /// When the code that is being evaluated runs, for a Native that has effects.
  const ExprPtr& pathCondition() const { return path_; }
  /// Evaluates something that runs only if the condition holds.
  ValuePtr under(const ExprPtr& condition, const std::function<ValuePtr()>& evaluate);

  struct Thrown {
    ExprPtr when = truthValue(false);
    Node by;  // The first code that may.
  };
  /// When the code that was evaluated since the last call throws. What it gave holds only where it did not.
  Thrown takeThrown() { return std::exchange(thrown_, {}); }
  void addThrown(const Thrown& more);
  /// The first use since the last call of a Native with effects by code that is not followed, or null.
  Node takeHiddenEffect() { return std::exchange(hiddenEffect_, {}); }

  /// From now on, the free choices that stand for pure code get their identities.
  void identifyChoices() { identifies_ = true; }
  /// The code of such a choice. Null for any other identity.
  const Fingerprint* pureCode(const std::string& identity) const;

  Fingerprints& fingerprints() { return fingerprints_; }
  Calls& calls() { return calls_; }
  Program& program() { return program_; }
  Flows& flows() { return flows_; }

 private:
  struct Frame {
    Node function;
    Environment locals;
  };
  /// How some statements end.
  struct Flow {
    ExprPtr returns;
    ValuePtr value;  // Null if they never return.
  };

  // expressions.cpp
  ValuePtr evaluate(Node node, Frame& frame);
  ValuePtr dispatch(Node node, Frame& frame);
  ValuePtr identify(ValuePtr value, Node node, const Frame& frame);
  ValuePtr evaluateUnder(const ExprPtr& condition, Node node, Frame& frame);
  ValuePtr evaluateBinary(Node node, std::string_view name, Frame& frame);
  ValuePtr evaluateObject(Node node, Frame& frame);
  ValuePtr evaluateTemplate(Node node, Frame& frame);
  /// The items of an array or a call. It is opaque if a spread among them is.
  ValuePtr evaluateList(Node list, Frame& frame);
  std::optional<std::string> keyOf(Node key, Frame& frame);
  ValuePtr giveUp(Node node, const Frame& frame, Kinds kinds = kAnything);
  void findHiddenEffects(Node node, const Environment& locals, size_t depth);
  void findHiddenEffects(const Value& value, Node use, size_t depth);

  // chains.cpp
  /// The links of `a?.b[c](d)`. `isCut` gains the cases in which a `?.` skips the rest.
  ValuePtr evaluateChain(Node node, Frame& frame, ExprPtr& isCut);
  ValuePtr evaluateOwner(Node link, Frame& frame, ExprPtr& isCut);
  ValuePtr evaluateSubscript(Node node, const ValuePtr& object, Frame& frame);
  ValuePtr evaluateCall(Node node, Frame& frame, ExprPtr& isCut);
  ValuePtr skipCall(Node node, const ValuePtr& receiver, Frame& frame);
  /// Reading a property of `null` or `undefined` throws. The key is empty if it is not known.
  void requirePresent(const ValuePtr& object, const std::string& key, Node node);

  // bindings.cpp
  ValuePtr lookUp(Node identifier, Frame& frame);
  /// An object's own methods may change it, and JavaScript calls some of them with no call in the text.
  ValuePtr withOwnChanges(const ValuePtr& object, Node literal);
  ValuePtr valueOf(const Binding& binding, Node identifier, Frame& frame);
  ValuePtr define(const Binding& binding, Node use, const Frame& frame);
  ValuePtr evaluateEnum(Node declaration);
  ValuePtr evaluateImport(const Binding& binding, const std::string& name, Node use);
  void bind(Node pattern, const ValuePtr& value, Frame& frame);

  // statements.cpp
  ValuePtr enter(const Value& function, const Values& arguments, Node node);
  Flow run(std::span<const Node> statements, Frame& frame);
  Flow run(Node statement, Frame& frame);
  Flow branch(const ExprPtr& condition, Node node, Frame& frame, const std::function<Flow(Frame&)>& then,
              const std::function<Flow(Frame&)>& otherwise);
  Flow runSwitch(Node statement, Frame& frame);
  Flow skip(Node statement, Frame& frame);
  void runExpression(Node expression, Frame& frame);

  Program& program_;
  Flows flows_;
  Calls calls_;
  Fingerprints fingerprints_;
  Host host_;
  bool identifies_ = false;
  std::map<std::string, std::shared_ptr<const Fingerprint>> pureCode_;
  Thrown thrown_;
  Node hiddenEffect_;
  Environment constants_;  // Of the modules' top levels. Null while one is being evaluated.
  ExprPtr path_ = truthValue(true);
  std::multiset<const void*> active_;  // The functions that are being inlined.
  size_t depth_ = 0;
  size_t fuel_ = 0;  // The calls and definitions that the outermost evaluation may still follow.
};

// builtins.cpp
/// Null if there is none of that name.
ValuePtr standardGlobal(std::string_view name, Evaluator& evaluator, Node node);
/// Null unless it is a method of a constant array that is followed.
ValuePtr callArrayMethod(const Value& list, std::string_view name, const Values& arguments, Evaluator& evaluator,
                         Node node);
/// What is known of the result of a method that is not followed.
ValuePtr resultOfMethod(const Value& receiver, std::string_view name, Node node);

}  // namespace fsmcheck::js
