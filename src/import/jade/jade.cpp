#include "import/jade/jade.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "import/chart.hpp"
#include "import/choose.hpp"
#include "import/jade/calls.hpp"

namespace fsmcheck::jade {
namespace {

using Id = Chart::Id;
using Kind = Constant::Kind;

/// Stands for every integer that no transition names.
constexpr std::string_view kOtherEvent = "other";
/// In the table, for an event that is known only at run time.
constexpr std::string_view kAnyEvent = "?";

struct Registration {
  Id from = 0;
  Id to = 0;
  std::string event;  // Empty for a default transition.
  const Call* call = nullptr;
  bool replaced = false;
};

struct Standing {
  bool registered = false;
  bool goesOn = false;
  const Call* last = nullptr;  // The call that makes it a last state.
};

bool takesEvent(const Call& call) {
  return call.operation == Operation::AddTransition || call.operation == Operation::RemoveTransition;
}

/// Plays the calls on a table as JADE would, then writes out the table.
class Translator {
 public:
  Translator(const Behaviour& behaviour, const LoadOptions& options, Diagnostics& diagnostics)
      : behaviour_(behaviour), options_(options), diagnostics_(diagnostics), chart_(behaviour.name) {}

  syntax::File translate() && {
    for (const Call& call : behaviour_.calls) check(call);
    diagnostics_.throwIfErrors();
    for (const Call& call : behaviour_.calls) {
      if (call.operation <= Operation::AddLastState && call.arguments[0].value) state(call.arguments[0]);
    }
    for (const Call& call : behaviour_.calls) play(call);
    checkComplete();
    for (const Id first : firsts_) chart_.addInitial(Chart::kTop, first);
    addTransitions();
    addEnds();
    return std::move(chart_).finish();
  }

 private:
  void check(const Call& call) {
    const std::string_view method = call.node.field("name").text();
    for (const Argument& argument : call.arguments) {
      const bool isEvent = takesEvent(call) && &argument == &call.arguments.back();
      if (argument.value && argument.value->kind != (isEvent ? Kind::String : Kind::Integer)) {
        if (isEvent && argument.value->kind == Kind::Integer && argument.value->text.empty())
          numbered_.insert(argument.value->number);
      } else if (isEvent && call.operation == Operation::AddTransition) {
        diagnostics_.note(argument.node.place(), "this event is known only at run time, so it may be any");
      } else if (call.operation == Operation::AddState) {
        hasUnnamedStates_ = true;
        diagnostics_.note(argument.node.place(),
                          "this state's name is known only at run time; transitions decide the states");
      } else {
        diagnostics_.error(
            argument.node.place(),
            fmt::format("{} is given {} that is known only at run time", method, isEvent ? "an event" : "a state"),
            "use a literal or a constant");
      }
    }
    const bool removes = call.operation >= Operation::RemoveState && call.operation != Operation::Force;
    if (removes && !call.certain) {
      diagnostics_.error(call.place, fmt::format("{} changes the machine at run time, which is not supported", method));
    }
  }

  Id state(const Argument& argument) {
    std::string name = argument.value->text;
    if (argument.value->kind == Kind::External) {
      sayExternal(argument);
      name.erase(0, name.rfind('.') + 1);
    }
    if (name.empty()) name = "unnamed";
    const auto [entry, isNew] = ids_.try_emplace(name, chart_.size());
    if (isNew) {
      chart_.addState(name, argument.node.place());
      standings_.emplace_back();
    }
    return entry->second;
  }

  /// Its number, unless it is only ever written as a performative, or its number is not to be had.
  std::string event(const Argument& argument) {
    if (!argument.value || argument.value->kind == Kind::String) return std::string(kAnyEvent);
    const Constant& value = *argument.value;
    if (value.kind == Kind::External) sayExternal(argument);
    return value.kind == Kind::Integer && numbered_.contains(value.number) ? std::to_string(value.number) : value.text;
  }

  void sayExternal(const Argument& argument) {
    if (std::exchange(saidExternal_, true)) return;
    diagnostics_.note(argument.node.place(),
                      fmt::format("the value of {} is not found, so it and each constant like it goes by its name and "
                                  "is taken to differ from the others",
                                  argument.value->text));
  }

  void remove(Id from, const std::string& event) {
    for (const size_t index : std::exchange(slots_[{from, event}], {})) table_[index].replaced = true;
  }

  void add(const Call& call, const std::string& event) {
    const Id from = state(call.arguments[0]);
    const Id to = state(call.arguments[1]);
    std::vector<size_t>& slot = slots_[{from, event}];
    if (call.certain && !slot.empty() && event != kAnyEvent) {
      const Registration& earlier = table_[slot.back()];
      if (earlier.to != to && earlier.call->place.source == call.place.source) {
        diagnostics_.warning(earlier.call->place,
                             fmt::format("line {} replaces this transition", call.place.location().line));
      }
      remove(from, event);
    }
    slot.push_back(table_.size());
    table_.push_back({from, to, event, &call});
  }

  void play(const Call& call) {
    if (!call.arguments[0].value) return;
    const Id id = state(call.arguments[0]);
    if (call.operation <= Operation::AddLastState) standings_[id].registered = true;
    switch (call.operation) {
      case Operation::AddState: break;
      case Operation::AddFirstState:
        if (call.certain) firsts_.clear();
        firsts_.push_back(id);
        break;
      case Operation::AddLastState:
        if (call.certain || !standings_[id].last) standings_[id].last = &call;
        break;
      case Operation::AddTransition: return add(call, event(call.arguments[2]));
      case Operation::AddDefaultTransition: return add(call, "");
      case Operation::RemoveTransition: return remove(id, event(call.arguments[1]));
      case Operation::RemoveDefaultTransition: return remove(id, "");
      case Operation::RemoveState:
        standings_[id] = {};
        std::erase(firsts_, id);
        for (const auto& slot : slots_) {
          if (slot.first.first == id) remove(id, slot.first.second);
        }
        break;
      case Operation::Force: jumps_.push_back({.to = id, .call = &call}); break;
    }
  }

  void checkComplete() {
    const bool starts = !firsts_.empty() || !options_.initial.empty();
    if (const Node base = behaviour_.missingSuperclass) {
      // It may register anything, so even a class that looks complete cannot be trusted without it.
      fail(base.place(),
           fmt::format("states and transitions may be inherited from {}, whose source is not found", base.text()),
           fmt::format("put {}.java where its package says", simpleName(base)));
    }
    if (!starts) {
      fail(behaviour_.calls[0].place, "this FSMBehaviour has no registerFirstState in this file", "give --initial");
    }
    for (Id id = 0; id < standings_.size(); ++id) {
      if (hasUnnamedStates_) standings_[id].registered = true;
      if (standings_[id].registered) continue;
      diagnostics_.warning(
          chart_.name(id).place,
          fmt::format("the state '{}' is never registered, so JADE throws on the way into it", chart_.name(id).text));
    }
  }

  static syntax::ExprPtr whether(std::string_view happens, const Call& call) {
    return syntax::leaf(syntax::ExprKind::Unknown, fmt::format("line {} {}", call.place.location().line, happens),
                        call.place);
  }

  /// `other` is among them only if a transition can take it.
  std::vector<std::string> declareEvents() {
    std::set<std::string> events;
    const Call* takesOther = nullptr;
    for (const Registration& each : table_) {
      if (each.replaced) continue;
      if (!each.event.empty() && each.event != kAnyEvent) {
        events.insert(each.event);
        chart_.declareEvent(each.event, each.call->place);
      } else if (!takesOther) {
        takesOther = each.call;
      }
    }
    if (takesOther) chart_.declareEvent(*events.emplace(kOtherEvent).first, takesOther->place);
    return {events.begin(), events.end()};
  }

  void addTransitions() {
    const std::vector<std::string> events = declareEvents();
    for (const Registration& each : table_) {
      Standing& source = standings_[each.from];
      if (each.replaced || !source.registered) continue;
      const Place place = each.call->place;
      if (source.last && source.last->certain) {
        diagnostics_.warning(place,
                             fmt::format("this transition is dead: '{}' is a last state", chart_.name(each.from).text));
        continue;
      }
      source.goesOn = true;
      syntax::Transition& transition = chart_.connect(each.from, each.to, place);
      if (!each.call->certain) transition.guard = whether("has run", *each.call);
      if (each.event.empty()) {
        transition.triggers.push_back({.name = {"else", place}, .kind = syntax::Trigger::Kind::Else});
      } else if (each.event == kAnyEvent) {
        for (const std::string& event : events) chart_.addEvent(transition, event);
        transition.guard = whether("names this event", *each.call);
      } else {
        chart_.addEvent(transition, each.event);
      }
    }
    for (const Registration& jump : jumps_) {
      syntax::Transition& transition = chart_.connect(jump.to, jump.to, jump.call->place);
      transition.sources.clear();
      transition.guard = whether("forces a transition", *jump.call);
    }
  }

  /// A state that is last only if some call has run may end the machine or go on.
  void addEnds() {
    for (Id id = 0; id < standings_.size(); ++id) {
      const Call* last = standings_[id].last;
      if (!last) continue;
      Id end = id;
      if (standings_[id].goesOn) {
        end = chart_.addImpliedState(chart_.name(id).text + "_end", last->place, Chart::kTop);
        chart_.connect(id, end, last->place).guard = whether("has run", *last);
      }
      chart_.addTerminal(end);
    }
  }

  const Behaviour& behaviour_;
  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  Chart chart_;
  std::map<std::string, Id> ids_;
  std::vector<Standing> standings_;  // By state.
  std::vector<Id> firsts_;
  std::vector<Registration> table_;
  std::map<std::pair<Id, std::string>, std::vector<size_t>> slots_;  // The table's live rows, by source and event.
  std::vector<Registration> jumps_;
  std::set<int32_t> numbered_;  // The events that are written other than as a performative.
  bool hasUnnamedStates_ = false;
  bool saidExternal_ = false;
};

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics) {
  Program program(source, sources);
  program.root().requireValidSyntax();  // A call that a syntax error hides would be missed.
  const std::vector<Behaviour> behaviours = findBehaviours(program);
  if (behaviours.empty()) {
    fail(source.place(0), "this file builds no FSMBehaviour",
         "it has no call of registerFirstState or registerTransition");
  }
  std::vector<syntax::Name> names;
  names.reserve(behaviours.size());
  for (const Behaviour& behaviour : behaviours) names.push_back(behaviour.name);
  return {Translator(behaviours[chooseMachine(names, options.machine)], options, diagnostics).translate(), "JADE"};
}

}  // namespace fsmcheck::jade
