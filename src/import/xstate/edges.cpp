// Reads the transitions of a chart. Where the text leaves one open, each that it may be becomes an edge, with a
// premise.
#include <algorithm>

#include <fmt/core.h>

#include "import/js/fingerprint.hpp"
#include "import/js/finish.hpp"
#include "import/xstate/chart.hpp"
#include "import/xstate/config.hpp"

namespace fsmcheck::xstate {

class Chart::EdgeReader {
 public:
  explicit EdgeReader(Chart& chart)
      : chart_(chart), runtime_(chart.runtime_), isNew_(runtime_.version == Version::V5) {}

  void read(StateNode& state) {
    // The machine is never in a history state, and stops in a final child of its root.
    const StateNode& root = chart_.root();
    if (state.isHistory() || (state.kind == StateNode::Kind::Final && state.parent == &root && !root.isParallel()))
      return;
    state_ = &state;
    addOption(state.config, "onDone", {Cause::Done});
    readInvokes(option(state.config, "invoke"));
    for (size_t i = 0; i < state.invokes.size(); ++i) {
      addOption(state.invokes[i], "onDone", {.cause = Cause::InvokeDone, .invoke = i});
      addOption(state.invokes[i], "onError", {.cause = Cause::InvokeError, .invoke = i});
      if (isNew_) addOption(state.invokes[i], "onSnapshot", {.cause = Cause::InvokeSnapshot, .invoke = i});
    }
    addTable("on", "event", Cause::Event);
    addOption(state.config, "always", {.cause = Cause::Always, .added = state.choosesInitial});
    addTable("after", "delay", Cause::After);
    if (isNew_ && !state.parent) addRoutes();
    if (runtime_.mayBeBefore(kFallsBack)) yieldWildcards();
  }

 private:
  using Cause = Edge::Cause;
  using Scope = syntax::Scope;

  /// From here on a wildcard is tried when all the guards for an event's own name fail.
  static constexpr Release kFallsBack = {5, 32, 2};
  /// From here on a parallel state that has never been active can be entered by its history.
  static constexpr Release kEntersByHistory = {5, 32, 4};

  /// Gives each free choice an identity, so that it has one value in all the premises that it stands in.
  js::ExprPtr identify(const js::ExprPtr& condition) {
    return js::replaceUnknowns(condition, [&](const js::ExprPtr& choice) {
      js::ExprPtr& known = identified_[choice];
      if (known) return known;
      js::Fingerprint print;
      print.add(fmt::format("configuration {} {}", choice->text, uses_[choice->text]++));
      return known = js::identified(choice, js::identityOf(print));
    });
  }

  Edge given(Edge edge, const js::ExprPtr& condition) {
    if (!js::isTrue(condition))
      edge.premise = js::both(edge.premise ? edge.premise : js::truthValue(true), identify(condition));
    return edge;
  }

  void readInvokes(const ValuePtr& written) {
    for (const Alternative& each : alternativesOf(written)) {
      if (each.value->is(Kind::Array)) {
        for (const ValuePtr& item : each.value->items) readInvokes(item);
      } else if (each.value->is(Kind::Library)) {
        state_->invokes.push_back(each.value);  // Version 4 takes a machine for `{src: machine}`.
      } else if (const ValuePtr invoke = asObject(each.value, {"onDone", "onError"}); !invoke) {
        chart_.diagnostics_.error(each.value->node.place(), "'invoke' must be an object");
      } else if (isUnknown(each.value)) {
        addUnknownTransitions({}, each.value->node, "what is invoked");
      } else if (!isAbsent(each.value)) {
        state_->invokes.push_back(invoke);
      }
    }
  }

  void addOption(const ValuePtr& owner, std::string_view key, Edge edge) {
    for (const js::Field& field : owner->fields) {
      if (field.key != key) continue;
      edge.place = field.node.place();
      for (const Alternative& each : alternativesOf(field.value)) {
        if (!isAbsent(each.value)) addTransitions(given(edge, each.when), each.value);
      }
    }
  }

  void addUnknownTransitions(Edge edge, Node code, std::string_view what) {
    const auto isSame = [&](const Edge& other) { return other.isFirst && !other.premise; };
    if (std::any_of(state_->edges.begin(), state_->edges.end(), isSame)) return;
    if (!state_->config->rest) chart_.noteUnknown(code, what, "any event may do anything here, and lead anywhere");
    edge = {.key = js::kAnyOtherEvent, .place = code.place(), .premise = edge.premise, .added = true, .isFirst = true};
    const auto written = static_cast<std::ptrdiff_t>(state_->edges.size());
    addTransitions(edge, js::opaque(code));
    std::rotate(state_->edges.begin(), state_->edges.begin() + written, state_->edges.end());
  }

  /// Version 4 also has lists, whose items name their own event or delay.
  void addTable(std::string_view key, std::string_view itemKey, Cause cause) {
    for (const auto& [when, written] : alternativesOf(option(state_->config, key))) {
      const Edge common = given({cause}, when);
      const ValuePtr table = written->is(Kind::Array) ? written : asObject(written);
      if (!table) return chart_.diagnostics_.error(written->node.place(), fmt::format("'{}' must be an object", key));
      if (table->rest) addUnknownTransitions(common, table->rest->node, fmt::format("all of '{}'", key));
      std::vector<js::Field> rows = table->fields;
      std::stable_partition(rows.begin(), rows.end(), [](const js::Field& row) { return row.key != "*"; });
      for (const ValuePtr& item : table->items) {
        const ValuePtr label = option(item, itemKey);
        const std::optional<std::string> text = label ? js::textOf(*label) : std::nullopt;
        if (text || (label && cause == Cause::After)) {
          rows.push_back({text.value_or(fmt::format("delay{}", rows.size())), item, item->node});
        } else if (label || isUnknown(item)) {
          addUnknownTransitions(common, item->node, "this transition's event");
        } else {
          chart_.diagnostics_.error(item->node.place(), fmt::format("this transition needs '{}'", itemKey));
        }
      }
      for (const js::Field& row : rows) addRow(common, row);
    }
  }

  void addRow(Edge edge, const js::Field& row) {
    edge.key = row.key;
    edge.place = row.node.place();
    if (isNew_ && edge.cause == Cause::Event && row.key.empty())
      chart_.diagnostics_.error(edge.place, "XState 5 has no '' event", "use 'always'");
    if (row.node.is("computed_property_name") && row.key == row.node.text())
      chart_.noteUnknown(row.node, "this name", "it goes by its text, and is taken to differ from the others");
    addTransitions(edge, row.value);
  }

  /// The event `xstate.route` leads to whichever state its `to` names.
  void addRoutes() {
    for (const StateNode& state : chart_.states()) {
      const ValuePtr route = state.parent && option(state.config, "id") ? option(state.config, "route") : nullptr;
      const ValuePtr object = route ? asObject(route) : nullptr;
      if (!object) continue;
      js::Value transition = *object;
      transition.fields.push_back({"target", js::string("#" + state.id, route->node), route->node});
      const Place place = route->node.place();
      addTransitions(given({.key = "xstate.route", .place = place},
                           js::unknown(fmt::format("event.to === '#{}'", state.id), place)),
                     js::finishObject(std::move(transition)));
    }
  }

  void yieldWildcards() {
    std::vector<Edge> fallbacks;
    for (Edge& edge : state_->edges) {
      if (edge.cause != Cause::Event || edge.isFirst || (edge.key != "*" && !edge.key.ends_with(".*"))) continue;
      edge.yields = true;
      const auto mayFallBack = [&](const Edge& named) {
        const bool isMatched = (named.key + ".").starts_with(edge.key.substr(0, edge.key.size() - 1));
        return isMatched && named.cause != Cause::Always && !named.key.ends_with('*') &&
               (option(named.config, "guard") || named.premise);
      };
      if (runtime_.isBefore(kFallsBack) || std::none_of(state_->edges.begin(), state_->edges.end(), mayFallBack))
        continue;
      chart_.diagnostics_.warning(
          edge.place,
          "only from XState 5.32.2 is this tried after an event's own guards fail, so both ways are checked",
          "package.json allows either; install the packages, or keep a lock file");
      if (!isRecent_) isRecent_ = js::unknown("XState is 5.32.2 or later", edge.place);
      fallbacks.push_back(given(edge, isRecent_));
      fallbacks.back().yields = false;
      fallbacks.back().added = true;
    }
    state_->edges.insert(state_->edges.end(), fallbacks.begin(), fallbacks.end());
  }

  void addTransitions(const Edge& common, const ValuePtr& written) {
    for (const auto& [when, value] : alternativesOf(written)) {
      Edge edge = given(common, when);
      if (value->is(Kind::Array)) {
        for (const ValuePtr& item : value->items) {
          edge.place = item->node.place();
          addTransitions(edge, item);
        }
      } else if (value->is(Kind::String) || (isUnknown(value) && value->kinds == js::kText)) {
        addTargets(edge, value);
      } else {
        // Anything else has no keys, and XState takes it for a transition with none.
        edge.config =
            asObject(value, {"target", "actions", isNew_ ? "guard" : "cond", isNew_ ? "reenter" : "internal"});
        addTargets(edge, option(edge.config, "target") ? option(edge.config, "target") : js::undefined(value->node));
      }
    }
  }

  void addTargets(const Edge& common, const ValuePtr& written) {
    const std::vector<Alternative> alternatives = alternativesOf(written);
    for (const auto& [when, value] : alternatives) {
      Edge edge = given(common, when);
      if (alternatives.size() > 1) edge.place = value->node.place();
      addResolved(edge, isAbsent(value) ? Values() : listOf(value));
    }
  }

  /// Resolves the paths one by one.
  void addResolved(Edge edge, Values paths, bool namesChild = false) {
    if (paths.empty()) return addScoped(edge, namesChild);
    const ValuePtr path = paths.front();
    paths.erase(paths.begin());
    if (path->is(Kind::Choice)) {
      for (const auto& [when, value] : alternativesOf(path)) {
        Values chosen = paths;
        chosen.insert(chosen.begin(), value);
        addResolved(given(edge, when), chosen, namesChild);
      }
      return;
    }
    const std::optional<std::string> text = js::textOf(*path);
    if (isAbsent(path) || text == "") return addResolved(edge, paths, namesChild);
    if (!text && !isUnknown(path) && !path->is(Kind::Library))
      return chart_.diagnostics_.error(path->node.place(), "a transition's target must be a string");
    const bool isChild = text && text->starts_with('.');
    const StateNode& start = isChild || !state_->parent ? *state_ : *state_->parent;
    // A state whose key is not known goes by the code of that key.
    const auto sibling = chart_.byKey_.find({&start, text.value_or(fmt::format("[{}]", path->node.text()))});
    const bool isKey = sibling != chart_.byKey_.end() && (!text || state_->choosesInitial);
    const StateNode* target = isKey  ? sibling->second
                              : text ? chart_.find(start, text->substr(isChild ? 1 : 0))
                                     : nullptr;
    if (target) {
      edge.targets.push_back(target);
      return addResolved(edge, paths, namesChild || isChild);
    }
    if (text && !chart_.isVague()) return chart_.reportMissing(start, path);
    addAnyTarget(edge, path);
  }

  bool mayBeMeant(const StateNode& target, const ValuePtr& path) const {
    if (!target.parent || target.isHistory() || target.standsForNone || target.choosesInitial) return false;
    if (state_->choosesInitial && target.parent != state_->parent) return false;
    // A path that leads to no state that is known leads into one that is not.
    bool liesInVague = target.isVague || target.added;
    for (const StateNode* outer = target.parent; outer; outer = outer->parent) liesInVague |= outer->isVague;
    return !path->is(Kind::String) || liesInVague;
  }

  void addAnyTarget(const Edge& edge, const ValuePtr& path) {
    const Node code = path->node;
    if (state_->choosesInitial) {
      chart_.noteUnknown(code, "the initial state", "it may be any");
    } else if (!edge.isFirst && !state_->config->rest) {
      chart_.noteUnknown(code, "where this leads", "it may lead to any one state");
    }
    States targets;
    for (const StateNode& state : chart_.states()) {
      if (mayBeMeant(state, path)) targets.push_back(&state);
    }
    if (!path->is(Kind::String) && !state_->choosesInitial) targets.push_back(nullptr);
    const std::string text = js::unknown(code)->text;
    for (const StateNode* target : targets) {
      // The last is what is left, and stands for the transition that was written.
      const bool isLast = target == targets.back();
      Edge each =
          isLast ? edge : given(edge, js::unknown(fmt::format("{} leads to {}", text, target->name), edge.place));
      each.added |= !isLast;
      each.targets = target ? States{target} : States{};
      addScoped(each, isNew_ ? std::optional(false) : std::nullopt);
    }
  }

  /// `namesChild` says whether a target starts with a dot, if that is known.
  void addScoped(Edge edge, std::optional<bool> namesChild) {
    const ValuePtr flag = option(edge.config, isNew_ ? "reenter" : "internal");
    const bool isOpen = flag ? !js::textOf(*flag) : !namesChild;
    const bool isInternal = isOpen ? false : flag ? isAbsent(flag) == isNew_ : isNew_ || *namesChild;
    const auto isWithin = [&](const StateNode* target) { return state_->contains(target); };
    edge.source = state_;
    if (isOpen && !edge.targets.empty() && std::all_of(edge.targets.begin(), edge.targets.end(), isWithin)) {
      Edge internal = given(edge, js::unknown(fmt::format("{} is not re-entered", state_->name), edge.place));
      internal.added = true;
      add(std::move(internal));
    }
    edge.scope = isInternal ? Scope::Internal : Scope::External;
    add(std::move(edge));
  }

  void add(Edge edge) {
    js::checkTransitionCount(++count_, edge.place);
    for (const StateNode* target : edge.targets) {
      if (target->isHistory() && target->parent->isParallel() && !option(target->config, "target") &&
          runtime_.mayBeBefore(kEntersByHistory)) {
        chart_.diagnostics_.error(edge.place, "the history of a parallel state needs a 'target' before XState 5.32.4",
                                  "give it one, or depend on a later release");
      }
    }
    state_->edges.push_back(std::move(edge));
  }

  Chart& chart_;
  const Runtime& runtime_;
  bool isNew_;
  StateNode* state_ = nullptr;
  size_t count_ = 0;
  js::ExprPtr isRecent_;
  std::map<js::ExprPtr, js::ExprPtr> identified_;
  std::map<std::string, size_t> uses_;  // By a choice's text.
};

void Chart::readEdges() {
  EdgeReader reader(*this);
  for (StateNode& state : states_) reader.read(state);
}

}  // namespace fsmcheck::xstate
