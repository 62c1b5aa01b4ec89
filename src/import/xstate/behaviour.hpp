// Translates XState's guards and actions.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "base/diagnostics.hpp"
#include "import/js/data.hpp"
#include "import/xstate/alphabet.hpp"
#include "import/xstate/variants.hpp"
#include "syntax/remark.hpp"

namespace fsmcheck::xstate {

using js::Block;
using js::ExprPtr;

/// An action with no implementation, if some code has one.
using Unseen = std::optional<syntax::Name>;

/// The mark of code that throws.
inline const std::string kThrows = "throws";
/// Likewise, for code that version 4 may run after the step, which then stands.
inline const std::string kThrowsAfterwards = kThrows + " afterwards";
/// The marks around a `choose` or `pure` that version 4 runs after the step's plain assignments.
inline const std::string kDeferredStart = "deferred from here";
inline const std::string kDeferredEnd = "deferred until here";

/// Where the machine's code calls for an assumption. A place with no source stands for nowhere.
struct Trust {
  Place unseenCall;  // Of something that the files do not define.
  Place unseenRead;  // Of a property, where it is not known what has it.
  Place sending;     // To an actor that may not be running.
  Place spawning;
  Place replaceable;   // A guard or action that is given by its name.
  Place lastingGuard;  // One that is taken to keep its value.
  Place circle;        // Of eventless transitions whose guards are not known.
};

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
  Variants variants;
  Trust trust;
  std::vector<syntax::Remark> remarks;
  std::set<std::string> changedInPlace;  // See js::findMutations.
  std::set<const void*> called;          // The functions that XState is seen to call,
  Values newlyCalled;                    // and those of them whose parameters are yet to be followed.
  bool cancelsTimeouts = false;          // Some `cancel` may name the timer of an `after`.

  // Of the present translation.
  std::map<uint64_t, size_t> occurrences;                   // Of each piece of code that is not pure, by its hash.
  std::map<std::string, std::set<std::string>> fieldsRead;  // By that code's free choices, by their identities.
  /// By a field of the context, the code that stores more in it than its variables tell.
  std::map<std::string, js::Fingerprint> writers;
  std::vector<syntax::Name> unmodelled;  // See syntax::Machine.
};

/// The code on which the values of these fields depend in ways that no variable shows.
js::Fingerprint writersOf(const Setting& setting, std::set<std::string> fields);

/// The code that runs on one event, which is null if it is not known.
class Behaviour {
 public:
  /// `occasion` names the event or the state. A transition's code has a `source`.
  Behaviour(Setting& setting, ValuePtr event, std::string occasion, const StateNode* source = nullptr)
      : setting_(setting), event_(std::move(event)), occasion_(std::move(occasion)), source_(source) {}

  // guards.cpp
  /// It holds only where the guard does not throw, which is when `thrown` says.
  ExprPtr guardOf(const Edge& edge, js::Evaluator::Thrown& thrown);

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
  Block plain(const ValuePtr& function, const ValuePtr& params);
  Block unseen(Node node, const std::string& name, std::string_view why);
  Block unreadable(Node node);
  Block takeThrown();
  Block builtIn(const ValuePtr& action, const ValuePtr& params);
  /// It throws where the chart shows that the receiver is not running.
  Block sendTo(const ValuePtr& receiver, Node node);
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
  /// Notes that XState calls the function, and what a proof must assume of it.
  void trust(Node function);
  /// Tells the code apart from any other, and from itself where it runs elsewhere.
  js::Fingerprint printOf(const ValuePtr& code, const ValuePtr& params);
  /// Gives each free choice that has no identity yet one of its own, as a part of that code.
  ExprPtr identify(const ExprPtr& expr, const ValuePtr& code, const ValuePtr& params);
  void identify(Block& block, const ValuePtr& code, const ValuePtr& params);
  /// Notes that the code has given the context what was lost since the last call.
  void noteLosses(const ValuePtr& code, const ValuePtr& params);
  /// Notes code of which the model keeps nothing, or not all.
  void drop(const ValuePtr& code, const ValuePtr& params);

  Setting& setting_;
  ValuePtr event_;
  std::string occasion_;
  const StateNode* source_;
  Unseen unseen_;
  unsigned snapshot_ = 0;
  size_t steps_ = 0;
};

}  // namespace fsmcheck::xstate
