// One side of a comparison as an automaton over the common alphabet, as far as it is asked for.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "space/subsets.hpp"
#include "tools/equiv/alphabet.hpp"
#include "tools/equiv/divergence.hpp"
#include "tools/runs/event_graph.hpp"

namespace fsmcheck::equiv {

/// The variables on which a side's steps, outputs and acceptance depend.
std::vector<bool> variablesThatMatter(const Alphabet& alphabet, size_t side);

/// A symbol in the numbers of `Labels`.
struct Label {
  uint32_t letter = kNone;  // An event with its arguments; kNone for a silent step.
  uint32_t outputs = 0;

  bool isHidden() const { return letter == kNone && outputs == 0; }
  auto operator<=>(const Label&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// The numbers that both sides use. An event with few values is *listed*: each of its letters has one from the start.
struct Labels {
  explicit Labels(const Alphabet& alphabet);
  Symbol symbolOf(Label label) const;

  Numbering<std::pair<uint32_t, std::vector<Number>>> letters;
  Numbering<std::vector<uint32_t>> outputs;  // 0 is the empty set.
  std::vector<bool> isListed;                // By event.
  uint32_t listedLetters = 0;
};

class Side {
 public:
  static constexpr uint32_t kEmpty = search::Subsets::kEmpty;

  enum class Sets : uint8_t {
    Closed,  // A set has all the states that one word leads to, with hidden steps wherever they fit.
    Single,  // A set has one state. Hidden steps are moves, and a label may have several.
  };
  struct Move {
    Label label;
    uint32_t target = kEmpty;
    bool isSure = true;  // Whether it is made whatever untranslated code decides.
  };
  /// The letters that a state can take, in order.
  using Offer = std::vector<uint32_t>;

  Side(const Alphabet& alphabet, size_t side, Sets sets, Labels& labels, search::Effort& effort);

  std::vector<uint32_t> starts();
  uint32_t size() const { return sets_.size(); }
  std::span<const uint32_t> members(uint32_t set) const { return sets_.members(set); }
  bool includes(uint32_t set, uint32_t subset) const { return sets_.includes(set, subset); }
  bool accepts(uint32_t set) { return acceptingIn(set) > 0; }
  bool surelyAccepts(uint32_t set) { return accepts(set) && (isKnown_ || acceptingIn(set) == members(set).size()); }

  /// Those of listed events and silent steps, in the order of their labels. Each span is valid until the next.
  std::span<const Move> moves(uint32_t set);
  std::span<const Move> moves(uint32_t set, uint32_t letter);
  /// Appends the events that are not listed and that the set may take.
  void addUnlisted(uint32_t set, std::vector<uint32_t>& events) const;

  /// Whether a member can take hidden steps for ever.
  bool diverges(uint32_t set);
  std::vector<uint32_t> lassoFrom(uint32_t node) { return divergence_.lassoFrom(node); }
  /// What the members that have no hidden step offer, of the listed letters and these. Valid until the next call.
  const std::vector<Offer>& stableOffers(uint32_t set, std::span<const uint32_t> unlisted);

  const EventGraph& graph() const { return graph_; }
  const std::vector<bool>& matters() const { return matters_; }

  /// The letter of a step that faults, if the last `moves` met one.
  std::optional<uint32_t> fault;

 private:
  struct Facts {
    size_t firstMove = 0;
    uint32_t moves = kNone;  // Until they are known, as for the next.
    uint32_t accepting = kNone;
  };

  Facts& factsOf(uint32_t set);
  uint32_t acceptingIn(uint32_t set);
  /// Calls `take` with the label and target of each of the node's listed steps.
  template <class Take>
  void forEachStep(uint32_t node, const Take& take);
  std::span<const EventGraph::Edge> edges(uint32_t node, uint32_t letter);
  std::vector<uint32_t> hiddenTargets(uint32_t node);
  uint32_t commonOutputs(uint32_t own);
  void reach(uint32_t member, Label label, uint32_t target);
  void makeMoves(uint32_t set);

  const Alphabet& alphabet_;
  const size_t side_;
  const Sets kind_;
  const bool isKnown_;
  Labels& labels_;
  search::Effort& effort_;
  const std::vector<bool> matters_;
  EventGraph graph_;
  search::Subsets sets_;
  Divergence divergence_;

  std::vector<absl::InlinedVector<uint32_t, 2>> lettersOfCall_;  // Several where the side lacks an argument.
  std::vector<uint32_t> commonOutputs_;
  std::vector<Facts> facts_;
  std::vector<Move> keptMoves_;
  absl::flat_hash_map<uint32_t, bool> diverging_;  // By set, as is the next.
  absl::flat_hash_map<uint32_t, std::vector<Offer>> keptOffers_;

  std::vector<Move> moves_;
  std::vector<Offer> offers_;
  std::vector<std::pair<Label, uint32_t>> reached_;
  absl::flat_hash_map<uint32_t, std::pair<uint32_t, uint32_t>> takers_;  // By letter: how many members, and the last.
};

}  // namespace fsmcheck::equiv
