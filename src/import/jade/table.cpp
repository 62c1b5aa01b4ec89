#include "import/jade/table.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

namespace fsmcheck::jade {
namespace {

using Id = Table::Id;
using Kind = Constant::Kind;

class Player {
 public:
  Player(const Behaviour& behaviour, Diagnostics& diagnostics) : calls_(behaviour.calls), diagnostics_(diagnostics) {}

  Table play() && {
    survey();
    for (const Call& call : calls_) check(call);
    diagnostics_.throwIfErrors();
    for (const Call& call : calls_) {
      if (call.signature->addsState() && isNamed(call.arguments[0])) state(call.arguments[0]);
    }
    for (const Call& call : calls_) play(call);
    for (Table::State& each : table_.states) {
      if (unnamed_ && !each.registered.isSure()) set(each.registered, {unnamed_}, false, false);
    }
    return std::move(table_);
  }

 private:
  void survey() {
    const Constant& first = calls_[0].arguments[0].value;
    for (const Call& call : calls_) {
      for (size_t index = 0; index < call.signature->states; ++index)
        hasOneState_ = hasOneState_ && call.arguments[index].value == first;
      const Constant& event = call.arguments.back().value;
      if (call.signature->takesEvent() && event.isNumber() && event.text.empty()) numbered_.insert(event.number);
    }
  }

  /// A constant that is not found might be the name of any other state.
  bool isNamed(const Argument& state) const {
    return state.value.kind == Kind::String || (state.value.kind == Kind::Missing && hasOneState_);
  }

  void check(const Call& call) {
    for (size_t index = 0; index < call.signature->states; ++index) {
      const Argument& state = call.arguments[index];
      if (isNamed(state)) continue;
      if (state.value.kind == Kind::Missing) {
        diagnostics_.error(state.place,
                           fmt::format("the value of {}, which names a state, is not found", state.value.text),
                           "put the file that declares it where its package says");
      } else if (call.signature->operation != Operation::AddState) {
        diagnostics_.error(state.place,
                           fmt::format("{} is given a state that is known only at run time", call.signature->name),
                           "use a literal or a constant");
      } else if (!std::exchange(unnamed_, &call)) {
        diagnostics_.note(state.place, "this state's name is known only at run time, so it may be any");
      }
    }
  }

  Id state(const Argument& argument) {
    const std::string& text = argument.value.text;
    const auto [entry, isNew] = table_.ids.try_emplace(text, table_.states.size());
    if (isNew) {
      const size_t start = argument.value.kind == Kind::Missing ? text.rfind('.') + 1 : 0;
      table_.states.push_back({{text.substr(start), argument.place}});
    }
    return entry->second;
  }

  /// It goes by its number, unless it is only ever written as a performative, or its number is not to be had.
  Id event(const Argument& argument) {
    const Constant& value = argument.value;
    if (!value.isNumber() && value.kind != Kind::Missing) {
      if (noted_.emplace(argument.place.source, argument.place.offset).second && noted_.size() <= kMaxMessages)
        diagnostics_.note(argument.place, "this event is known only at run time, so it may be any");
      return Table::kAnyEvent;
    }
    const bool isNumbered = value.isNumber() && numbered_.contains(value.number);
    const auto [entry, isNew] =
        events_.try_emplace(isNumbered ? std::to_string(value.number) : value.text, table_.events.size());
    if (!isNew) return entry->second;
    table_.events.push_back({entry->first, value.isNumber()});
    if (!value.isNumber() && !std::exchange(saidMissing_, true)) {
      diagnostics_.note(argument.place,
                        fmt::format("the value of {} is not found, so it and each constant like it goes "
                                    "by its name and may equal any other event",
                                    value.text));
    }
    return entry->second;
  }

  /// A certain call undoes what came before it in its own sequence. How it is ordered with the others is not known.
  static void undo(Table::Cell& cell, const Call& call) {
    if (call.certain)
      std::erase_if(cell.rows, [&](const Table::Row& row) { return row.call->sequence == call.sequence; });
  }

  static void set(Table::Cell& cell, Table::Row row, bool replaces, bool lasts) {
    if (cell.rows.empty()) cell.doubt = row.call;
    if (replaces) undo(cell, *row.call);
    if (row.call->certain && lasts) cell.doubt = nullptr;
    cell.rows.push_back(row);
  }

  void set(Table::Cell& cell, const Call& call, Id owner, Id value) {
    set(cell, {&call, value}, true, table_.states[owner].removalsIn.value_or(call.sequence) == call.sequence);
  }

  static void clear(Table::Cell& cell, const Call& call) {
    undo(cell, call);
    cell.doubt = &call;
  }

  void addTransition(const Call& call, Id from, Id on) {
    const Id to = state(call.arguments[1]);
    Table::Cell& cell = table_.states[from].transitions[on];
    if (on == Table::kAnyEvent) return set(cell, {&call, to}, false, false);
    if (call.certain && !cell.rows.empty()) {
      const Table::Row& earlier = cell.rows.back();
      if (earlier.state != to && earlier.call->sequence == call.sequence &&
          earlier.call->place.source == call.place.source && ++replacements_ <= kMaxMessages) {
        diagnostics_.warning(earlier.call->place,
                             fmt::format("line {} replaces this transition", call.place.location().line));
      }
    }
    set(cell, call, from, to);
    if (on != Table::kDefault) undoubted_[{from, table_.events[on].isNumber}].push_back(&cell);
  }

  void removeTransition(const Call& call, Id id, Id on) {
    Table::State& from = table_.states[id];
    const auto cell = from.transitions.find(on);
    if (cell != from.transitions.end() && on != Table::kAnyEvent) clear(cell->second, call);
    if (on == Table::kDefault) return;
    // It may also remove any transition whose event may be the same integer.
    const bool isNumber = on != Table::kAnyEvent && table_.events[on].isNumber;
    for (const bool ofNumber : {false, true}) {
      if (ofNumber && isNumber) continue;
      for (Table::Cell* other : std::exchange(undoubted_[{id, ofNumber}], {})) other->doubt = &call;
    }
  }

  void removeState(const Call& call, Id id) {
    Table::State& state = table_.states[id];
    clear(state.registered, call);
    clear(state.last, call);
    for (auto& entry : state.transitions) clear(entry.second, call);
    for (const bool ofNumber : {false, true}) undoubted_.erase({id, ofNumber});
    std::erase_if(state.transitions, [](const auto& entry) { return entry.second.rows.empty(); });
    std::erase_if(table_.first.rows, [&](const Table::Row& row) {
      return call.certain && row.state == id && row.call->sequence == call.sequence;
    });
  }

  void play(const Call& call) {
    if (!isNamed(call.arguments[0])) return;
    const Id id = state(call.arguments[0]);
    const Operation operation = call.signature->operation;
    if (call.signature->addsState()) set(table_.states[id].registered, call, id, id);
    if (operation >= Operation::RemoveState && operation != Operation::Force && !table_.states[id].removalsIn)
      table_.states[id].removalsIn = call.sequence;
    switch (operation) {
      case Operation::AddState: return;
      case Operation::AddFirstState: return set(table_.first, call, id, id);
      case Operation::AddLastState: return set(table_.states[id].last, call, id, id);
      case Operation::AddTransition: return addTransition(call, id, event(call.arguments[2]));
      case Operation::AddDefaultTransition: return addTransition(call, id, Table::kDefault);
      case Operation::RemoveTransition: return removeTransition(call, id, event(call.arguments[1]));
      case Operation::RemoveDefaultTransition: return removeTransition(call, id, Table::kDefault);
      case Operation::RemoveState: return removeState(call, id);
      case Operation::Force: return table_.jumps.push_back({&call, id});
    }
  }

  const std::vector<Call>& calls_;
  Diagnostics& diagnostics_;
  Table table_;
  absl::flat_hash_map<std::string, Id> events_;
  /// The transitions that no removal of another event has met yet, by source and by whether their event is a number.
  absl::flat_hash_map<std::pair<Id, bool>, std::vector<Table::Cell*>> undoubted_;
  std::set<int32_t> numbered_;  // The events that are written other than as a performative.
  std::set<std::pair<const Source*, uint32_t>> noted_;
  const Call* unnamed_ = nullptr;  // Registers a state whose name is known only at run time.
  size_t replacements_ = 0;
  bool hasOneState_ = true;
  bool saidMissing_ = false;
};

}  // namespace

const Table::State* Table::stateNamed(const std::string& name) const {
  const auto found = ids.find(name);
  return found == ids.end() ? nullptr : &states[found->second];
}

Table play(const Behaviour& behaviour, Diagnostics& diagnostics) { return Player(behaviour, diagnostics).play(); }

}  // namespace fsmcheck::jade
