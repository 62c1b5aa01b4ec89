#include "search/trace/graph.hpp"

#include <algorithm>

namespace fsmcheck::search {
namespace {

View withAtoms(View view, const std::vector<Term>& atoms, const std::vector<Term>& more) {
  view.observed = atoms;
  view.observed.insert(view.observed.end(), more.begin(), more.end());
  return view;
}

}  // namespace

Graph::Graph(const System& system, const std::vector<Term>& nodeAtoms, const std::vector<Term>& edgeAtoms, View view)
    : StateGraph(system, withAtoms(std::move(view), nodeAtoms, edgeAtoms),
                 [this](Expander& step, uint32_t source, uint32_t target) {
                   return source == kNone || target == kNone ? 0 : labelOf(step, source);
                 }),
      labels_(edgeAtoms.size() / 64 + 1),
      sourceLabel_(edgeAtoms.size() / 64 + 1) {
  Compiler& compiler = space().compiler();
  for (const Term atom : nodeAtoms) nodeAtoms_.push_back(compiler.condition(atom));
  for (const Term atom : edgeAtoms) {
    (atom.mentionsStep() ? stepAtoms_ : sourceAtoms_).emplace_back(edgeAtoms_.size(), compiler.condition(atom));
    edgeAtoms_.push_back(compiler.condition(atom));
  }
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
  return labelOf(label_.data());
}

}  // namespace fsmcheck::search
