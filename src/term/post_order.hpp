// The loop behind every pass over terms. It keeps its own stack, so depth is no danger.
#pragma once

#include <utility>

#include <absl/container/inlined_vector.h>

#include "base/budget.hpp"
#include "term/term.hpp"

namespace fsmcheck {

/// Calls `leave` on each subterm after its operands, except where `enter` says not to go in.
template <class Enter, class Leave>
void postOrder(Term root, Enter enter, Leave leave) {
  absl::InlinedVector<std::pair<Term, size_t>, 16> stack;
  if (enter(root)) stack.emplace_back(root, 0);
  while (!stack.empty()) {
    const Term term = stack.back().first;
    if (const size_t next = stack.back().second++; next == term.operands().size()) {
      Budget::tick();
      stack.pop_back();
      leave(term);
    } else if (enter(term[next])) {
      stack.emplace_back(term[next], 0);
    }
  }
}

}  // namespace fsmcheck
