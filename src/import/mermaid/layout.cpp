// Names are global in Mermaid, which draws a state in the last composite state that mentions it. So does this, unless
// the state starts a composite state or has substates of its own, either of which says where it belongs.
#include "import/mermaid/layout.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

namespace fsmcheck::mermaid {
namespace {

using Id = Chart::Id;
using Kind = syntax::State::Kind;

class Arranger {
 public:
  Arranger(const Diagram& diagram, Chart& chart, Diagnostics& diagnostics)
      : diagram_(diagram), chart_(chart), diagnostics_(diagnostics) {}

  Layout arrange() && {
    addStates();
    addRegions();
    placeStates();
    doubtSharedNames();
    doubtDrawnInStates();
    return std::move(layout_);
  }

 private:
  void addStates() {
    absl::flat_hash_map<std::string_view, Id> known;
    for (const Mention& mention : diagram_.mentions) {
      const auto [entry, isNew] = known.try_emplace(mention.id.text, chart_.size());
      if (isNew) chart_.addState(mention.id.text, mention.id.place);
      layout_.states.push_back(entry->second);
    }
    composite_.resize(chart_.size());
    for (const Scope& scope : diagram_.scopes) {
      if (scope.owner != kNoMention) composite_[layout_.states[scope.owner]] = true;
    }
  }

  void addRegions() {
    Id top = Chart::kTop;
    if (diagram_.scopes[0].region > 0)
      top = chart_.addImpliedState("regions", diagram_.mentions[0].id.place, Chart::kTop);
    for (const Scope& scope : diagram_.scopes) {
      Id container = scope.owner == kNoMention ? top : layout_.states[scope.owner];
      if (scope.region > 0) {
        chart_.state(container).kind = Kind::Parallel;
        const syntax::Name owner = chart_.name(container);
        container = chart_.addImpliedState(fmt::format("{}_{}", owner.text, scope.region), owner.place, container);
      }
      layout_.containers.push_back(container);
    }
  }

  bool isTop(uint32_t scope) const { return layout_.containers[scope] == Chart::kTop; }

  /// A state that names a composite state around it refers to it and does not move it.
  bool mayHold(uint32_t scope, Id state) const {
    for (; diagram_.scopes[scope].owner != kNoMention; scope = diagram_.scopes[scope].parent) {
      if (layout_.states[diagram_.scopes[scope].owner] == state) return false;
    }
    return true;
  }

  void moveInto(uint32_t scope, Id state) {
    const Id container = layout_.containers[scope];
    if (!isTop(scope) && mayHold(scope, state) && !chart_.contains(state, container))
      chart_.setParent(state, container);
  }

  void placeStates() {
    for (size_t index = 0; index < diagram_.mentions.size(); ++index) {
      const Mention& mention = diagram_.mentions[index];
      const Id state = layout_.states[index];
      if (!composite_[state] || mention.shape == Shape::Composite) moveInto(mention.scope, state);
    }
    std::vector<std::vector<uint32_t>> started(composite_.size());  // By state: the scopes that it starts.
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from != kNoMention || arrow.to == kNoMention || isTop(arrow.scope)) continue;
      std::vector<uint32_t>& scopes = started[layout_.states[arrow.to]];
      const auto same = [&](uint32_t scope) { return layout_.containers[scope] == layout_.containers[arrow.scope]; };
      if (std::none_of(scopes.begin(), scopes.end(), same)) scopes.push_back(arrow.scope);
    }
    for (Id state = 0; state < started.size(); ++state) {
      const std::vector<uint32_t>& scopes = started[state];
      if (scopes.empty()) continue;
      moveInto(scopes[0], state);
      for (size_t index = 1; index < scopes.size() && !composite_[state]; ++index) copyInto(scopes[index], state);
    }
  }

  /// People often give the states of two composite states one name, such as `Error`, and mean two.
  void doubtSharedNames() {
    std::vector<bool> isSaid(chart_.size());
    for (size_t index = 0; index < diagram_.mentions.size(); ++index) {
      const Mention& mention = diagram_.mentions[index];
      const Id state = layout_.states[index], container = layout_.containers[mention.scope];
      const Id parent = chart_.parent(state);
      if (isSaid[state] || parent == Chart::kTop || chart_.contains(container, state) ||
          chart_.contains(parent, container))
        continue;
      isSaid[state] = true;
      diagnostics_.warning(mention.id.place,
                           fmt::format("'{}' is read as the state within '{}', and not as one of '{}'", mention.id.text,
                                       chart_.name(parent).text, chart_.name(container).text),
                           "names are global in Mermaid; draw an arrow between two composite states outside both");
    }
  }

  /// An arrow out of a composite state is often written within its braces, which draws the target inside.
  void doubtDrawnInStates() {
    std::vector<bool> isSaid(chart_.size());
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from == kNoMention && arrow.to != kNoMention && !isTop(arrow.scope))
        isSaid[layout_.states[arrow.to]] = true;
    }
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.to == kNoMention || (arrow.from == kNoMention && !isTop(arrow.scope))) continue;
      const uint32_t mention = arrow.from == kNoMention ? arrow.to : arrow.from;
      const Id state = layout_.states[mention], parent = chart_.parent(state);
      const bool looksOuter = arrow.from == kNoMention || layout_.states[arrow.to] == parent;
      if (!looksOuter || parent == Chart::kTop || chart_.contains(parent, layout_.containers[arrow.scope]) ||
          isSaid[state])
        continue;
      isSaid[state] = true;
      diagnostics_.warning(diagram_.mentions[mention].id.place,
                           fmt::format("'{}' is read as a state within '{}', whose braces mention it",
                                       chart_.name(state).text, chart_.name(parent).text),
                           "draw an arrow that leaves a composite state outside its braces");
    }
  }

  /// One state cannot start two composite states, so the second gets its own.
  void copyInto(uint32_t home, Id state) {
    const Id container = layout_.containers[home];
    const std::string name = chart_.name(state).text;
    Id copy = Chart::kTop;
    for (size_t index = 0; index < diagram_.mentions.size(); ++index) {
      const Mention& mention = diagram_.mentions[index];
      if (mention.id.text != name || !chart_.contains(container, layout_.containers[mention.scope])) continue;
      if (copy == Chart::kTop) {
        copy = chart_.addImpliedState(fmt::format("{}_{}", chart_.name(container).text, name), mention.id.place,
                                      container);
        diagnostics_.warning(
            mention.id.place,
            fmt::format("'{}' starts two composite states, so this one is read as '{}'", name, chart_.name(copy).text),
            "Mermaid draws the two as one state; give each its own name");
      }
      layout_.states[index] = copy;
    }
  }

  const Diagram& diagram_;
  Chart& chart_;
  Diagnostics& diagnostics_;
  Layout layout_;
  std::vector<bool> composite_;  // By named state.
};

}  // namespace

Layout layOut(const Diagram& diagram, Chart& chart, Diagnostics& diagnostics) {
  return Arranger(diagram, chart, diagnostics).arrange();
}

}  // namespace fsmcheck::mermaid
