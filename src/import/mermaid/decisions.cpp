#include "import/mermaid/decisions.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "import/core/label_reader.hpp"

namespace fsmcheck::mermaid {
namespace {

struct Decision {
  std::vector<Arrow> in;
  std::vector<Arrow> out;

  /// Stateless repeats the trigger on each arrow out, which tells its choices from those drawn by hand.
  bool isDynamicTransition() const {
    if (in.size() != 1 || in[0].from == kNoMention) return false;
    const std::string_view trigger = parseLabel(in[0].label).event;
    return !trigger.empty() &&
           std::all_of(out.begin(), out.end(), [&](const Arrow& arrow) { return arrow.label.starts_with(trigger); });
  }
};

}  // namespace

void passDecisions(Diagram& diagram, Doubts& doubts) {
  std::map<std::string, Decision> decisions;
  for (const Mention& mention : diagram.mentions) {
    if (mention.shape == Shape::Choice && namesDecision(mention.id.text)) decisions.try_emplace(mention.id.text);
  }
  const auto decisionAt = [&](uint32_t mention) {
    const auto found = mention == kNoMention ? decisions.end() : decisions.find(diagram.mentions[mention].id.text);
    return found == decisions.end() ? nullptr : &found->second;
  };
  for (const Arrow& arrow : diagram.arrows) {
    if (Decision* decision = decisionAt(arrow.to)) decision->in.push_back(arrow);
    if (Decision* decision = decisionAt(arrow.from)) decision->out.push_back(arrow);
  }
  std::vector<std::string> drawnByHand;
  for (const auto& [id, decision] : decisions) {
    const auto leadsToAnother = [&](const Arrow& arrow) { return decisionAt(arrow.to) != nullptr; };
    if (!decision.isDynamicTransition() || decisionAt(decision.in[0].from) ||
        std::any_of(decision.out.begin(), decision.out.end(), leadsToAnother))
      drawnByHand.push_back(id);
  }
  for (const std::string& id : drawnByHand) decisions.erase(id);
  if (decisions.empty()) return;

  std::erase_if(diagram.arrows, [&](const Arrow& arrow) { return decisionAt(arrow.from) || decisionAt(arrow.to); });
  for (auto& [id, decision] : decisions) {
    const Arrow& in = decision.in[0];
    doubtDecision(id, !decision.out.empty(), in.place, doubts);
    if (decision.out.empty()) {
      std::set<std::string_view> states;
      for (uint32_t mention = 0; mention < diagram.mentions.size(); ++mention) {
        if (!decisionAt(mention) && states.insert(diagram.mentions[mention].id.text).second)
          decision.out.push_back({.to = mention, .place = in.place});
      }
    }
    for (const Arrow& out : decision.out)
      diagram.arrows.push_back({in.from, out.to, out.scope, labelThroughDecision(in.label, out.label), out.place});
  }
  // Each mention makes a state, so those of a decision become mentions of its source.
  for (uint32_t mention = 0; mention < diagram.mentions.size(); ++mention) {
    if (const Decision* decision = decisionAt(mention))
      diagram.mentions[mention] = {diagram.mentions[decision->in[0].from].id};
  }
}

void expandAnyStates(Diagram& diagram, Doubts& doubts) {
  std::vector<Mention>& mentions = diagram.mentions;
  std::set<std::string> wild;
  for (const Mention& mention : mentions) {
    if (namesAnyState(mention.id.text) || namesAnyState(mention.description)) wild.insert(mention.id.text);
  }
  if (wild.empty()) return;
  std::set<std::string_view> notPlain;
  for (const Mention& mention : mentions) {
    if (mention.shape != Shape::Plain) notPlain.insert(mention.id.text);
  }
  for (const Arrow& arrow : diagram.arrows) {
    if (arrow.to != kNoMention) wild.erase(mentions[arrow.to].id.text);
  }
  std::erase_if(wild, [&](const std::string& id) { return notPlain.contains(id); });
  const auto isWild = [&](uint32_t mention) {
    return mention != kNoMention && wild.contains(mentions[mention].id.text);
  };
  std::vector<uint32_t> plain;
  for (uint32_t mention = 0; mention < mentions.size(); ++mention) {
    if (!isWild(mention) && notPlain.insert(mentions[mention].id.text).second) plain.push_back(mention);
  }
  if (plain.empty()) return;

  for (Arrow& arrow : std::exchange(diagram.arrows, {})) {
    if (!isWild(arrow.from)) {
      diagram.arrows.push_back(std::move(arrow));
      continue;
    }
    const uint32_t owner = diagram.scopes[arrow.scope].owner;
    for (const uint32_t source : owner == kNoMention ? plain : std::vector{owner})
      diagram.arrows.emplace_back(arrow).from = source;
  }
  // Each mention makes a state, so these become mentions of another.
  for (uint32_t mention = 0; mention < mentions.size(); ++mention) {
    if (!isWild(mention)) continue;
    doubtAnyState(mentions[mention].id.text, mentions[mention].id.place, doubts);
    mentions[mention] = {mentions[plain[0]].id};
  }
}

}  // namespace fsmcheck::mermaid
