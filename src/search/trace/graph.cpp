#include "search/trace/graph.hpp"

#include <algorithm>

namespace fsmcheck::search {
namespace {

View viewOf(const Goal& goal, std::vector<Term> atoms, const std::vector<Term>& more, bool slice) {
  atoms.insert(atoms.end(), more.begin(), more.end());
  return {std::move(atoms), goal.latches, slice};
}

}  // namespace

Graph::Graph(const System& system, const Goal& goal, const std::vector<Term>& nodeAtoms,
             const std::vector<Term>& edgeAtoms, bool slice, Effort& effort)
    : StateGraph(system, viewOf(goal, nodeAtoms, edgeAtoms, slice),
                 [this](Expander& step, uint32_t source, uint32_t target) {
                   return source == kNone || target == kNone ? 0 : labelOf(step, source);
                 }),
      labels_(edgeAtoms.size() / 64 + 1),
      sourceLabel_(edgeAtoms.size() / 64 + 1) {
  Compiler& compiler = space().compiler();
  for (const Term atom : nodeAtoms) nodeAtoms_.push_back(compiler.condition(atom));
  for (uint32_t i = 0; i < edgeAtoms.size(); ++i)
    (edgeAtoms[i].mentionsStep() ? stepAtoms_ : sourceAtoms_).emplace_back(i, compiler.condition(edgeAtoms[i]));
  addStarts(effort);
}

uint32_t Graph::labelOf(Expander& step, uint32_t source) {
  const auto mark = [&](const Atoms& atoms, std::vector<Word>& label) {
    for (const auto& [index, condition] : atoms) label[index / 64] |= Word{step.holds(condition)} << index % 64;
  };
  if (std::exchange(source_, source) != source) {
    std::fill(sourceLabel_.begin(), sourceLabel_.end(), 0);
    mark(sourceAtoms_, sourceLabel_);
  }
  label_ = sourceLabel_;
  mark(stepAtoms_, label_);
  return labels_.add(label_.data()).first;
}

}  // namespace fsmcheck::search
