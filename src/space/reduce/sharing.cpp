#include "space/reduce/sharing.hpp"

#include <algorithm>

namespace fsmcheck::search {
namespace {

/// One process is enough to stop a rule of several.
Word stopping(const std::vector<Word>& rules, Word besides) {
  Word stopped = besides;
  for (const Word processes : rules) stopped |= (processes & stopped) == 0 ? lowestBit(processes) : 0;
  return stopped & ~besides;
}

}  // namespace

Sharing::Sharing(const Space& space)
    : processes(space.system),
      accesses(accessesOf(space)),
      space_(space),
      queues_(queuesOf(space.system)),
      queueOf_(space.kept.size(), kNone),
      users_(space.kept.size() + 2 * queues_.size()) {
  for (uint32_t queue = 0; queue < queues_.size(); ++queue)
    std::fill(queueOf_.begin() + queues_[queue].size, queueOf_.begin() + queues_[queue].end, queue);
  for (uint32_t rule = 0; rule < accesses.size(); ++rule) {
    const auto add = [&](uint32_t variable, bool changes) {
      Users& users = users_[indexOf(rule, variable)];
      std::vector<Word>& rules = changes ? users.changing : users.reading;
      if (std::find(rules.begin(), rules.end(), accesses[rule].processes) == rules.end())
        rules.push_back(accesses[rule].processes);
    };
    for (const uint32_t variable : accesses[rule].reads) add(variable, false);
    for (const Change& change : accesses[rule].changes) add(change.variable, true);
  }
}

size_t Sharing::indexOf(uint32_t rule, uint32_t variable) const {
  const uint32_t queue = queueOf_[variable];
  return queue == kNone ? variable : indexOfEnd(queue, receives(rule, queue));
}

Word Sharing::changers(uint32_t rule, uint32_t variable, Word besides) const {
  return stopping(users_[indexOf(rule, variable)].changing, besides);
}

Word Sharing::conflicts(uint32_t rule, Word besides) const {
  Word others = 0;
  for (const uint32_t variable : accesses[rule].reads) others |= changers(rule, variable, besides);
  for (const Change& change : accesses[rule].changes) {
    const Users& users = users_[indexOf(rule, change.variable)];
    others |= stopping(users.changing, besides) | stopping(users.reading, besides);
  }
  return others;
}

std::vector<Sharing::End> Sharing::endsOf(uint32_t rule, Word besides) const {
  std::vector<End> ends;
  const auto add = [&](uint32_t variable) {
    const uint32_t queue = queueOf_[variable];
    const auto isSame = [&](const End& end) { return end.queue == &queues_[queue]; };
    if (queue == kNone || std::any_of(ends.begin(), ends.end(), isSame)) return;
    const Users& other = users_[indexOfEnd(queue, !receives(rule, queue))];
    ends.push_back(
        {&queues_[queue], receives(rule, queue), stopping(other.changing, besides) | stopping(other.reading, besides)});
  };
  for (const uint32_t variable : accesses[rule].reads) add(variable);
  for (const Change& change : accesses[rule].changes) add(change.variable);
  return ends;
}

}  // namespace fsmcheck::search
