// An automaton's locations, and what its goal reads in them.
#include <algorithm>

#include "base/assert.hpp"
#include "zones/automaton.hpp"

namespace fsmcheck::zones {

Automaton::Automaton(const Skeleton& skeleton, const ClockMaxima& maxima, Watch watch, search::Effort& effort)
    : skeleton_(skeleton), maxima_(maxima), watch_(std::move(watch)), effort_(effort) {
  const Timing& timing = *skeleton.timed.timing;
  clockOfVariable_.resize(skeleton.system.variables.size());
  for (const Clock& clock : timing.clocks) clockOfVariable_[clock.variable] = ++clockCount_;
  ++clockCount_;
  placeOf_.resize(clockCount_ + 1);
  everywhere_.resize(clockCount_ + 1);
  for (const auto& [variable, each] : maxima.everywhere) everywhere_[clockOfVariable_[variable]] = each;
  everywhere_[spareClock()] = watch_.spare.value_or(Maxima());

  std::vector<Term> all;
  const auto readerOf = [&](std::vector<Term> terms, bool isWanted) {
    for (Term& term : terms) {
      term = skeleton.observed(term);
      addGoalMaxima(term, true, !isWanted);
      all.push_back(term);
    }
    return Reader(std::move(terms), watch_.latches != nullptr);
  };
  // Only a search that keeps the latches looks for where a term holds, and no further.
  for (const std::vector<Term>& group : watch_.ofStates)
    stateReaders_.push_back(readerOf(group, watch_.latches && watch_.ofStates.size() == 1));
  stepReader_ = readerOf(watch_.ofSteps, watch_.latches != nullptr);
  for (const Term part : subterms(all)) {
    if (part.op() != Op::Enabled) continue;
    enabledAtoms_.push_back(part);
    enabledReaders_.emplace_back(std::vector{part[0]}, true);
  }
  compile();
  graph_->addStarts(effort_);
  for (uint32_t start = 0; start < starts(); ++start) {
    if (Zone zone = Zone::zero(shape(start).clocks.size()); wait(start, zone)) return;
  }
  throw Undecided("the invariants are false at every start, so the spec has no run");
}

void Automaton::addGoalMaxima(Term term, bool isWanted, bool isFollowed) {
  if (term.op() == Op::Not) return addGoalMaxima(term[0], !isWanted, isFollowed);
  if (term.op() == Op::And || term.op() == Op::Or) {
    for (const Term operand : term.operands()) {
      if (operand.mentionsClock()) addGoalMaxima(operand, isWanted, isFollowed);
    }
    return;
  }
  for (const Term atom : clockAtoms({&term, 1})) {
    const ClockLimit limit = limitOf(atom).value();
    const uint32_t clock = clockOf(limit.clock);
    const bool isBoth = atom != term || (isFollowed && clock != spareClock());
    if (isWanted || isBoth) raise(everywhere_[clock], maximaOf(limit));
    if (!isWanted || isBoth) raise(everywhere_[clock], maximaOf(!limit));
  }
}

void Automaton::compile() {
  const System& system = skeleton_.system;
  const Timing& timing = *skeleton_.timed.timing;
  Terms& store = *system.terms;
  const Stopwatch stopwatch = watch_.stopwatch.value_or(Stopwatch{store.boolean(false), store.boolean(true)});
  const Term restart = skeleton_.observed(stopwatch.restart);

  search::View view{.observed = {timing.urgent, restart, stopwatch.matters}, .slice = !watch_.keepsEveryVariable};
  if (watch_.latches) view.latches = *watch_.latches;
  for (Latch& latch : view.latches) latch.next = skeleton_.observed(latch.next);
  const auto observe = [&](std::span<const Term> terms) {
    std::copy_if(terms.begin(), terms.end(), std::back_inserter(view.observed), [](Term t) { return !t.isConstant(); });
  };
  std::vector<Reader*> readers = {&*stepReader_};
  for (Reader& reader : stateReaders_) readers.push_back(&reader);
  for (Reader& reader : enabledReaders_) readers.push_back(&reader);
  for (const Reader* reader : readers) observe(reader->parts());
  for (const Clock& clock : timing.clocks) observe({&clock.matters, 1});
  for (const ClockInvariant& each : timing.invariants) observe(std::array{each.when, each.limit.bound});
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    const std::vector<Part>& parts = system.actions[action].parts;
    for (size_t part = 0; part < parts.size(); ++part) {
      for (uint32_t move = 0; move < parts[part].moves.size(); ++move)
        observe(skeleton_.piece(action, part, move).terms());
    }
  }

  graph_.emplace(system, std::move(view), [this](search::Expander& step, uint32_t source, uint32_t target) {
    return source == kNone ? 0 : label(step, source, target);
  });
  search::Space& space = graph_->space();
  search::Compiler& compiler = space.compiler();
  for (Reader* reader : readers) reader->compile(space);
  urgent_ = compiler.condition(timing.urgent);
  restart_ = compiler.condition(restart);
  matters_ = {search::kTrue};
  for (const Clock& clock : timing.clocks) matters_.push_back(compiler.condition(clock.matters));
  matters_.push_back(compiler.condition(stopwatch.matters));
  for (const ClockInvariant& each : timing.invariants) demands_.push_back({compiler.condition(each.when), &each.limit});
  transferOfRule_.resize(space.rules.size());
  frame_ = graph_->expander().load(std::vector<search::Word>(space.words).data());
}

Number Automaton::valueInFrame(Term term) {
  if (term.isConstant()) return term.value();
  const search::Space& space = graph_->space();
  const auto read = [&](Term leaf) { return space.programs.numbers.decode(space.fieldOf(leaf).read(frame_)); };
  return term.op() == Op::Leaf ? read(term) : evaluate(term, read);
}

const Shape* Automaton::makeShape(uint32_t location) {
  search::Expander& expander = graph_->expander();
  expander.load(graph_->state(location));
  gathered_ = everywhere_;
  for (const auto& [variable, byValue] : maxima_.controls) {
    for (const auto& [clock, each] : byValue[graph_->space().variables[variable].read(frame_)])
      raise(gathered_[clockOfVariable_[clock]], each);
  }
  draft_.clocks = {0};
  draft_.maxima = {{0, 0}};
  for (uint32_t clock = 1; clock <= clockCount_; ++clock) {
    const int64_t most = std::max(gathered_[clock].lower, gathered_[clock].upper);
    const bool isKept = clock == spareClock() && watch_.spare;
    if (!isKept && (most < 0 || !expander.holds(matters_[clock]))) continue;
    draft_.clocks.push_back(clock);
    draft_.maxima.push_back(watch_.bisimilar && clock != spareClock() ? Maxima{most, most} : gathered_[clock]);
  }
  draft_.invariant.clear();
  for (const auto& [when, limit] : demands_) {
    if (!expander.holds(when)) continue;
    // A clock that is not there has only bounds below 0, and those fail on clock 0 as well.
    const auto place = std::find(draft_.clocks.begin(), draft_.clocks.end(), clockOf(limit->clock));
    const Number bound = valueInFrame(limit->bound);
    FSMCHECK_ASSERT(place != draft_.clocks.end() || bound < 0);
    draft_.invariant.push_back(limitAt((place - draft_.clocks.begin()) % draft_.clocks.size(), *limit, bound));
  }
  draft_.isUrgent = expander.holds(urgent_);
  return shapeOf_[location] = &*shapes_.insert(draft_).first;
}

void Automaton::focus(const Shape& shape) {
  if (focused_ == &shape) return;
  focused_ = &shape;
  std::fill(placeOf_.begin(), placeOf_.end(), 0);
  for (uint32_t place = 0; place < shape.clocks.size(); ++place) placeOf_[shape.clocks[place]] = place;
}

Federation Automaton::allowed(uint32_t location) {
  Zone zone = Zone::everything(shape(location).clocks.size());
  return zone.restrict(shape(location).invariant) ? Federation{std::move(zone)} : Federation();
}

bool Automaton::wait(uint32_t location, Zone& zone) {
  // An invariant has only upper bounds, so what breaks it on arrival does after any wait too.
  const Shape& here = shape(location);
  if (!here.isUrgent) zone.delay();
  return zone.restrict(here.invariant);
}

void Automaton::unwait(uint32_t location, Zone& zone) {
  if (!shape(location).isUrgent) zone.undelay();
}

const Residual* Automaton::residual(uint32_t location, size_t group) {
  graph_->expander().load(graph_->state(location));
  return stateReaders_[group].read(residuals_, graph_->expander(), [&](Term term) { return valueInFrame(term); });
}

uint32_t Automaton::placeOf(uint32_t location, Term clock) {
  focus(shape(location));
  FSMCHECK_ASSERT(placeOf_[clockOf(clock)] != 0);
  return placeOf_[clockOf(clock)];
}

void Automaton::divide(uint32_t location, Zone zone, const Residual& residual, Parts take) {
  if (residual.atom.isNull()) return take(std::move(zone), residual);
  if (residual.atom.op() != Op::Enabled) {
    for (const bool value : {true, false}) {
      const ClockLimit side = limitOf(value ? residual.atom : !residual.atom).value();
      const Limit limit = limitAt(placeOf(location, side.clock), side, side.bound.value());
      if (Zone part = zone; part.restrict({&limit, 1}))
        divide(location, std::move(part), *residuals_.given(residual, value), take);
    }
    return;
  }
  Federation enabled = {zone};
  for (const Zone& off : disabled(location, residual.atom)) {
    subtract(enabled, off);
    if (Zone part = zone; part.intersect(off))
      divide(location, std::move(part), *residuals_.given(residual, false), take);
  }
  for (Zone& part : enabled) divide(location, std::move(part), *residuals_.given(residual, true), take);
}

Federation Automaton::where(uint32_t location, const Zone& zone, const Residual& residual) {
  Federation found;
  if (residual.isFalse()) return found;
  divide(location, zone, residual, [&](Zone part, const Residual& rest) {
    FSMCHECK_ASSERT(rest.terms[0].isConstant());
    if (!rest.isFalse()) add(found, std::move(part));
  });
  return found;
}

Federation Automaton::whereLeft(uint32_t location, Zone zone, const Residual& residual, const Residual& rest) {
  Federation found;
  divide(location, std::move(zone), residual, [&](Zone part, const Residual& left) {
    if (&left == &rest) add(found, std::move(part));
  });
  return found;
}

const Federation& Automaton::disabled(uint32_t location, Term enabled) {
  if (const auto known = disabled_.find(std::pair(location, enabled)); known != disabled_.end()) return known->second;
  const size_t index = std::find(enabledAtoms_.begin(), enabledAtoms_.end(), enabled) - enabledAtoms_.begin();
  Federation rest = allowed(location);
  bool isEverEnabled = false;
  std::vector<Edge> edges;
  listEdges(location, edges);
  for (auto edge = edges.begin(); edge != edges.end() && !rest.empty(); ++edge) {
    const Residual& wanted = *labels_[edge->label].enables[index];
    if (wanted.isFalse()) continue;
    const size_t size = edge->target == kNone ? 1 : shape(edge->target).clocks.size();
    const std::optional<Zone> leaving = before(*edge, Zone::everything(size));
    if (!leaving) continue;
    for (Zone& part : where(location, *leaving, wanted)) {
      unwait(location, part);
      subtract(rest, part);
      isEverEnabled = true;
    }
  }
  needsBisimulation |= isEverEnabled && !rest.empty();
  return disabled_[std::pair(location, enabled)] = std::move(rest);
}

}  // namespace fsmcheck::zones
