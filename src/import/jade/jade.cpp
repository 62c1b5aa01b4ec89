#include "import/jade/jade.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "import/core/chart.hpp"
#include "import/core/choose.hpp"
#include "import/jade/calls.hpp"
#include "import/jade/table.hpp"
#include "syntax/exit_values.hpp"

namespace fsmcheck::jade {
namespace {

using Id = Table::Id;
using syntax::ExprKind;
using syntax::ExprPtr;

/// Writes out a table. Wherever it allows several outcomes, each but one has an unknown guard.
class Translator {
 public:
  Translator(const Behaviour& behaviour, const LoadOptions& options, Diagnostics& diagnostics)
      : behaviour_(behaviour),
        options_(options),
        diagnostics_(diagnostics),
        table_(play(behaviour, diagnostics)),
        chart_(behaviour.name) {}

  syntax::File translate() && {
    addStates();
    addStarts();
    findWays();
    declareEvents();
    chart_.reserveTransitions(ways_.size());
    for (const Way& way : ways_) addTransitions(way);
    addJumps();
    addEnds();
    syntax::File file = std::move(chart_).finish();
    file.machines.front().assumptions = assumptions();
    return file;
  }

 private:
  struct Way {
    Id from;
    Id event;
    Table::Row row;
    bool isFallback;  // It is there unless another transition has taken its place.
  };

  /// Why a state may fail to take a transition that it has.
  struct Doubt {
    std::string_view unless;
    const Call* call = nullptr;
  };

  std::vector<syntax::Assumption> assumptions() const {
    std::vector<syntax::Assumption> all = {
        {"only the source tree builds and changes the machine, with no reflection, other thread or unseen exception",
         behaviour_.name.place}};
    const auto namesMissing = [](const Call& call) {
      return call.arguments.back().value.kind == Constant::Kind::Missing;
    };
    const auto call = std::find_if(behaviour_.calls.begin(), behaviour_.calls.end(), namesMissing);
    if (call != behaviour_.calls.end())
      all.push_back({"a name in capitals that is not found is a constant", call->arguments.back().place});
    return all;
  }

  void warn(Place place, std::string message) {
    if (++warnings_ <= kMaxMessages) diagnostics_.warning(place, std::move(message));
  }

  bool isLast(const Table::State& state) const { return state.last.isSure() && !behaviour_.mayPassLastStates; }
  bool goesOn(const Table::State& state) const { return !state.registered.rows.empty() && !isLast(state); }

  void addStates() {
    for (const Table::State& state : table_.states) {
      std::string name = state.name.text;
      while (name.empty() || (state.name.text.empty() && table_.stateNamed(name)))
        name += name.empty() ? "unnamed" : "_";
      chart_.addState(name, state.name.place);
      if (state.registered.rows.empty())
        warn(state.name.place,
             fmt::format("the state '{}' is never registered, so JADE throws on the way into it", name));
    }
  }

  void addStarts() {
    if (table_.first.rows.empty() && options_.initial.empty()) {
      fail(behaviour_.calls[0].place, "this FSMBehaviour has no registerFirstState", "give --initial");
    }
    std::set<Id> starts;
    for (const Table::Row& first : table_.first.rows) {
      if (starts.insert(first.state).second) chart_.addInitial(Chart::kTop, first.state);
    }
    std::erase_if(table_.jumps,
                  [&](const Table::Row& jump) { return table_.states[jump.state].registered.rows.empty(); });
    for (const Table::Row& jump : table_.jumps) {
      if (!starts.insert(jump.state).second) continue;
      chart_.addInitial(Chart::kTop, jump.state);
      diagnostics_.note(jump.call->place,
                        fmt::format("this may come before the start, so the machine may start in '{}'",
                                    chart_.name(jump.state).text));
    }
  }

  /// JADE throws if a transition resets a state that is not there.
  void checkResets(Id from, const Call& call) {
    for (const Argument& reset : call.resets) {
      const bool isNamed = reset.value.kind == Constant::Kind::String;
      const Table::State* state = isNamed ? table_.stateNamed(reset.value.text) : nullptr;
      if (state && state->registered.isSure()) continue;
      doubts_[from] = {"resets only registered states", &call};
      if (isNamed && (!state || state->registered.rows.empty())) {
        warn(reset.place,
             fmt::format("the state '{}' is never registered, so JADE throws on resetting it", reset.value.text));
      }
    }
  }

  void findWays() {
    doubts_.resize(table_.states.size());
    for (Id from = 0; from < table_.states.size(); ++from) {
      const Table::State& state = table_.states[from];
      if (state.registered.doubt) doubts_[from] = {"leaves this state registered", state.registered.doubt};
      for (const auto& [event, cell] : state.transitions) findWays(from, event, cell);
    }
    std::stable_sort(ways_.begin(), ways_.end(), [](const Way& a, const Way& b) { return a.row.call < b.row.call; });
  }

  void findWays(Id from, Id event, const Table::Cell& cell) {
    const Table::State& state = table_.states[from];
    std::set<Id> targets;
    for (const Table::Row& row : cell.rows) {
      if (isLast(state))
        warn(row.call->place, fmt::format("this transition is dead: '{}' is a last state", state.name.text));
      if (!goesOn(state)) continue;
      checkResets(from, *row.call);
      // A row that may take another's event keeps its own place in the order.
      const bool isNew = targets.insert(row.state).second;
      if (isNew || mayHaveOtherEvents(event))
        ways_.push_back({from, event, row, cell.isSure() && &row == &cell.rows[0]});
    }
  }

  bool mayHaveOtherEvents(Id event) const {
    return event == Table::kAnyEvent || (event != Table::kDefault && hasMissing_);
  }

  /// `other` is among them only if a transition can take it.
  void declareEvents() {
    std::set<Id> named;
    Place takesOther = table_.jumps.empty() ? behaviour_.endsAnywhere : table_.jumps[0].call->place;
    std::vector<std::pair<const Call*, Id>> uses;
    for (const Table::State& state : table_.states) {
      for (const auto& [event, cell] : state.transitions) {
        if (!cell.rows.empty()) uses.emplace_back(cell.rows[0].call, event);
      }
    }
    std::sort(uses.begin(), uses.end());
    for (const auto& [call, event] : uses) {
      if (event >= Table::kAnyEvent) {
        if (!takesOther.source) takesOther = call->place;
      } else if (named.insert(event).second) {
        events_.push_back(event);
        if (!table_.events[event].isNumber) missing_.push_back(event);
        chart_.declareEvent(table_.events[event].name, call->place);
      }
    }
    if (takesOther.source) chart_.declareEvent(kOtherEvent, takesOther);
  }

  ExprPtr whether(std::string_view happens, Place place) const {
    const bool isElsewhere = place.source != behaviour_.name.place.source;
    const std::string file = isElsewhere ? fmt::format(" of {}.java", nameFromPath(place.source->path())) : "";
    return syntax::leaf(ExprKind::Unknown, fmt::format("line {}{} {}", place.location().line, file, happens), place);
  }

  /// The events, perhaps with this one among them, that may be the same integer as it.
  const std::vector<Id>& eventsThatMayBe(Id event) const {
    return event != Table::kAnyEvent && table_.events[event].isNumber ? missing_ : events_;
  }

  /// The events besides its own that a row may be for, and that no later row has taken from it.
  std::vector<Id> otherEventsOf(const Way& way) {
    std::vector<Id> events;
    if (way.event == Table::kDefault) return events;
    const std::map<Id, Table::Cell>& cells = table_.states[way.from].transitions;
    const auto replaces = [&](const Table::Row& row) {
      return row.call->certain && row.call->sequence == way.row.call->sequence && row.call > way.row.call;
    };
    for (const Id event : eventsThatMayBe(way.event)) {
      count(1, way.row.call->place);
      const auto cell = cells.find(event);
      const bool isTaken = cell != cells.end() && !cell->second.rows.empty() &&
                           (replaces(cell->second.rows.front()) || replaces(cell->second.rows.back()));
      if (event != way.event && !isTaken) events.push_back(event);
    }
    return events;
  }

  void count(size_t transitions, Place place) {
    constexpr size_t kMaxDoubtful = 500'000;
    doubtful_ += transitions;
    if (doubtful_ > kMaxDoubtful)
      fail(place, fmt::format("what is not known about this machine makes more than {} transitions", kMaxDoubtful));
  }

  ExprPtr guardOf(const Way& way) const {
    const Call& call = *way.row.call;
    const Table::Cell& cell = table_.states[way.from].transitions.at(way.event);
    if (!way.isFallback)
      return whether(cell.doubt && !cell.doubt->signature->adds() ? "is in force" : "has run", call.place);
    if (const Doubt& doubt = doubts_[way.from]; doubt.call) return whether(doubt.unless, doubt.call->place);
    return nullptr;
  }

  void addTransitions(const Way& way) {
    const Place place = way.row.call->place;
    if (way.event != Table::kAnyEvent) {
      syntax::Transition& transition = chart_.connect(way.from, way.row.state, place);
      if (way.event == Table::kDefault) {
        transition.triggers.push_back({.name = {"else", place}, .kind = syntax::Trigger::Kind::Else});
      } else {
        chart_.addEvent(transition, table_.events[way.event].name);
      }
      transition.guard = guardOf(way);
      if (!transition.guard && mayBeReplaced(way)) transition.guard = syntax::leaf(ExprKind::Else, {}, place);
    }
    const std::vector<Id> others = otherEventsOf(way);
    if (others.empty() && way.event != Table::kAnyEvent) return;
    syntax::Transition& transition = chart_.connect(way.from, way.row.state, place);
    for (const Id event : others) chart_.addEvent(transition, table_.events[event].name);
    if (way.event == Table::kAnyEvent) chart_.addEvent(transition, kOtherEvent);
    transition.guard = whether("names this event", place);
  }

  bool mayBeReplaced(const Way& way) const {
    const std::map<Id, Table::Cell>& cells = table_.states[way.from].transitions;
    const std::vector<Table::Row>& rows = cells.at(way.event).rows;
    const auto differs = [&](const Table::Row& row) { return row.state != way.row.state; };
    if (std::any_of(rows.begin(), rows.end(), differs)) return true;
    if (way.event == Table::kDefault) return false;
    if (!table_.jumps.empty() || behaviour_.endsAnywhere.source) return true;
    const auto comesLater = [&](Id event) {
      const auto cell = cells.find(event);
      return event != way.event && cell != cells.end() && !cell->second.rows.empty() &&
             cell->second.rows.back().call > way.row.call;
    };
    const std::vector<Id>& rivals = eventsThatMayBe(way.event);
    return comesLater(Table::kAnyEvent) || std::any_of(rivals.begin(), rivals.end(), comesLater);
  }

  /// Whatever state is running, and whatever it ends with, the machine may go to `target`.
  void addJump(Id target, std::string_view condition, Place place) {
    syntax::Few<syntax::Name> sources;
    for (Id id = 0; id < table_.states.size(); ++id) {
      if (goesOn(table_.states[id])) sources.push_back({chart_.name(id).text, place});
    }
    count(table_.states.size() * (events_.size() + 1), place);
    if (sources.empty()) return;
    syntax::Transition& transition = chart_.connect(target, target, place);
    transition.sources = std::move(sources);
    for (const Id event : events_) chart_.addEvent(transition, table_.events[event].name);
    chart_.addEvent(transition, kOtherEvent);
    transition.guard = whether(condition, place);
  }

  void addJumps() {
    std::set<Id> targets;
    for (const Table::Row& jump : table_.jumps) {
      if (targets.insert(jump.state).second) addJump(jump.state, "forces a transition", jump.call->place);
    }
    if (const Place place = behaviour_.endsAnywhere; place.source) {
      const Id end = chart_.addImpliedState("end", place, Chart::kTop);
      chart_.addTerminal(end);
      addJump(end, "ends the machine", place);
    }
  }

  /// A state that may or may not be a last one may end the machine or go on.
  void addEnds() {
    for (Id id = 0; id < table_.states.size(); ++id) {
      const Table::State& state = table_.states[id];
      if (state.last.rows.empty()) continue;
      const Place place = state.last.rows[0].call->place;
      Id end = id;
      if (!isLast(state)) {
        end = chart_.addImpliedState(chart_.name(id).text + "_end", place, Chart::kTop);
        chart_.connect(id, end, place).guard = whether("has run", place);
      }
      chart_.addTerminal(end);
    }
  }

  const Behaviour& behaviour_;
  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  Table table_;
  bool hasMissing_ =
      std::any_of(table_.events.begin(), table_.events.end(), [](const Table::Event& each) { return !each.isNumber; });
  Chart chart_;
  std::vector<Way> ways_;      // In the order of their calls.
  std::vector<Doubt> doubts_;  // By state.
  std::vector<Id> events_;     // Those that some transition names.
  std::vector<Id> missing_;    // Those of them whose value is not found.
  size_t doubtful_ = 0;
  size_t warnings_ = 0;
};

/// The syntax trees are large, so they are gone before the machine is written out.
Behaviour readChosen(const Source& source, const LoadOptions& options, Sources& sources) {
  Program program(source, sources);
  Tracer tracer(program);
  const std::vector<Machine> machines = findMachines(program, tracer);
  std::vector<syntax::Name> names;
  names.reserve(machines.size());
  for (const Machine& machine : machines) names.push_back(machine.name);
  Behaviour behaviour;
  if (!machines.empty()) behaviour = readBehaviour(program, tracer, machines[chooseMachine(names, options.machine)]);
  if (behaviour.calls.empty()) {
    fail(machines.empty() ? source.place(0) : behaviour.name.place, "this file builds no FSMBehaviour",
         "it has no call of registerFirstState or registerTransition");
  }
  return behaviour;
}

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics) {
  return {Translator(readChosen(source, options, sources), options, diagnostics).translate(),
          "JADE",
          {.throwsOnUnhandled = true}};
}

std::vector<Listed> list(const Source& source, Sources& sources) {
  const std::string& text = source.text();
  if (text.find("FSMBehaviour") == std::string::npos && text.find("registerFirstState") == std::string::npos) return {};
  Program program(source, sources);
  Tracer tracer(program);
  std::vector<Listed> all;
  for (const Machine& machine : findMachines(program, tracer)) all.push_back({machine.name});
  return all;
}

}  // namespace fsmcheck::jade
