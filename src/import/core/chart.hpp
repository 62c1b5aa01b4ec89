// Builds the machine of a diagram, which declares nothing: its events and outputs are those that its arrows mention.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "import/core/label.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck {

class Chart {
 public:
  using Id = uint32_t;
  static constexpr Id kTop = UINT32_MAX;
  static constexpr size_t kMaxDepth = 100;

  explicit Chart(syntax::Name name) { machine_.name = std::move(name); }

  /// Ids count up from 0. The name must be new.
  Id addState(std::string name, Place place, Id parent = kTop);
  /// Adds a state that the diagram implies, with `name` or one like it that is free.
  Id addImpliedState(std::string name, Place place, Id parent);
  /// Adds the child that says that `parent` is active with none of its drawn children.
  Id addItself(Id parent);
  size_t size() const { return states_.size(); }
  /// Its `children` stay empty until `finish`.
  syntax::State& state(Id id) { return states_[id]; }
  const syntax::Name& name(Id id) const { return states_[id].name; }

  Id parent(Id id) const { return parents_[id]; }
  /// `parent` must not lie within `id`.
  void setParent(Id id, Id parent) { parents_[id] = parent; }
  /// Whether `inner` is `outer` or lies within it.
  bool contains(Id outer, Id inner) const;
  /// The child of `outer` that is or holds `inner`, or kTop if there is none.
  Id childHolding(Id outer, Id inner) const;

  /// Makes `id` one of the states that `parent`, or the machine for kTop, starts in.
  void addInitial(Id parent, Id id);
  void addTerminal(Id id) { machine_.body.terminal.push_back(name(id)); }
  void addAccepting(Id id) { machine_.body.accepting.push_back(name(id)); }

  void reserveTransitions(size_t count) { machine_.body.transitions.reserve(count); }
  /// A transition with no trigger yet. The reference holds until the next is added.
  syntax::Transition& connect(Id from, Id to, Place place);
  /// A transition on the label's event, with its guard, and its actions as outputs.
  syntax::Transition& connect(Id from, Id to, const Label& label, Place place);
  /// Gives the transition the label's event, or else `defaultEvent`, and its guard and actions.
  void addLabel(syntax::Transition& transition, const Label& label, std::string_view defaultEvent = {});
  void declareEvent(std::string_view event, Place place);
  /// With no `event`, the transition's is `<from>_to_<to>`.
  void addEvent(syntax::Transition& transition, std::string_view event);
  void addOutput(syntax::Transition& transition, std::string_view output);
  /// If `line` of a state's description is `entry / a` or `exit / a`, gives the state those outputs.
  bool addStateActions(Id id, std::string_view line, Place place);

  /// A file of this one machine.
  syntax::File finish() &&;

 private:
  syntax::Name declareOutput(std::string_view output, Place place);
  std::vector<syntax::State> nest(const std::vector<Id>& ids, const std::vector<std::vector<Id>>& children);

  syntax::Machine machine_;
  std::vector<syntax::State> states_;
  std::vector<Id> parents_;
  absl::flat_hash_set<std::string> stateNames_;  // Filled only once a state is implied.
  absl::flat_hash_set<std::string> events_;
  absl::flat_hash_set<std::string> outputs_;
  std::vector<size_t> forAnyEvent_;  // The transitions that get their triggers once all events are known.
};

}  // namespace fsmcheck
