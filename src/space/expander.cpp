#include "space/expander.hpp"

namespace fsmcheck::search {

Expander::Expander(const Space& space)
    : space_(space), source_(space.words), matches_(kMatchesAtOnce + space.visible.mostMatches() + 1) {
  first_ = frames_.emplace_back(Frame{std::vector<Word>(space.frameWords())}).memory.data();
}

void Expander::starts(Effort& effort, Sink sink) {
  effort_ = &effort;
  plainRule_ = nullptr;
  starting_ = true;
  Word* const after = first_ + space_.spanWords;
  start_.assign(space_.spanWords, 0);
  for (size_t i = 0; i < space_.latches.size(); ++i)
    space_.latches[i].write(start_.data(), space_.view.latches[i].initial);
  std::copy(start_.begin(), start_.end(), after);
  Choice free;
  for (const Domain& domain : space_.start) {
    if (domain.samples.size() == 1 && domain.exact && domain.admits == kTrue) {
      space_.programs.run(domain.samples[0], first_);
    } else {
      free.push_back(&domain);
    }
  }
  chooseValues(first_, free, [&] {
    std::copy_n(after, space_.spanWords, start_.begin());
    settle(0, sink);
    std::copy(start_.begin(), start_.end(), after);
  });
}

void Expander::fire(size_t depth, const Rule& rule, Sink sink) {
  if (depth == 0) starting_ = false;
  plainRule_ = nullptr;
  Frame& frame = frames_[depth];
  frame.rule = &rule;
  frame.shares.clear();
  rule.compound == kNone ? apply(depth, {&frame.rule, 1}, sink) : chooseArguments(depth, sink);
}

void Expander::expandWith(const Word* state, uint32_t action, std::span<const Number> arguments, Effort& effort,
                          Sink sink) {
  load(state);
  for (size_t i = 0; i < arguments.size(); ++i)
    space_.fieldOf(space_.system.actions[action].arguments[i])
        .write(first_, space_.programs.numbers.encode(arguments[i]));
  effort_ = &effort;
  starting_ = false;
  plainRule_ = nullptr;
  frames_[0].rule = &space_.rules[space_.compoundRules.at(action)];
  frames_[0].shares.clear();
  pickShares(0, sink);
}

void Expander::chooseArguments(size_t depth, Sink sink) {
  Word* const memory = frames_[depth].memory.data();
  const Action& action = space_.system.actions[frames_[depth].rule->action];
  const Compound& compound = space_.compounds[frames_[depth].rule->compound];
  Choice domains;
  for (size_t i = 0; i < action.arguments.size(); ++i) domains.push_back(&compound.domains[i]);
  for (size_t i = 0; i < compound.uses.size(); ++i) {
    const Part& part = action.parts[i];
    auto uses = compound.uses[i].find(kNone);
    if (uses == compound.uses[i].end() && part.control != kNone)
      uses = compound.uses[i].find(static_cast<uint32_t>(space_.variables[part.control].read(memory)));
    if (uses == compound.uses[i].end()) {
      if (part.listens) continue;
      return;
    }
    for (const auto [argument, domain] : uses->second)
      domains[argument] = std::max(domains[argument], &compound.domains[domain]);
  }
  chooseValues(memory, domains, [&] { pickShares(depth, sink); });
}

void Expander::pickShares(size_t depth, Sink sink) {
  Frame& frame = frames_[depth];
  const Compound& compound = space_.compounds[frame.rule->compound];
  const size_t index = frame.shares.size();
  if (index == compound.parts.size()) {
    const auto moves = [](const Rule* share) { return share != nullptr; };
    if (std::any_of(frame.shares.begin(), frame.shares.end(), moves)) apply(depth, frame.shares, sink);
    return;
  }
  const Part& part = space_.system.actions[frame.rule->action].parts[index];
  bool hasMove = false;
  frame.shares.push_back(nullptr);
  compound.parts[index].forEach(space_.programs, frame.memory.data(), [&](uint32_t rule) {
    if (std::exchange(hasMove, true)) effort_->spend(1);
    frame.shares[index] = &space_.rules[rule];
    const auto choices = space_.choices.find(part.moves[space_.moves[space_.rules[rule].firstMove]].effect);
    if (choices == space_.choices.end()) return pickShares(depth, sink);
    Choice domains;
    for (const Domain& domain : choices->second) domains.push_back(&domain);
    chooseValues(frame.memory.data(), domains, [&] { pickShares(depth, sink); });
  });
  if (!hasMove && part.listens) pickShares(depth, sink);
  frame.shares.pop_back();
}

void Expander::chooseValues(Word* memory, std::span<const Domain* const> domains, absl::FunctionRef<void()> then) {
  if (domains.empty()) return then();
  const Domain& domain = *domains[0];
  if (domain.matters != kTrue && !space_.programs.run(domain.matters, memory)) {
    domain.field.write(memory, space_.programs.numbers.encode(defaultValue(domain.leaf)));
    return chooseValues(memory, domains.subspan(1), then);
  }
  sampled |= !domain.exact;
  const auto goOn = [&] {
    if (domain.admits == kTrue || space_.programs.run(domain.admits, memory))
      chooseValues(memory, domains.subspan(1), then);
  };
  uint64_t first = 0;
  uint64_t end = domain.count + domain.samples.size();
  if (pick && end > 1) {
    sampled = true;
    first = pick(end);
    end = first + 1;
  }
  for (uint64_t i = first; i < end; ++i) {
    effort_->spend(1);
    if (i < domain.count) {
      const Number value = domain.leaf.range().low.value_or(0) + static_cast<int64_t>(i);
      domain.field.write(memory, space_.programs.numbers.encode(value));
    }
    if (i < domain.count || space_.programs.run(domain.samples[i - domain.count], memory)) goOn();
  }
}

void Expander::apply(size_t depth, std::span<const Rule* const> rules, Sink sink) {
  Word* const before = frames_[depth].memory.data();
  Word* const after = before + space_.spanWords;
  effort_->spend((rules.size() + space_.spanWords) / kWordsPerStep);
  std::copy_n(before, space_.spanWords, after);
  for (const Rule* rule : rules) {
    if (!rule) continue;
    for (const Patch& patch : rule->patches) patch.apply(before);
    if (space_.programs.run(rule->effect, before)) continue;
    depth_ = depth;
    return sink(nullptr);
  }
  settle(depth, sink);
}

void Expander::settle(size_t depth, Sink sink) {
  depth_ = depth;
  const Word* const reached = frames_[depth].memory.data() + space_.spanWords;
  if (space_.unsettled != kFalse) {
    if (frames_.size() == depth + 1) frames_.push_back({std::vector<Word>(space_.frameWords())});
    Word* const next = frames_[depth + 1].memory.data();
    std::copy_n(reached, space_.signalWords, next);
    if (space_.programs.run(space_.unsettled, next)) {
      bool repeats = false;
      for (size_t earlier = 1; earlier <= depth; ++earlier)
        repeats |= std::equal(next, next + space_.words, frames_[earlier].memory.data());
      if (repeats || depth == System::kMaxSettling) return sink(nullptr);
      effort_->spend(1);
      return space_.internal.forEach(space_.programs, next,
                                     [&](uint32_t rule) { fire(depth + 1, space_.rules[rule], sink); });
    }
  }
  Word* const after = first_ + space_.spanWords;
  if (depth > 0) std::copy_n(reached, space_.signalWords, after);
  if (!starting_) space_.programs.run(space_.updateLatches, first_);
  sink(after);
}

bool Expander::follow(const Word* state, const Budget& budget, Path& path,
                      absl::FunctionRef<bool(const Word*)> isWanted) {
  Effort effort{&budget};
  bool found = false;
  const auto take = [&](const Word* after) {
    if (found || !isWanted(after)) return;
    found = true;
    record(path);
  };
  state ? expand(state, effort, take) : starts(effort, take);
  effort_ = nullptr;
  return found;
}

void Expander::record(Path& path) const {
  if (plainRule_) return path.firings.push_back(firingOf(frames_[0], *plainRule_));
  if (starting_) path.start = space_.unpack(start_.data());
  for (size_t depth = starting_ ? 1 : 0; depth <= depth_; ++depth)
    path.firings.push_back(firingOf(frames_[depth], *frames_[depth].rule));
}

Firing Expander::firingOf(const Frame& frame, const Rule& rule) const {
  const Action& action = space_.system.actions[rule.action];
  Firing firing{rule.action};
  const auto read = [&](Term leaf) {
    return space_.programs.numbers.decode(space_.fieldOf(leaf).read(frame.memory.data()));
  };
  if (rule.compound == kNone) {
    for (const auto& [input, value] : space_.inputs[rule.inputs]) {
      const auto valueOf = [&](Term leaf) { return leaf.is(Role::Input) ? defaultValue(leaf) : read(leaf); };
      firing.inputs.emplace_back(input.index(), evaluate(value, valueOf));
    }
    const auto first = space_.moves.begin() + rule.firstMove;
    firing.moves.assign(first, first + std::ssize(action.parts));
    return firing;
  }
  const auto note = [&](const std::vector<Term>& inputs) {
    for (const Term input : inputs) firing.inputs.emplace_back(input.index(), read(input));
  };
  note(action.arguments);
  for (size_t i = 0; i < action.parts.size(); ++i) {
    firing.moves.push_back(frame.shares[i] ? space_.moves[frame.shares[i]->firstMove] : kNone);
    if (frame.shares[i]) note(space_.system.effects[action.parts[i].moves[firing.moves[i]].effect].choices);
  }
  return firing;
}

}  // namespace fsmcheck::search
