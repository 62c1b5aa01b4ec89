#include "import/xstate/passage.hpp"

#include <algorithm>

namespace fsmcheck::xstate {

Passage::Passage(const StateNode& root, const Move& move)
    : source_(move.source),
      hasTargets_(!move.targets.empty()),
      kept_(hasTargets_ ? domainOf(*move.source, move.targets, move.scope) : move.source) {
  if (hasTargets_) entered_ = enteredWithin(root, kept_, move.targets);
}

bool Passage::mayExit(const StateNode* state) const {
  return hasTargets_ && (!kept_ || kept_->towards(state)) && mayBeActiveTogether(state, source_);
}

bool Passage::mayBeActiveAfter(const StateNode* state) const {
  return (mayBeActiveTogether(state, source_) && !mayExit(state)) ||
         std::find(entered_.begin(), entered_.end(), state) != entered_.end();
}

Move startOf(const StateNode& root) {
  return {.source = &root, .targets = {&root}, .scope = syntax::Scope::External, .place = root.place};
}

}  // namespace fsmcheck::xstate
