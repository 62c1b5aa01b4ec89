// Works out what JavaScript code gives, in terms of a machine's variables, by following all its paths at once.
// Functions are inlined. Whatever cannot be followed is opaque.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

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

  Evaluator(Program& program, Host host) : program_(program), flows_(program), host_(std::move(host)) {}

  ValuePtr evaluate(Node expression);
  ValuePtr call(const ValuePtr& function, const Values& arguments, Node node);
  /// When the code that is being evaluated runs, for a Native that has effects.
  const ExprPtr& pathCondition() const { return path_; }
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
  ValuePtr evaluateUnder(const ExprPtr& condition, Node node, Frame& frame);
  ValuePtr evaluateBinary(Node node, std::string_view name, Frame& frame);
  ValuePtr evaluateObject(Node node, Frame& frame);
  ValuePtr evaluateTemplate(Node node, Frame& frame);
  ValuePtr evaluateCall(Node node, Frame& frame);
  std::optional<Values> evaluateList(Node list, Frame& frame);
  std::optional<std::string> keyOf(Node key, Frame& frame);
  ValuePtr giveUp(Node node, const Frame& frame);
  void refuseHiddenEffects(Node node, const Environment& locals, size_t depth);
  void refuseHiddenEffects(const Value& value, Node use, size_t depth);

  // bindings.cpp
  ValuePtr lookUp(Node identifier, Frame& frame);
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
  Host host_;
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

}  // namespace fsmcheck::js
