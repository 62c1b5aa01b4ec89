#include "search/trace/places.hpp"

#include <algorithm>
#include <bit>

namespace fsmcheck::search {

Places::Places(Graph& graph, Automaton& automaton, const RuleFilter* filter, bool isFair, bool watchesFaults)
    : graph_(graph),
      automaton_(automaton),
      compressor_(graph.space().words),
      filter_(filter),
      watchesFaults_(watchesFaults),
      takesBySignals_(graph.space().signalWords == graph.space().words + 1) {
  Word next = 1;
  const auto newMark = [&] { return std::exchange(next, next << 1); };
  for (const Promise& promise : automaton.goal().promises)
    required_ |= promiseMarks_.emplace_back(promise.fulfils.isNull() ? 0 : newMark());
  const std::vector<FairnessCondition>& fairness = automaton.goal().fairness;
  for (size_t i = 0; isFair && i < fairness.size() && next != 0; ++i) {
    items_.push_back({graph.edgeAtom(Automaton::takenAtom(i)), graph.edgeAtom(Automaton::enabledAtom(i)), newMark(),
                      fairness[i].strong});
    required_ |= fairness[i].strong ? 0 : items_.back().mark;
    for (const Role role : {Role::State, Role::After, Role::Input, Role::Latch})
      takesBySignals_ &= !fairness[i].taken.mentions(role);
  }
}

uint32_t Places::spareBitsFor(const TraceGoal& goal) {
  constexpr size_t kMostPromises = 20;
  return std::bit_width((Word{1} << std::min(goal.promises.size(), kMostPromises)) / Place::kSetsPerKey);
}

std::vector<Word> Places::stateOf(Word key) const {
  std::vector<Word> tree(compressor_.treeWords());
  compressor_.unpack(key, tree.data());
  graph_.space().spare.write(tree.data(), 0);
  tree.resize(graph_.space().words);
  return tree;
}

Places::Lister::Lister(Places& places, const Budget& budget)
    : places_(places),
      space_(places.graph_.space()),
      expander_(space_),
      effort_{.budget = &budget, .doubles = false},
      tree_(places.compressor_.treeWords()),
      scratch_(tree_.size()),
      label_(places.graph_.labelWords() + 1),
      labels_(label_.size()),
      taken_(places.items_.empty() ? 0 : space_.rules.size()) {
  expander_.filter = places.filter_;
}

Word Places::Lister::keyOf(const Word* state, uint32_t set, const Word* like) {
  if (space_.spare.mask != 0) [[unlikely]] {
    std::copy_n(state, space_.words, scratch_.begin());
    space_.spare.write(scratch_.data(), set / Place::kSetsPerKey);
    state = scratch_.data();
  }
  return space_.words == 1 ? state[0] : places_.compressor_.keyOf(state, like, scratch_.data(), *effort_.budget);
}

void Places::Lister::starts(std::vector<PlaceArc>& arcs) {
  std::unique_lock lock(places_.asking_);
  const uint32_t first = places_.automaton_.first();
  lock.unlock();
  expander_.starts(effort_, [&](const Word* start) {
    if (start) arcs.push_back({{keyOf(start, first, nullptr), first}});
  });
}

const Places::Lister::Questions& Places::Lister::questionsOf(uint32_t set) {
  if (set >= questions_.size()) questions_.resize(set + 1);
  Questions& questions = questions_[set];
  if (questions.isKnown) return questions;
  questions.isKnown = true;
  const std::lock_guard lock(places_.asking_);
  const Automaton& automaton = places_.automaton_;
  for (const uint32_t atom : automaton.stopAtomsOf(set)) questions.stopsIf.push_back(places_.graph_.nodeAtom(atom));
  for (const uint32_t atom : automaton.edgeAtomsOf(set))
    (automaton.edgeAtoms()[atom].mentionsStep() ? questions.ofStep : questions.ofState).push_back(atom);
  return questions;
}

void Places::Lister::ask(std::span<const uint32_t> atoms) {
  for (const uint32_t atom : atoms)
    Field{atom / 64, atom % 64, 1}.write(label_.data(), expander_.holds(places_.graph_.edgeAtom(atom)) ? 1 : 0);
}

std::span<const Places::Lister::Way> Places::Lister::ways() {
  const auto [index, isNew] = labels_.add(label_.data());
  if (!isNew) return ways_[index];
  std::vector<Way>& ways = ways_.emplace_back();
  const auto set = static_cast<uint32_t>(label_.back());
  const std::lock_guard lock(places_.asking_);
  Automaton& automaton = places_.automaton_;
  for (const auto [owed, delayed] : automaton.options(places_.graph_, set, places_.graph_.labelOf(label_.data()))) {
    if (owed / Place::kSetsPerKey > space_.spare.mask) throw Undecided("the formula is too large for search");
    Word marks = 0;
    for (const Word mark : places_.promiseMarks_) marks |= mark;
    for (const uint32_t promise : automaton[delayed]) marks &= ~places_.promiseMarks_[promise];
    ways.push_back({owed, automaton.mayRecur(owed), marks});
  }
  return ways;
}

Word Places::Lister::takenMarks(const Word* after) {
  auto& [signals, marks] = taken_[expander_.visibleRule()];
  if (places_.takesBySignals_ && signals != 0 && signals == after[space_.words]) return marks;
  signals = places_.takesBySignals_ ? after[space_.words] : 0;
  marks = 0;
  for (const Item& item : places_.items_) marks |= expander_.holds(item.taken) ? item.mark : 0;
  return marks;
}

Places::Lister::Found Places::Lister::list(const Place& place, std::vector<PlaceArc>& arcs) {
  places_.compressor_.unpack(place.key, tree_.data());
  expander_.load(tree_.data());
  const Questions& questions = questionsOf(place.set);
  if (std::all_of(questions.stopsIf.begin(), questions.stopsIf.end(),
                  [&](Entry test) { return expander_.holds(test); }))
    return {true};
  for (Word& word : label_) word = 0;
  label_.back() = place.set;
  ask(questions.ofState);
  std::span<const Way> open;
  if (questions.ofStep.empty() && (open = ways()).empty()) return {};

  Found found;
  Word excused = 0;
  const bool marksItems = place.mayRecur && !places_.items_.empty();
  for (const Item& item : std::span(places_.items_).first(marksItems ? places_.items_.size() : 0)) {
    if (expander_.holds(item.enabled) == item.strong) (item.strong ? found.offered : excused) |= item.mark;
  }
  const auto take = [&](const Word* /*state*/, const Word* after) __attribute__((always_inline)) {
    if (!after) [[unlikely]] {
      found.isWitness |= places_.watchesFaults_;
      return;
    }
    if (!questions.ofStep.empty()) {
      ask(questions.ofStep);
      open = ways();
    }
    const Word served = marksItems ? excused | takenMarks(after) : 0;
    for (const Way& way : open) {
      // Made in place, since copying a struct that was just written field by field stalls the processor.
      PlaceArc& arc = arcs.emplace_back();
      arc.target.key = keyOf(after, way.set, tree_.data());
      arc.target.set = way.set;
      arc.target.mayRecur = way.mayRecur;
      arc.marks = way.marks | served;
    }
  };
  space_.words == 1 ? expander_.expandAll<1>(tree_.data(), 1, 0, effort_, take)
                    : expander_.expandAll<0>(tree_.data(), 1, 0, effort_, take);
  return found;
}

}  // namespace fsmcheck::search
