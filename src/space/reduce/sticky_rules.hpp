// Sticky rules (Kurshan, Levin, Minea, Peled and Yenigun): a state's steps may be put off only in favour of rules that
// are not sticky. Every rule that the query can see is, and so is some rule of every endless run, so that no step is
// put off for ever. That is settled before the search, so it holds in any order of searching and on any number of
// threads.
#pragma once

#include <span>
#include <vector>

#include "space/reduce/accesses.hpp"

namespace fsmcheck::search {

/// By rule. `visible` are state terms. Of the rules of a cycle, that of the highest cost is made sticky.
std::vector<bool> stickyRules(const Space& space, std::span<const Access> accesses, std::span<const Term> visible,
                              std::span<const int> costs);

}  // namespace fsmcheck::search
