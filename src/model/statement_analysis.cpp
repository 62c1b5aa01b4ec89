#include "model/statement_analysis.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/diagnostics.hpp"
#include "model/atoms.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {
namespace {

/// Changes to one slot commute if they are equal, unless they are `Other`.
struct Change {
  enum class How : uint8_t { Other, Set, Or, And, Up, Down, Max, Min, Join };
  How how = How::Other;
  Term value;  // For Set.

  bool operator==(const Change&) const = default;
};

/// What one turn reads and changes.
class Footprint {
 public:
  static constexpr uint32_t kRaised = kNone;  // Stands for the queue of raised events.

  Footprint(std::span<const Statement> statements, const Model& model) : model_(model) { add(statements); }

  std::set<uint32_t> reads;
  std::map<uint32_t, Change> changes;

 private:
  void add(std::span<const Statement> statements) {
    for (const Statement& each : statements) {
      std::set<uint32_t> accumulated;
      if (each.kind == Statement::Kind::Assign) {
        assign(each, accumulated);
      } else {
        for (const Term value : each.values) read(value);
      }
      for (const Hazard& hazard : each.value.hazards)
        read(hazard.when, each.kind == Statement::Kind::Send ? channelSlots(each) : accumulated);
      if (each.kind == Statement::Kind::Send) {
        const Channel& channel = model_.channels[model_.messages[each.index].channel];
        change(model_.variables[channel.variable].firstSlot,
               {channel.kind == Channel::Kind::Fifo ? Change::How::Other : Change::How::Join});
        continue;
      }
      if (each.kind == Statement::Kind::Raise) change(kRaised, {Change::How::Set, model_.terms->integer(each.index)});
      if (!each.value.term.isNull()) read(each.value.term);
      if (each.value.term.isNull() || !each.value.term.isFalse()) add(each.body);
      if (each.value.term.isNull() || !each.value.term.isTrue()) add(each.otherwise);
    }
  }

  std::set<uint32_t> channelSlots(const Statement& send) const {
    return {model_.variables[model_.channels[model_.messages[send.index].channel].variable].firstSlot};
  }

  void assign(const Statement& statement, std::set<uint32_t>& accumulated) {
    for (const uint32_t place : statement.places) {
      for (uint32_t i = 0; i < statement.values.size(); ++i) {
        const Term own = model_.slots[place + i].term;
        const Term value = statement.values[i];
        if (value == own && statement.places.size() == 1) continue;
        const auto [how, operand] =
            statement.places.size() == 1 ? classify(own, value) : std::pair(Change::How::Set, value);
        if (how != Change::How::Set) accumulated.insert(place + i);
        read(operand);
        change(place + i, {how, how == Change::How::Set ? value : Term()});
      }
    }
  }

  /// How `value` comes from `own`, and what else it is made of.
  static std::pair<Change::How, Term> classify(Term own, Term value) {
    if (own.sort() == Sort::Bool) {
      if (value.isConstant()) return {value.isTrue() ? Change::How::Or : Change::How::And, value};
      const bool isJunction = value.op() == Op::Or || value.op() == Op::And;
      std::vector<Term> rest(value.operands().begin(), value.operands().end());
      if (!isJunction || std::erase(rest, own) == 0) return {Change::How::Set, value};
      return {value.op() == Op::Or ? Change::How::Or : Change::How::And, own.store().make(value.op(), rest)};
    }
    if (value.op() == Op::Ite && (value[1] == own || value[2] == own)) {
      const Term other = value[value[1] == own ? 2 : 1];
      for (const bool greater : {false, true}) {
        if (value == extremeOf(own, other, greater) || value == extremeOf(other, own, greater))
          return {greater ? Change::How::Max : Change::How::Min, other};
      }
    }
    // Steps both ways could leave the range in one order and not in another.
    const Term step = value - own;
    const auto& [low, high] = step.range();
    if (Linear::of(value).coefficient(own) != 1) return {Change::How::Set, value};
    if (!own.range().isBounded() || (low && *low >= 0)) return {Change::How::Up, step};
    return high && *high <= 0 ? std::pair(Change::How::Down, step) : std::pair(Change::How::Set, value);
  }

  void read(Term term, const std::set<uint32_t>& except = {}) {
    for (const Term leaf : leaves(term, Role::State)) {
      if (!except.contains(leaf.index())) reads.insert(leaf.index());
    }
  }

  void change(uint32_t slot, const Change& how) {
    if (const auto [entry, isNew] = changes.try_emplace(slot, how); entry->second != how) entry->second = {};
  }

  const Model& model_;
};

/// The weakest condition under which `demand` holds at each send, and then `after` does.
Term weakestBefore(std::span<const Statement> statements, Term after, const Model& model,
                   absl::FunctionRef<Term(const Statement&)> demand) {
  for (size_t at = statements.size(); at-- > 0;) {
    const Statement& each = statements[at];
    TermMap<Term> earlier;
    for (size_t p = 0; p < each.places.size() && !after.isConstant(); ++p) {
      for (size_t i = 0; i < each.values.size(); ++i) {
        const Term slot = model.slots[each.places[p] + i].term;
        earlier[slot] = each.places.size() == 1
                            ? each.values[i]
                            : ite(equal(each.value.term, static_cast<int64_t>(p)), each.values[i], slot);
      }
    }
    for (size_t i = 0; each.kind == Statement::Kind::Let && i < each.locals.size(); ++i)
      earlier[each.locals[i]] = each.values[i];
    after = substitute(after, earlier);
    const Term inBody = weakestBefore(each.body, after, model, demand);
    after = each.kind != Statement::Kind::If
                ? inBody
                : ite(each.value.term, inBody, weakestBefore(each.otherwise, after, model, demand));
    if (each.kind == Statement::Kind::Send) after = demand(each) && after;
  }
  return after;
}

}  // namespace

std::optional<std::string> orderDependence(std::span<const std::vector<Statement>> turns, const Model& model) {
  std::set<uint32_t> reads;
  std::map<uint32_t, Change> changes;
  const auto nameOf = [&](uint32_t slot) {
    const auto holds = [&](const Variable& variable) { return slot - variable.firstSlot < variable.size(); };
    const auto variable = std::find_if(model.variables.begin(), model.variables.end(), holds);
    return variable == model.variables.end() ? "the raised events" : "'" + variable->name + "'";
  };
  for (const std::vector<Statement>& turn : turns) {
    const Footprint own(turn, model);
    for (const uint32_t slot : own.reads) {
      if (changes.contains(slot)) return nameOf(slot);
    }
    for (const auto& [slot, change] : own.changes) {
      const auto [earlier, isNew] = changes.try_emplace(slot, change);
      if (reads.contains(slot) || (!isNew && (earlier->second != change || change.how == Change::How::Other)))
        return nameOf(slot);
    }
    reads.insert(own.reads.begin(), own.reads.end());
  }
  return std::nullopt;
}

const Statement* findSend(std::span<const Statement> statements, const Model& model, ChannelTest isWanted) {
  for (const Statement& each : statements) {
    if (each.kind == Statement::Kind::Send && isWanted(model.channelOf(each.index))) return &each;
    if (const Statement* found = findSend(each.body, model, isWanted)) return found;
    if (const Statement* found = findSend(each.otherwise, model, isWanted)) return found;
  }
  return nullptr;
}

Term holdsAtSends(std::span<const Statement> statements, const Model& model, ChannelTest isWanted,
                  absl::FunctionRef<Term(const Statement&)> demand) {
  const Term yes = model.terms->boolean(true);
  const Term holds = weakestBefore(statements, yes, model, [&](const Statement& send) {
    return isWanted(model.channelOf(send.index)) ? demand(send) : yes;
  });
  const std::vector<Term> inputs = leaves(holds, Role::Input);
  const auto isRead = [&](const FreeChoice& choice) {
    return std::count(inputs.begin(), inputs.end(), choice.term) > 0;
  };
  if (holds.mentions(Role::Scratch) || std::any_of(model.freeChoices.begin(), model.freeChoices.end(), isRead)) {
    fail(findSend(statements, model, isWanted)->place,
         "whether this send can go ahead depends on a choice within its step",
         "send in a step of its own, or make an 'any' an argument of the event; a receive from a duplicating "
         "channel is such a choice too");
  }
  return holds;
}

}  // namespace fsmcheck::model
