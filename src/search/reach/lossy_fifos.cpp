#include "search/reach/lossy_fifos.hpp"

#include <algorithm>
#include <deque>
#include <optional>

#include "search/outcomes.hpp"
#include "search/reach/queue_summaries.hpp"
#include "search/reach/watches.hpp"
#include "space/expander.hpp"
#include "space/store/state_index.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

using namespace search;

struct LossyFifo {
  uint32_t size = 0;  // The first of its variables. Room for each message follows.
  uint32_t end = 0;
  uint32_t width = 0;          // Of a message, in variables.
  std::vector<bool> receives;  // By action.
  bool duplicates = false;
};

/// Nothing unless the result of a step tells what it has received, left in place and sent.
std::optional<LossyFifo> surveyed(const System& system, const Collection& channel) {
  const int64_t capacity = system.variables[channel.first].term.range().high.value().small();
  LossyFifo fifo{channel.first, channel.first + channel.count, static_cast<uint32_t>((channel.count - 1) / capacity)};
  bool mayEcho = false;
  for (const Action& action : system.actions) {
    bool sends = false;
    bool receives = false;
    for (const Part& part : action.parts) {
      for (const Move& move : part.moves) {
        for (const Transfer& each : system.effects[move.effect].transfers) {
          if (!channel.carries(each.message)) continue;
          (each.isSend ? sends : receives) = true;
          fifo.duplicates |= !each.isSend && !each.isVoid.isFalse();
        }
      }
    }
    if (receives && action.internal) return std::nullopt;
    fifo.receives.push_back(receives);
    mayEcho |= sends && (receives || action.internal);
  }
  return fifo.duplicates && mayEcho ? std::nullopt : std::optional(std::move(fifo));
}

/// Those that nothing reads but their own sends and receives.
std::vector<LossyFifo> lossyFifosOf(const System& system, const Goal& goal) {
  std::vector<LossyFifo> fifos;
  for (const Collection& channel : system.collections) {
    if (channel.kind != Collection::Kind::Fifo || channel.whenFull != Collection::Full::Loses) continue;
    const auto isOwn = [&](Term leaf) { return leaf.index() - channel.first < channel.count; };
    if (channel.isMeasured || std::ranges::any_of(leaves(termsOf(goal), Role::State), isOwn)) continue;
    if (std::optional<LossyFifo> fifo = surveyed(system, channel)) fifos.push_back(std::move(*fifo));
  }
  return fifos;
}

class SummarySearch {
 public:
  SummarySearch(const System& system, const Goal& goal, Effort effort)
      : goal_(goal),
        effort_(effort),
        fifos_(lossyFifosOf(system, goal)),
        watches_(system, {&std::get<ReachGoal>(goal.what), 1}, {.latches = goal.latches}),
        space_(watches_.space),
        expander_(space_),
        states_(space_.words),
        frame_(space_.frameWords()),
        summaries_(effort_),
        before_(fifos_.size()) {
    for (const LossyFifo& fifo : fifos_) messages_.emplace_back(fifo.width + 1);
  }

  Outcome run(Headway& headway) {
    expander_.starts(effort_, [&](const Word* start) {
      if (start) arrive(start, kNone, 0);
    });
    for (; !waiting_.empty() && !expander_.sampled; waiting_.pop_front()) {
      expand(waiting_.front());
      headway.states = states_.size();
    }
    if (expander_.sampled) throw Undecided(kSampled);
    return {.proved = true,
            .method = "search of " + plural(states_.size(), "state") + " with summaries of the lossy channels"};
  }

 private:
  [[noreturn]] static void giveUp() { throw Undecided("summaries of the lossy channels do not rule it out"); }

  void expand(uint32_t index) {
    isWaiting_[index] = false;
    std::copy_n(&held_[index * fifos_.size()], fifos_.size(), before_.begin());
    const std::vector<Word> state(states_[index], states_[index] + space_.words);
    follow(state, kNone, 0);
    for (uint32_t i = 0; i < fifos_.size(); ++i) {
      std::vector<Word> offering = state;
      for (const uint32_t message : summaries_.messages(before_[i])) {
        for (uint32_t j = 0; j <= fifos_[i].width; ++j)
          space_.variables[fifos_[i].size + j].write(offering.data(), static_cast<int64_t>(messages_[i][message][j]));
        follow(offering, i, message);
      }
    }
  }

  /// The steps that receive that message from that fifo, or with kNone those that receive from none.
  void follow(const std::vector<Word>& state, uint32_t from, uint32_t message) {
    expander_.expand(state.data(), effort_, [&](const Word* after) {
      effort_.spend(1 + space_.words / kWordsPerStep);
      if (after ? !watches_.inSteps.empty() && expander_.holds(watches_.inSteps[0].second) : goal_.faults) giveUp();
      if (after && (from == kNone || fifos_[from].receives[expander_.action()])) arrive(after, from, message);
    });
  }

  void arrive(const Word* reached, uint32_t from, uint32_t message) {
    std::copy_n(reached, space_.words, frame_.begin());
    for (const LossyFifo& fifo : fifos_) {
      for (uint32_t variable = fifo.size; variable < fifo.end; ++variable)
        space_.variables[variable].write(frame_.data(), space_.variables[variable].offset);
    }
    const auto [index, isNew] = states_.add(frame_.data());
    if (isNew) {
      watches_.inStates.forEach(space_.programs, frame_.data(), [](uint32_t) { giveUp(); });
      held_.resize(held_.size() + fifos_.size(), QueueSummaries::kEmpty);
      isWaiting_.push_back(false);
    }
    bool hasGrown = isNew;
    for (uint32_t i = 0; i < fifos_.size(); ++i) {
      uint32_t& held = held_[index * fifos_.size() + i];
      const uint32_t wider = summaries_.joined(held, summaryAfter(reached, i, i == from, message));
      hasGrown |= std::exchange(held, wider) != wider;
    }
    if (!hasGrown || isWaiting_[index]) return;
    isWaiting_[index] = true;
    waiting_.push_back(index);
  }

  uint32_t summaryAfter(const Word* reached, uint32_t i, bool hasReceived, uint32_t message) {
    const LossyFifo& fifo = fifos_[i];
    const int64_t size = space_.variables[fifo.size].read(reached);
    if (hasReceived && fifo.duplicates) return summaries_.afterReceiving(before_[i], message, size > 0);
    uint32_t summary = hasReceived ? summaries_.afterReceiving(before_[i], message, false) : before_[i];
    for (int64_t position = 0; position < size; ++position) {
      absl::InlinedVector<Word, 8> alone = {1};
      for (uint32_t j = 1; j <= fifo.width; ++j)
        alone.push_back(space_.variables[fifo.size + position * fifo.width + j].read(reached));
      summary = summaries_.afterSending(summary, messages_[i].add(alone.data()).first);
    }
    return summary;
  }

  const Goal& goal_;
  Effort effort_;
  const std::vector<LossyFifo> fifos_;
  Watches watches_;
  const Space& space_;
  Expander expander_;
  StateIndex states_;
  std::vector<Word> frame_;
  std::vector<StateIndex> messages_;  // By fifo. Each is the first variables of a fifo that holds it alone.
  QueueSummaries summaries_;
  std::vector<uint32_t> held_;    // The summaries, by state and then by fifo.
  std::vector<uint32_t> before_;  // Those of the state in hand.
  std::deque<uint32_t> waiting_;
  std::vector<bool> isWaiting_;
};

class LossyFifoSearch : public SearchEngine {
 public:
  explicit LossyFifoSearch(const System& system) : system_(system) {}

  bool suits(const Goal& goal) const override {
    return std::holds_alternative<ReachGoal>(goal.what) && !lossyFifosOf(system_, goal).empty();
  }

  Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) override {
    return SummarySearch(system_, goal, {&budget, steps}).run(headway);
  }

 private:
  const System& system_;
};

}  // namespace

std::unique_ptr<SearchEngine> makeLossyFifoSearch(const System& system) {
  return std::make_unique<LossyFifoSearch>(system);
}

}  // namespace fsmcheck
