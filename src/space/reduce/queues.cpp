#include "space/reduce/queues.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace fsmcheck::search {
namespace {

int64_t countTransfers(const Effect& effect, const Collection& channel, bool sends) {
  return std::count_if(effect.transfers.begin(), effect.transfers.end(),
                       [&](const Transfer& each) { return each.isSend == sends && channel.carries(each.message); });
}

/// Whether a guard that holds goes on holding as the queue gets shorter.
bool wantsOnlyRoom(Term guard, const System& system, const Queue& queue) {
  const Term size = system.variables[queue.size].term;
  for (const Term conjunct : split(Op::And, guard)) {
    const std::vector<Term> read = leaves(conjunct, Role::State);
    if (std::find(read.begin(), read.end(), size) == read.end()) continue;
    if (read.size() > 1 || conjunct.mentionsStep()) return false;
    const auto holdsAt = [&](int64_t length) {
      return evaluate(conjunct, [&](Term) { return Number(length); }).isTrue();
    };
    for (int64_t length = 0; length < queue.capacity; ++length) {
      if (holdsAt(length + 1) && !holdsAt(length)) return false;
    }
  }
  return true;
}

/// False if some action both sends and receives.
bool surveyEnds(const System& system, const Collection& channel, Queue& queue) {
  for (const Action& action : system.actions) {
    int64_t sent = 0;
    bool receives = false;
    bool gainsByRoom = true;
    for (const Part& part : action.parts) {
      int64_t most = 0;
      for (const Move& move : part.moves) {
        most = std::max(most, countTransfers(system.effects[move.effect], channel, true));
        receives |= countTransfers(system.effects[move.effect], channel, false) > 0;
      }
      sent += most;
      if (channel.whenFull != Collection::Full::Blocks) continue;
      const auto gains = [&](const Move& move) { return wantsOnlyRoom(move.guard, system, queue); };
      gainsByRoom &= !(part.listens && most > 0) && std::all_of(part.moves.begin(), part.moves.end(), gains);
    }
    if (receives && sent > 0) return false;
    queue.receives.push_back(receives);
    queue.mostSent = std::max(queue.mostSent, sent);
    queue.mayReceiveFirst &= receives || gainsByRoom;
  }
  return true;
}

}  // namespace

std::vector<Queue> queuesOf(const System& system) {
  std::vector<Queue> queues;
  for (uint32_t index = 0; index < system.collections.size(); ++index) {
    const Collection& channel = system.collections[index];
    if (channel.kind != Collection::Kind::Fifo || channel.isMeasured) continue;
    Queue queue{.collection = index,
                .size = channel.first,
                .end = channel.first + channel.count,
                .capacity = system.variables[channel.first].term.range().high.value().small(),
                .mayReceiveFirst = channel.whenFull != Collection::Full::Faults};
    if (surveyEnds(system, channel, queue)) queues.push_back(std::move(queue));
  }
  return queues;
}

void countSends(System& system, const Queue& queue) {
  Terms& store = *system.terms;
  Collection& channel = system.collections[queue.collection];
  const auto index = static_cast<uint32_t>(system.variables.size());
  const Term count = store.leaf(Role::State, index, Sort::Int, {0, queue.capacity});
  system.variables.push_back({"sends to " + system.variables[queue.size].name, count, {0}});
  for (Effect& effect : system.effects) {
    Term total = count;
    for (const Transfer& each : effect.transfers) {
      if (each.isSend && channel.carries(each.message))
        total = total + ite(each.when, store.integer(1), store.integer(0));
    }
    if (total == count) continue;
    effect.assignments.push_back({index, total, store.boolean(true)});
    effect.hazards.push_back({!within(total, count.range())});
  }
  channel.whenFull = Collection::Full::NeverIs;
}

}  // namespace fsmcheck::search
