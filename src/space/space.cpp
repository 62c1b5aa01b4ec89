#include "space/space.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace fsmcheck::search {

size_t countMoves(const System& system) {
  size_t moves = 0;
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) moves += part.moves.size();
  }
  return moves;
}

Space::Space(const System& system, View wanted) : system(system), view(std::move(wanted)) {
  if (system.timing) throw Undecided("a spec with clocks has endlessly many states");
  std::vector<Term> observed = view.observed;
  for (const Latch& latch : view.latches) observed.push_back(latch.next);
  kept = view.slice ? relevantVariables(system, observed) : std::vector(system.variables.size(), true);

  uint64_t width = view.latches.size() + view.spareBits;
  for (size_t i = 0; i < kept.size(); ++i) width += kept[i] ? Packer::widthOf(system.variables[i].term) : 0;
  Packer packer = view.isLong ? Packer(width) : Packer();
  for (size_t i = 0; i < kept.size(); ++i)
    variables.push_back(kept[i] ? packer.add(system.variables[i].term) : Field());
  for (size_t i = 0; i < view.latches.size(); ++i) latches.push_back(packer.addFlag());
  spare = packer.add(view.spareBits, 0);
  words = packer.seal();
  bits = packer.bitsIn(0);
  for (const Role role : {Role::Event, Role::Output, Role::Moves, Role::Takes}) {
    for (const Term signal : leaves(observed, role)) signals[{role, signal.index()}] = packer.addFlag();
  }
  signalWords = packer.seal();
  for (const Action& action : system.actions) {
    for (const uint32_t variable : contestedVariables(system, action)) {
      if (!claims.contains(variable)) claims[variable] = packer.addFlag();
    }
  }
  spanWords = packer.seal();
  for (const Term input : leaves(observed, Role::Input)) observedInputs_.insert(input);

  // Many states then share what a condition reads.
  constexpr uint64_t kMostRecalledBits = 48;
  compiler_.emplace(
      programs, [this](Term leaf) { return fieldOf(leaf); }, 2 * spanWords + system.inputCount,
      view.isLong ? std::min(kMostRecalledBits, width / 2) : 0);
  compileRules(*this);
  unsettled = compiler_->condition(system.unsettled);
  std::vector<Write> writes;
  const Term always = system.terms->boolean(true);
  for (size_t i = 0; i < latches.size(); ++i) writes.push_back({after(latches[i]), view.latches[i].next, always});
  updateLatches = compiler_->writes(!always, writes, kTrue);
}

State Space::unpack(const Word* state) const {
  State values;
  values.reserve(kept.size());
  for (uint32_t i = 0; i < kept.size(); ++i)
    values.push_back(kept[i] ? programs.numbers.decode(variables[i].read(state)) : someInitial(system.variables[i]));
  return values;
}

Field Space::fieldOf(Term leaf) const {
  switch (leaf.role()) {
    case Role::State: return variables[leaf.index()];
    case Role::After: return after(variables[leaf.index()]);
    case Role::Latch: return latches[leaf.index()];
    case Role::Input: return Field::whole(2 * spanWords + leaf.index());
    default: return after(signals.at({leaf.role(), leaf.index()}));
  }
}

}  // namespace fsmcheck::search
