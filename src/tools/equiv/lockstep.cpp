#include "tools/equiv/lockstep.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "system/enabledness.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck::equiv {
namespace {

/// Two parts become one with a move for each pair of theirs.
constexpr size_t kMostMergedMoves = 1 << 12;

/// Names a side's choices by what they stand for. Several of one kind are told apart by their order.
class ChoiceNames {
 public:
  ChoiceNames(const Alphabet& alphabet, const LoadedSpec& spec) : system_(spec.system) {
    absl::flat_hash_map<std::string, uint32_t> counts;
    for (const model::FreeChoice& choice : spec.model.freeChoices) {
      std::string name = (choice.inGuard ? "guard " : "value ") + identityOf(alphabet, choice);
      if (choice.term.is(Role::State)) name += fmt::format(" {}", counts[name]++);
      untranslated_[choice.term] = std::move(name);
    }
  }

  std::string ofStart(const Variable& variable) const {
    const auto found = untranslated_.find(variable.term);
    return found == untranslated_.end() ? "any " + variable.name : found->second;
  }

  std::string of(Term choice, const Effect& effect) const {
    if (const auto found = untranslated_.find(choice); found != untranslated_.end()) return found->second;
    for (const Assignment& assignment : effect.assignments) {
      const Variable& variable = system_.variables[assignment.variable];
      const std::vector<Term> read = leaves(assignment.value, Role::Input);
      if (std::count(read.begin(), read.end(), choice) == 0) continue;
      // An untranslated guard is a variable, which is chosen while a step settles.
      const auto found = untranslated_.find(variable.term);
      return found != untranslated_.end() && found->second.starts_with("guard") ? found->second
                                                                                : "any " + variable.name;
    }
    return "any";
  }

 private:
  const System& system_;
  TermMap<std::string> untranslated_;
};

bool haveOneType(Term a, Term b) { return a.sort() == b.sort() && a.range() == b.range(); }

}  // namespace

const std::string& identityOf(const Alphabet& alphabet, const model::FreeChoice& choice) {
  // A converted machine keeps only the text.
  const auto isConverted = [](const LoadedSpec* spec) {
    const std::vector<model::FreeChoice>& all = spec->model.freeChoices;
    return !all.empty() && std::all_of(all.begin(), all.end(), [](const auto& each) { return each.identity.empty(); });
  };
  return choice.identity.empty() || isConverted(alphabet.specs[0]) || isConverted(alphabet.specs[1]) ? choice.text
                                                                                                     : choice.identity;
}

std::vector<const model::FreeChoice*> codeOnlyIn(const Alphabet& alphabet, size_t side) {
  absl::flat_hash_set<std::string_view> seen;
  for (const model::FreeChoice& choice : alphabet.specs[1 - side]->model.freeChoices)
    seen.insert(identityOf(alphabet, choice));
  std::vector<const model::FreeChoice*> own;
  for (const model::FreeChoice& choice : alphabet.specs[side]->model.freeChoices) {
    if (seen.insert(identityOf(alphabet, choice)).second) own.push_back(&choice);
  }
  return own;
}

void Lockstep::addSide(size_t side, Offsets offsets) {
  offsets_[side] = offsets;
  const std::vector<Effect>& effects = alphabet_.specs[side]->system.effects;
  const ChoiceNames names(alphabet_, *alphabet_.specs[side]);
  for (uint32_t i = 0; i < effects.size(); ++i) {
    absl::flat_hash_map<std::string, uint32_t> counts;
    for (size_t k = 0; k < effects[i].choices.size(); ++k) {
      const std::string name = names.of(effects[i].choices[k], effects[i]);
      choices_[offsets.effect + i].emplace_back(fmt::format("{} {}", name, counts[name]++),
                                                product_.effects[offsets.effect + i].choices[k]);
    }
  }
}

uint32_t Lockstep::tag(size_t side, uint32_t action, uint32_t part, uint32_t move) {
  if (!isTraced()) return kNone;
  origins_.push_back({{side, action, part, move}});
  return origins_.size() - 1;
}

std::vector<std::string> Lockstep::namesIn(const Part& part) const {
  std::vector<std::string> names;
  for (const Move& move : part.moves) {
    const auto found = choices_.find(move.effect);
    if (found == choices_.end()) continue;
    for (const auto& choice : found->second) names.push_back(choice.first);
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<Part> Lockstep::join(std::vector<Part> first, std::vector<Part> second) {
  std::vector<std::vector<std::string>> offered;
  offered.reserve(second.size());
  for (const Part& part : second) offered.push_back(namesIn(part));
  for (Part& part : first) {
    const std::vector<std::string> wanted = namesIn(part);
    size_t best = 0, mostShared = 0;
    for (size_t i = 0; i < second.size() && !wanted.empty(); ++i) {
      const size_t shared = std::count_if(wanted.begin(), wanted.end(), [&](const std::string& name) {
        return std::binary_search(offered[i].begin(), offered[i].end(), name);
      });
      if (shared <= mostShared || part.moves.size() * second[i].moves.size() > kMostMergedMoves) continue;
      best = i;
      mostShared = shared;
    }
    if (mostShared == 0) continue;
    part = merge(part, second[best]);
    second.erase(second.begin() + static_cast<ptrdiff_t>(best));
    offered.erase(offered.begin() + static_cast<ptrdiff_t>(best));
  }
  std::move(second.begin(), second.end(), std::back_inserter(first));
  return first;
}

Part Lockstep::merge(const Part& first, const Part& second) {
  const auto nothing = static_cast<uint32_t>(product_.effects.size());
  product_.effects.emplace_back();
  const auto movesOf = [&](const Part& part) {
    std::vector<Move> moves = part.moves;
    if (part.listens) moves.push_back({.guard = !hasMove(product_, part), .effect = nothing});
    return moves;
  };
  Part merged{kNone, first.control, first.listens && second.listens};
  const std::vector<Move> others = movesOf(second);
  for (const Move& own : movesOf(first)) {
    for (const Move& other : others) {
      if (own.effect != nothing || other.effect != nothing) merged.moves.push_back(merge(own, second, other));
    }
  }
  return merged;
}

Move Lockstep::merge(const Move& first, const Part& secondPart, const Move& second) {
  Terms& store = *product_.terms;
  Effect effect = product_.effects[first.effect];
  const Effect& other = product_.effects[second.effect];
  TermMap<Term> borrowed;
  if (const auto own = choices_.find(first.effect), others = choices_.find(second.effect);
      own != choices_.end() && others != choices_.end()) {
    for (const auto& [name, choice] : others->second) {
      for (const auto& [ownName, twin] : own->second) {
        if (name == ownName && haveOneType(choice, twin)) borrowed[choice] = twin;
      }
    }
  }
  const auto shared = [&](Term term) { return substitute(term, borrowed); };
  for (const Term choice : other.choices) {
    if (!borrowed.contains(choice)) effect.choices.push_back(choice);
  }
  for (const Assignment& each : other.assignments) {
    effect.assignments.push_back({each.variable, shared(each.value), shared(each.when)});
  }
  for (const Hazard& each : other.hazards) effect.hazards.push_back({shared(each.when), each.place, each.message});
  for (const Mark& each : other.outputs) effect.outputs.push_back({each.index, shared(each.when)});
  if (second.target != kNone) {
    effect.assignments.push_back({secondPart.control, store.integer(second.target), store.boolean(true)});
  }

  Move move{first.source, first.target, first.guard && second.guard, static_cast<uint32_t>(product_.effects.size())};
  product_.effects.push_back(std::move(effect));
  if (second.source != kNone) {
    move.guard = move.guard && equal(product_.variables[secondPart.control].term, Number(second.source));
  }
  if (!isTraced()) return move;
  absl::InlinedVector<Origin, 2> origins;
  if (first.transition != kNone) origins.push_back(origins_[first.transition][0]);
  if (second.transition != kNone) {
    origins.emplace_back(origins_[second.transition][0]).borrowed.assign(borrowed.begin(), borrowed.end());
  }
  move.transition = origins_.size();
  origins_.push_back(std::move(origins));
  return move;
}

std::vector<Assignment> Lockstep::shareStart() {
  if (!offsets_[0] || !offsets_[1]) return {};
  absl::flat_hash_map<std::string, Term> free;
  for (size_t side = 0; side < 2; ++side) {
    const ChoiceNames names(alphabet_, *alphabet_.specs[side]);
    const System& system = alphabet_.specs[side]->system;
    const std::vector<Term> bound = system.start.isNull() ? std::vector<Term>() : leaves(system.start, Role::State);
    for (const Variable& own : system.variables) {
      if (!own.initial.empty() || std::count(bound.begin(), bound.end(), own.term) > 0) continue;
      Variable& copy = product_.variables[offsets_[side].value().variable + own.term.index()];
      if (side == 0) {
        free[names.ofStart(own)] = copy.term;
      } else if (const auto twin = free.extract(names.ofStart(own)); twin && haveOneType(copy.term, twin.mapped())) {
        copy.initial = {defaultValue(copy.term)};
        sharedStart_.push_back({copy.term.index(), twin.mapped(), product_.terms->boolean(true)});
      }
    }
  }
  return sharedStart_;
}

/// With no moves if the side takes no part.
Firing Lockstep::ownFiring(size_t side, const Firing& firing) const {
  const System& own = alphabet_.specs[side]->system;
  const uint32_t firstInput = offsets_[side].value().input;
  const Action& action = product_.actions[firing.action];
  Firing found;
  for (size_t part = 0; part < firing.moves.size(); ++part) {
    const uint32_t tag = firing.moves[part] == kNone ? kNone : action.parts[part].moves[firing.moves[part]].transition;
    if (tag == kNone) continue;
    for (const Origin& origin : origins_[tag]) {
      if (origin.side != side) continue;
      found.action = origin.action;
      found.moves.resize(own.actions[origin.action].parts.size(), kNone);
      found.moves[origin.part] = origin.move;
      for (const auto& [choice, twin] : origin.borrowed) {
        found.inputs.emplace_back(choice.index() - firstInput, firing.valueOf(twin));
      }
    }
  }
  if (found.moves.empty()) return found;
  if (const uint32_t event = alphabet_.eventOfAction[side][found.action]; event != kNone) {
    std::vector<Number> common;
    common.reserve(action.arguments.size());
    for (const Term argument : action.arguments) common.push_back(firing.valueOf(argument));
    const std::vector<Number> values = alphabet_.argumentsFor(side, event, common).value();
    for (size_t i = 0; i < values.size(); ++i) {
      found.inputs.emplace_back(own.actions[found.action].arguments[i].index(), values[i]);
    }
  }
  for (const auto& [input, value] : firing.inputs) {
    if (input >= firstInput && input - firstInput < own.inputCount)
      found.inputs.emplace_back(input - firstInput, value);
  }
  return found;
}

std::optional<std::array<Execution, 2>> Lockstep::runsOf(const Execution& execution) const {
  if (!isTraced() || !offsets_[0] || !offsets_[1] || execution.faults()) return std::nullopt;
  State start = execution.unsettledStart;
  for (const Assignment& copy : sharedStart_) start[copy.variable] = start[copy.value.index()];
  std::vector<Firing> firings = execution.settling;
  for (const Step& step : execution.steps) firings.insert(firings.end(), step.firings.begin(), step.firings.end());

  std::array<Execution, 2> runs;
  for (size_t side = 0; side < 2; ++side) {
    const System& own = alphabet_.specs[side]->system;
    const auto first = start.begin() + offsets_[side].value().variable;
    Path path{{first, first + std::ssize(own.variables)}};
    for (const Firing& firing : firings) {
      if (Firing found = ownFiring(side, firing); !found.moves.empty()) path.firings.push_back(std::move(found));
    }
    std::optional<Execution> run = execute(own, path);
    if (!run || run->faults()) return std::nullopt;
    runs[side] = std::move(*run);
  }
  return runs;
}

}  // namespace fsmcheck::equiv
