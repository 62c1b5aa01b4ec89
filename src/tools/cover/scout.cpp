#include "tools/cover/scout.hpp"

#include <numeric>
#include <random>

#include "space/expander.hpp"

namespace fsmcheck::search {
namespace {

class Scout {
 public:
  Scout(const System& system, std::span<const Term> steps)
      : space_(system, {.observed = {steps.begin(), steps.end()}, .mostValues = kValuesListed}), open_(steps.size()) {
    std::iota(open_.begin(), open_.end(), 0);
    for (const Term step : steps) conditions_.push_back(space_.compiler().condition(step));
    for (uint32_t i = 0; i < space_.kept.size(); ++i) {
      if (space_.kept[i]) fields_.push_back(space_.variables[i]);
    }
    valuesSeen_.resize(fields_.size());
    expander_.emplace(space_).pick = [this](uint64_t count) { return random_() % count; };
  }

  /// Throws Undecided once the effort is used up.
  void run(Effort& effort) {
    for (size_t idle = 0; !open_.empty() && idle < kPatience; ++idle) {
      const size_t known = bases_.size();
      const size_t wanted = open_.size();
      visit(kNone, kNone, effort);
      for (uint32_t base = 0; base < bases_.size() && !open_.empty(); ++base) visit(bases_[base].node, base, effort);
      if (bases_.size() > known || open_.size() < wanted) idle = 0;
    }
  }

  /// The last found go first, since their paths pass many of the others.
  void report(absl::FunctionRef<bool(size_t)> isNeeded, absl::FunctionRef<void(Path)> take) const {
    for (auto each = met_.rbegin(); each != met_.rend(); ++each) {
      if (isNeeded(each->first)) take(pathTo(each->second));
    }
  }

 private:
  static constexpr uint64_t kValuesListed = 256;
  static constexpr size_t kValuesToldApart = 64;  // Of one variable.
  static constexpr size_t kPatience = 64;         // Rounds of all the bases that find nothing new.
  static constexpr uint32_t kDetour = 6;          // How much farther out a base may move than where it was first found.

  struct Node {
    std::vector<Word> state;
    Path step;
    uint32_t parent = kNone;
    uint32_t depth = 0;
  };
  /// One value of one variable, and some state that has it.
  struct Base {
    uint32_t node = 0;
    uint32_t mostDepth = 0;
  };

  /// Takes one sample of each step from the node, or with none a sample of the starts.
  void visit(uint32_t source, uint32_t from, Effort& effort) {
    const auto sink = [&](const Word* after) {
      effort.spend(1 + (open_.size() + fields_.size()) / kWordsPerStep);
      if (after) look(source, from, after);
    };
    source == kNone ? expander_->starts(effort, sink) : expander_->expand(nodes_[source].state.data(), effort, sink);
  }

  void look(uint32_t source, uint32_t from, const Word* after) {
    const uint32_t depth = source == kNone ? 0 : nodes_[source].depth + 1;
    uint32_t node = kNone;
    const auto kept = [&] {
      if (node != kNone) return node;
      expander_->record(nodes_.emplace_back(Node{{after, after + space_.words}, {}, source, depth}).step);
      return node = nodes_.size() - 1;
    };
    std::erase_if(open_, [&](size_t index) {
      const bool isMet = expander_->holds(conditions_[index]);
      if (isMet) met_.emplace_back(index, kept());
      return isMet;
    });
    for (size_t i = 0; i < fields_.size(); ++i) {
      const Word value = fields_[i].bits(after);
      const auto seen = valuesSeen_[i].find(value);
      if (seen == valuesSeen_[i].end()) {
        if (fields_[i].isWhole() && valuesSeen_[i].size() >= kValuesToldApart) continue;
        valuesSeen_[i].emplace(value, bases_.size());
        bases_.push_back({kept(), depth + kDetour});
        continue;
      }
      // A base moves to other ways of arriving at its value, and wanders among the states that keep it.
      const bool arrives = source == kNone || fields_[i].bits(nodes_[source].state.data()) != value;
      Base& base = bases_[seen->second];
      if ((arrives || seen->second == from) && depth <= base.mostDepth && random_() % 4 == 0) base.node = kept();
    }
  }

  Path pathTo(uint32_t node) const {
    std::vector<uint32_t> way;
    for (; nodes_[node].parent != kNone; node = nodes_[node].parent) way.push_back(node);
    Path path = nodes_[node].step;
    for (auto each = way.rbegin(); each != way.rend(); ++each) {
      const std::vector<Firing>& firings = nodes_[*each].step.firings;
      path.firings.insert(path.firings.end(), firings.begin(), firings.end());
    }
    return path;
  }

  Space space_;
  std::optional<Expander> expander_;
  std::vector<Entry> conditions_;
  std::vector<Field> fields_;
  std::vector<size_t> open_;
  std::vector<std::pair<size_t, uint32_t>> met_;  // Each with its node.
  std::vector<Node> nodes_;
  std::vector<Base> bases_;
  std::vector<absl::flat_hash_map<Word, uint32_t>> valuesSeen_;  // By field, each with its base.
  std::mt19937_64 random_;
};

}  // namespace

void scout(const System& system, std::span<const Term> steps, const Budget& budget,
           absl::FunctionRef<bool(size_t)> isNeeded, absl::FunctionRef<void(Path)> take) {
  constexpr uint64_t kMostSteps = 2'000'000;
  std::optional<Scout> scout;
  try {
    Effort effort{&budget, kMostSteps};
    scout.emplace(system, steps).run(effort);
  } catch (const Undecided&) {
    if (!scout) return;
  }
  scout->report(isNeeded, take);
}

}  // namespace fsmcheck::search
