#include "bdd/problem.hpp"

#include <type_traits>

namespace fsmcheck::bdds {
namespace {

/// Goes over every number and list of a problem, so that sending and receiving cannot disagree.
template <class Whole, class Word, class Length>
void traverse(Whole& problem, Word word, Length length) {
  const auto each = [&](auto& list, auto visit) {
    length(list);
    for (auto& item : list) visit(item);
  };
  each(problem.gates, [&](auto& gate) {
    word(gate.kind);
    each(gate.inputs, word);
  });
  each(problem.bits, [&](auto& bit) {
    word(bit.kind);
    word(bit.literal);
    word(bit.first);
  });
  each(problem.firings, [&](auto& firing) {
    for (auto* list : {&firing.guard, &firing.effect, &firing.written}) each(*list, word);
    word(firing.ends);
  });
  each(problem.start, word);
  word(problem.target);
  word(problem.escape);
  word(problem.bound);
}

}  // namespace

void Problem::send(Link& link) const {
  traverse(
      *this, [&](auto value) { link.put(static_cast<uint32_t>(value)); },
      [&](const auto& list) { link.put(static_cast<uint32_t>(list.size())); });
}

Problem Problem::receive(Link& link) {
  Problem problem;
  traverse(
      problem, [&](auto& value) { value = static_cast<std::remove_reference_t<decltype(value)>>(link.word()); },
      [&](auto& list) { list.resize(link.word()); });
  return problem;
}

}  // namespace fsmcheck::bdds
