// Translates XState's guards and actions.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "base/diagnostics.hpp"
#include "import/js/data.hpp"
#include "import/xstate/alphabet.hpp"

namespace fsmcheck::xstate {

using js::Block;
using js::ExprPtr;

/// An action with no implementation, if some code has one.
using Unseen = std::optional<syntax::Name>;

/// What the translation of one machine works with.
struct Setting {
  const Definition& definition;
  const Chart& chart;
  Version version;
  js::Evaluator& evaluator;
  js::Data& data;
  Alphabet& alphabet;
  Diagnostics& diagnostics;
  std::set<const Event*> raised;
};

/// The code that runs on one event, which is null if it is not known.
class Behaviour {
 public:
  Behaviour(Setting& setting, ValuePtr event) : setting_(setting), event_(std::move(event)) {}

  // guards.cpp
  ExprPtr guardOf(const Edge& edge);

  // actions.cpp
  /// One action or a list. It may be null. Sets `unseen` if one of them has no implementation.
  Block actions(const ValuePtr& list, Unseen& unseen);

 private:
  /// A guard or action that is given by its name, with its `params`.
  struct Named {
    std::string name;
    ValuePtr implementation;  // Null if the file has none.
    ValuePtr params;
  };

  ExprPtr guard(const ValuePtr& guard, const ValuePtr& params);
  ExprPtr matches(const StateNode& start, const ValuePtr& stateValue);
  ExprPtr active(const StateNode* state, Node node) const;

  Block actions(const ValuePtr& list);
  Block action(const ValuePtr& action, const ValuePtr& params);
  Block dispatch(const ValuePtr& action, const ValuePtr& params);
  Block named(const ValuePtr& action);
  Block builtIn(const ValuePtr& action, const ValuePtr& params);
  Block assign(const ValuePtr& assigner, const ValuePtr& params, Node node);
  Block raise(const ValuePtr& event, const ValuePtr& options, const ValuePtr& params, Node node);
  Block enqueue(const ValuePtr& collector, const ValuePtr& params, Node node);
  Block choose(const Values& branches, Node node);

  // behaviour.cpp
  Named lookUp(const ValuePtr& reference, std::string_view table);
  /// Calls a function as XState does; any other value stands for itself. `extras` join the first argument.
  ValuePtr apply(const ValuePtr& function, const ValuePtr& params, std::vector<js::Field> extras = {});
  /// Counts guards and actions that name each other, and refuses a cycle or too many.
  void step(Node node);

  Setting& setting_;
  ValuePtr event_;
  Unseen unseen_;
  unsigned snapshot_ = 0;
  size_t steps_ = 0;
};

}  // namespace fsmcheck::xstate
