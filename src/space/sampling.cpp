#include "space/sampling.hpp"

#include <bit>
#include <random>

#include "base/tuning.hpp"

namespace fsmcheck::search {

void sampleStates(Expander& expander, const Word* from, uint64_t steps, const Budget& budget,
                  absl::FunctionRef<void(const Word*, const Word*)> visit) {
  const size_t words = expander.space().words;
  Effort effort{.budget = &budget, .doubles = false};
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<Word> choices;
  uint64_t listed = 0;
  const auto offer = [&](const Word* state) {
    ++listed;
    if (state) choices.insert(choices.end(), state, state + words);
  };
  const auto pick = [&](const std::vector<Word>& states) {
    return &states[random() % (states.size() / words) * words];
  };

  from ? offer(from) : expander.starts(effort, offer);
  const std::vector<Word> starts = std::exchange(choices, {});
  std::vector<Word> state(words);
  std::vector<Word> before(words);
  listed = 0;
  for (uint64_t step = 0; step < steps && listed < steps * tuning::kSampledBranching && !starts.empty(); ++step) {
    // Short walks see the many ways to begin, and long ones what only comes late.
    const bool beginsAgain = choices.empty() || std::has_single_bit(step) || random() % (steps / 4 + 1) == 0;
    state.swap(before);
    std::copy_n(pick(beginsAgain ? starts : choices), words, state.begin());
    visit(state.data(), beginsAgain ? nullptr : before.data());
    choices.clear();
    expander.expand(state.data(), effort, offer);
    effort.spend(1);
  }
}

}  // namespace fsmcheck::search
