#include "bdd/diagrams.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "base/assert.hpp"
#include "base/tuning.hpp"

namespace fsmcheck::bdds {
namespace {

using Kind = Problem::Bit::Kind;

bool isConstant(const bdd& set) { return isEmpty(set) || set.id() == bddtrue.id(); }

int topOf(const bdd& set) { return isConstant(set) ? bdd_varnum() : bdd_var(set); }

/// Whether the bits that are in `all` but not in `written` stay as they are.
bdd frame(const std::vector<Literal>& all, const std::vector<Literal>& written) {
  bdd same = bddtrue;
  for (auto bit = all.rbegin(); bit != all.rend(); ++bit) {
    if (!std::binary_search(written.begin(), written.end(), *bit))
      same &= bdd_biimp(bdd_ithvar(*bit), bdd_ithvar(*bit + 1));
  }
  return same;
}

/// Makes `other` a part of `group`, unless their relation would be large.
bool absorbs(Group& group, const Group& other) {
  if (group.top != other.top) return false;
  std::vector<Literal> written;
  std::set_union(group.written.begin(), group.written.end(), other.written.begin(), other.written.end(),
                 std::back_inserter(written));
  const bdd relation =
      (group.relation & frame(written, group.written)) | (other.relation & frame(written, other.written));
  if (bdd_nodecount(relation) > tuning::kMostGroupNodes) return false;
  group.relation = relation;
  group.written = std::move(written);
  group.ends |= other.ends;
  group.firings.push_back(other.firings.front());
  return true;
}

void prepareImages(Group& group) {
  group.current = group.next = bddtrue;
  group.toCurrent = bdd_newpair();
  group.toNext = bdd_newpair();
  for (auto bit = group.written.rbegin(); bit != group.written.rend(); ++bit) {
    group.current &= bdd_ithvar(*bit);
    group.next &= bdd_ithvar(*bit + 1);
    bdd_setpair(group.toCurrent, *bit + 1, *bit);
    bdd_setpair(group.toNext, *bit, *bit + 1);
  }
}

}  // namespace

Diagrams::Diagrams(const Problem& problem) : problem_(problem), values_(problem.gates.size()) {
  bdd_init(tuning::kFirstBddNodes, tuning::kFirstBddNodes / tuning::kBddNodesPerCacheEntry);
  bdd_error_hook([](int) { std::_Exit(1); });
  bdd_gbc_hook(nullptr);
  bdd_setcacheratio(tuning::kBddNodesPerCacheEntry);
  bdd_setminfreenodes(tuning::kLeastFreeBddPercent);
  bdd_setmaxincrease(tuning::kMostNewBddNodes);
  bdd_setvarnum(static_cast<int>(problem.bits.size()) + 1);
  values_[1] = bddtrue;
  for (int bit = 0; bit < std::ssize(problem.bits); ++bit) values_[problem.bits[bit].literal] = bdd_ithvar(bit);
  start = all(problem.start);
  formGroups();
}

void Diagrams::formGroups() {
  const bdd unknowns = variables(Kind::Unknown);
  std::vector<Group> singles;
  for (uint32_t index = 0; index < problem_.firings.size(); ++index) {
    const Problem::Firing& firing = problem_.firings[index];
    const bdd guard = all(firing.guard);
    Group single{0,
                 {index},
                 firing.written,
                 bdd_relprod(guard, all(firing.effect), unknowns),
                 bdd_relprod(guard, valueOf(firing.ends), unknowns)};
    if (isEmpty(single.relation) && isEmpty(single.ends)) continue;
    single.top = std::min(topOf(single.relation), firing.written.empty() ? bdd_varnum() : firing.written.front());
    if (single.top < std::ssize(problem_.bits)) single.top = static_cast<int>(problem_.bits[single.top].first);
    singles.push_back(std::move(single));
  }
  std::stable_sort(singles.begin(), singles.end(), [](const Group& a, const Group& b) {
    return std::tie(a.top, a.written) < std::tie(b.top, b.written);
  });
  for (Group& single : singles) {
    if (groups.empty() || !absorbs(groups.back(), single)) groups.push_back(std::move(single));
  }
  for (Group& group : groups) prepareImages(group);
}

bdd Diagrams::valueOf(Literal literal) {
  for (std::vector<Literal> pending = {std::abs(literal)}; !pending.empty();) {
    const Literal gate = pending.back();
    const size_t waiting = pending.size();
    for (const Literal input : problem_.gates[gate].inputs) {
      if (!values_[gate] && !values_[std::abs(input)]) pending.push_back(std::abs(input));
    }
    if (pending.size() > waiting) continue;
    if (!values_[gate]) values_[gate] = evaluate(problem_.gates[gate]);
    pending.pop_back();
  }
  const bdd& value = values_[std::abs(literal)].value();
  return literal > 0 ? value : !value;
}

bdd Diagrams::evaluate(const Gate& gate) {
  FSMCHECK_ASSERT(gate.kind != Gate::Kind::Free);
  if (gate.kind == Gate::Kind::All) return all(gate.inputs);
  const bdd a = valueOf(gate.inputs[0]), b = valueOf(gate.inputs[1]), c = valueOf(gate.inputs[2]);
  return gate.kind == Gate::Kind::Choice ? bdd_ite(a, b, c) : bdd_ite(a, b | c, b & c);
}

bdd Diagrams::all(std::span<const Literal> literals) {
  std::vector<bdd> conjuncts;
  for (const Literal literal : literals) conjuncts.push_back(valueOf(literal));
  // From the leaves up, no conjunct has to be carried through those before it.
  std::sort(conjuncts.begin(), conjuncts.end(), [](const bdd& a, const bdd& b) { return topOf(a) > topOf(b); });
  bdd conjunction = bddtrue;
  for (const bdd& conjunct : conjuncts) conjunction &= conjunct;
  return conjunction;
}

bdd Diagrams::where(const bdd& set, Literal literal, int depth) {
  if (isEmpty(set)) return set;
  const Gate& gate = problem_.gates[std::abs(literal)];
  if (depth == 0 || gate.kind != Gate::Kind::All || std::ssize(gate.inputs) <= tuning::kFewConjuncts)
    return set & valueOf(literal);
  if (literal < 0) return set - where(set, -literal, depth);
  bdd rest = set;
  for (const Literal input : gate.inputs) rest = where(rest, input, depth - 1);
  return rest;
}

std::optional<Arrow> Diagrams::endingFrom(const bdd& set) {
  for (const Group& group : groups) {
    const bdd sources = set & group.ends;
    if (isEmpty(sources)) continue;
    for (const uint32_t index : group.firings) {
      const Problem::Firing& firing = problem_.firings[index];
      const bdd ways = sources & (all(firing.guard) & valueOf(firing.ends));
      if (!isEmpty(ways)) return Arrow{index, memberOf(ways)};
    }
  }
  return {};
}

Arrow Diagrams::arrowInto(const std::string& bits, const bdd& set) {
  const bdd state = stateOf(bits, {});
  const auto leadsThere = [&](const Group& group) { return !isEmpty(group.before(state) & set); };
  const auto group = std::find_if(groups.begin(), groups.end(), leadsThere);
  FSMCHECK_ASSERT(group != groups.end());
  const bdd sources = group->before(state) & set;
  for (const uint32_t index : group->firings) {
    const Problem::Firing& firing = problem_.firings[index];
    bdd ways = sources & all(firing.guard);
    if (!isEmpty(ways)) ways = ways & stateOf(bits, firing.written) & all(firing.effect);
    if (!isEmpty(ways)) return {index, memberOf(ways)};
  }
  failAssertion("a group does what its firings do", __func__);
}

bdd Diagrams::stateOf(const std::string& bits, std::span<const Literal> written) const {
  bdd state = bddtrue;
  for (int bit = static_cast<int>(bits.size()); bit-- > 0;) {
    if (problem_.bits[bit].kind != Kind::Current) continue;
    const int variable = std::binary_search(written.begin(), written.end(), bit) ? bit + 1 : bit;
    state &= bits[bit] == '1' ? bdd_ithvar(variable) : bdd_nithvar(variable);
  }
  return state;
}

std::string Diagrams::memberOf(bdd set) const {
  std::string bits(problem_.bits.size(), '0');
  while (!isConstant(set)) {
    const bool isSet = isEmpty(bdd_low(set));
    if (isSet) bits[bdd_var(set)] = '1';
    set = isSet ? bdd_high(set) : bdd_low(set);
  }
  return bits;
}

bdd Diagrams::variables(Kind kind) const {
  bdd set = bddtrue;
  for (int bit = static_cast<int>(problem_.bits.size()); bit-- > 0;) {
    if (problem_.bits[bit].kind == kind) set &= bdd_ithvar(bit);
  }
  return set;
}

double Diagrams::binaryLogarithmOfSize(const bdd& set) const {
  const auto current = std::count_if(problem_.bits.begin(), problem_.bits.end(),
                                     [](const Problem::Bit& bit) { return bit.kind == Kind::Current; });
  return bdd_satcountln(set) - static_cast<double>(bdd_varnum() - current);
}

}  // namespace fsmcheck::bdds
