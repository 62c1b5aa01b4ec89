#include "tools/equiv/operand.hpp"

#include <algorithm>

#include "system/enabledness.hpp"
#include "tools/equiv/arguments.hpp"

namespace fsmcheck::equiv {
namespace {

Operand::Share shareOf(const System& product, std::vector<Part> parts, Term fits) {
  Terms& store = *product.terms;
  std::vector<Term> required, listening;
  for (const Part& part : parts) (part.listens ? listening : required).push_back(hasMove(product, part));
  const Term can = fits && (required.empty() ? store.any(listening) : store.all(required));
  return {std::move(parts), can, required.empty() ? can : fits};
}

/// Whether the part's moves, whatever their guards, lead round in no circle.
bool alwaysEnds(const System& system, const Part& part) {
  const auto changesState = [&](const Move& move) {
    // A rendezvous moves the receiver too, perhaps back to where it was.
    return move.source != kNone && move.target != kNone && system.effects[move.effect].transfers.empty();
  };
  if (!std::all_of(part.moves.begin(), part.moves.end(), changesState)) return false;
  if (part.moves.empty()) return true;
  std::vector<uint32_t> entries(system.variables[part.control].term.range().high.value().small() + 1);
  for (const Move& move : part.moves) ++entries[move.target];
  std::vector<uint32_t> ordered;
  for (uint32_t state = 0; state < entries.size(); ++state) {
    if (entries[state] == 0) ordered.push_back(state);
  }
  for (size_t i = 0; i < ordered.size(); ++i) {
    for (const Move& move : part.movesFrom(ordered[i])) {
      if (--entries[move.target] == 0) ordered.push_back(move.target);
    }
  }
  return ordered.size() == entries.size();
}

class Copier {
 public:
  Copier(const Alphabet& alphabet, size_t side, System& product, Lockstep& lockstep)
      : alphabet_(alphabet),
        side_(side),
        own_(alphabet.specs[side]->system),
        product_(product),
        lockstep_(lockstep),
        store_(*product.terms),
        firstVariable_(product.variables.size()),
        firstInput_(product.inputCount),
        firstEffect_(product.effects.size()) {}

  Operand run() {
    for (const Alphabet::Event& event : alphabet_.events) {
      const Alphabet::Reading& reading = event.readings[side_];
      for (size_t i = 0; i < reading.arguments.size(); ++i) {
        done_[own_.actions[reading.action].arguments[i]] = reading.arguments[i];
      }
    }
    product_.inputCount += own_.inputCount;
    for (const Variable& each : own_.variables)
      product_.variables.push_back({each.name, copy(each.term), each.initial});
    if (const Term start = copy(own_.start); !start.isNull())
      product_.start = product_.start.isNull() ? start : product_.start && start;
    for (const Effect& effect : own_.effects) product_.effects.push_back(copy(effect));
    lockstep_.addSide(side_, {firstVariable_, firstInput_, firstEffect_});

    const Term yes = store_.boolean(true);
    Operand operand{.unsettled = copy(own_.unsettled),
                    .accepting = copy(alphabet_.accepting[side_]),
                    .isStable = yes,
                    .settlesWithin = own_.settlesWithin};
    for (const Alphabet::Event& event : alphabet_.events) {
      const Alphabet::Reading& reading = event.readings[side_];
      operand.events.push_back(shareOf(
          product_, reading.action == kNone ? std::vector<Part>() : copy(own_.actions[reading.action]), reading.fits));
    }
    for (const Action& action : own_.actions) {
      if (alphabet_.eventOfAction[side_][&action - own_.actions.data()] != kNone) continue;
      std::vector<Operand::Share>& shares = action.internal ? operand.internal : operand.silent;
      shares.push_back(shareOf(product_, copy(action), yes));
      for (const Term argument : action.arguments) shares.back().arguments.push_back(copy(argument));
      // A machine has one silent action, but may have several hidden events, which can lead round together.
      const bool ends = action.event == kNone && own_.unsettled.isFalse() && action.parts.size() == 1 &&
                        alwaysEnds(own_, action.parts[0]);
      if (ends) operand.isStable = operand.isStable && !shares.back().can;
    }
    return operand;
  }

 private:
  Term copy(Term term) {
    if (term.isNull()) return term;
    const auto replace = [&](Term inner) {
      if (inner.op() != Op::Leaf) return Term();
      const uint32_t index = inner.index() + (inner.is(Role::State) ? firstVariable_ : firstInput_);
      return store_.leaf(inner.role(), index, inner.sort(), inner.range());
    };
    return rewrite(term, store_, replace, done_);
  }

  Effect copy(const Effect& own) {
    Effect effect;
    for (const Term choice : own.choices) effect.choices.push_back(copy(choice));
    for (const Assignment& each : own.assignments) {
      effect.assignments.push_back({firstVariable_ + each.variable, copy(each.value), copy(each.when)});
    }
    for (const Hazard& each : own.hazards) effect.hazards.push_back({copy(each.when), each.place, each.message});
    for (const Mark& mark : own.outputs) {
      const uint32_t output = alphabet_.outputOf[side_][mark.index];
      if (output != kNone) effect.outputs.push_back({outputIndex(output, side_), copy(mark.when)});
    }
    return effect;
  }

  std::vector<Part> copy(const Action& action) {
    std::vector<Part> parts;
    for (const Part& own : action.parts) {
      Part& part =
          parts.emplace_back(Part{kNone, own.control == kNone ? kNone : firstVariable_ + own.control, own.listens});
      for (const Move& move : own.moves) {
        const uint32_t tag = lockstep_.tag(side_, &action - own_.actions.data(), parts.size() - 1, part.moves.size());
        part.moves.push_back({move.source, move.target, copy(move.guard), firstEffect_ + move.effect, tag});
      }
    }
    return parts;
  }

  const Alphabet& alphabet_;
  const size_t side_;
  const System& own_;
  System& product_;
  Lockstep& lockstep_;
  Terms& store_;
  const uint32_t firstVariable_;
  const uint32_t firstInput_;
  const uint32_t firstEffect_;
  TermMap<Term> done_;
};

/// Each value of an event's arguments that a table needs a row for, with the guard of that row.
std::vector<std::pair<std::vector<Number>, Term>> columnsOf(const Alphabet::Event& event, size_t side) {
  constexpr uint64_t kMostColumns = 256;
  const Alphabet::Reading& reading = event.readings[side];
  if (reading.arguments.empty()) return {{{}, reading.fits}};
  const std::optional<Arguments> all = everyCombination(event, kMostColumns);
  if (!all) throw Undecided("an argument has too many values for a table");
  std::vector<std::pair<std::vector<Number>, Term>> columns;
  for (const std::vector<Number>& values : *all) {
    Term guard = reading.fits;
    for (size_t i = 0; i < values.size(); ++i) guard = guard && equal(event.parameters[i].term, values[i]);
    columns.emplace_back(values, guard);
  }
  return columns;
}

}  // namespace

Operand copyOperand(const Alphabet& alphabet, size_t side, System& product, Lockstep& lockstep) {
  return Copier(alphabet, side, product, lockstep).run();
}

Operand tabulateOperand(const Alphabet& alphabet, size_t side, System& product, const Budget& budget) {
  constexpr uint64_t kMostSteps = 200'000;
  if (!alphabet.isFullyKnown(side)) throw Undecided("a set of states would hide a free choice");
  Terms& store = *product.terms;
  search::Effort effort{&budget, kMostSteps};
  Labels labels(alphabet);
  Side subsets(alphabet, side, Side::Sets::Closed, labels, effort);
  std::vector<std::vector<std::pair<std::vector<Number>, Term>>> columns;
  for (const Alphabet::Event& event : alphabet.events) columns.push_back(columnsOf(event, side));

  const auto control = static_cast<uint32_t>(product.variables.size());
  const auto firstEffect = static_cast<uint32_t>(product.effects.size());
  std::vector<Part> parts(alphabet.events.size(), Part{kNone, control});
  const uint32_t start = subsets.starts().front();
  std::vector<Term> accepting = {store.boolean(false)};
  const auto faultless = [&](std::span<const Side::Move> moves) {
    if (subsets.fault) throw Undecided("a step faults");
    return moves;
  };
  for (uint32_t set = Side::kEmpty + 1; set < subsets.size(); ++set) {
    accepting.push_back(store.boolean(subsets.accepts(set)));
    const std::span<const Side::Move> listed = faultless(subsets.moves(set));
    if (!listed.empty() && listed.back().label.letter == kNone) throw Undecided("a silent step gives an output");
    for (uint32_t event = 0; event < parts.size(); ++event) {
      for (const auto& [values, guard] : columns[event]) {
        for (const Side::Move& move : faultless(subsets.moves(set, labels.letters.add({event, values})))) {
          parts[event].moves.push_back({set, move.target, guard, firstEffect + move.label.outputs});
        }
      }
    }
  }
  if (!subsets.graph().isComplete()) throw Undecided("the sets of states are not all known");

  const Term state = store.leaf(Role::State, control, Sort::Int, {Number(0), Number(subsets.size() - 1)});
  product.variables.push_back({"states", state, {Number(start)}});
  for (uint32_t i = 0; i < labels.outputs.size(); ++i) {
    Effect& effect = product.effects.emplace_back();
    for (const uint32_t output : labels.outputs[i])
      effect.outputs.push_back({outputIndex(output, side), store.boolean(true)});
  }
  Operand operand{
      .unsettled = store.boolean(false), .accepting = select(state, accepting), .isStable = store.boolean(true)};
  for (Part& part : parts) operand.events.push_back(shareOf(product, {std::move(part)}, store.boolean(true)));
  return operand;
}

}  // namespace fsmcheck::equiv
