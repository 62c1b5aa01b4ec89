#include "import/dot/dot.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "import/core/chart.hpp"
#include "import/core/choose.hpp"
#include "import/core/text.hpp"
#include "import/dot/roles.hpp"
#include "import/dot/substates.hpp"

namespace fsmcheck::dot {
namespace {

using Id = Chart::Id;

// The signs that Stateless puts before a trigger.
constexpr std::string_view kReentry = "🔄";
constexpr std::string_view kInternal = "🔒";
constexpr std::string_view kIgnored = "🚫";

std::string onOneLine(std::string_view text) {
  std::string line(trim(text));
  std::replace(line.begin(), line.end(), '\n', ' ');
  return line;
}

/// A drawn label's lines, one for each transition. A line that cannot stand alone continues the one before.
std::vector<std::string> transitionsOfLabel(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : splitTrimmed(text, '\n')) {
    const auto isOpen = [](std::string_view before) {
      const auto count = [&](char sign) { return std::count(before.begin(), before.end(), sign); };
      return before.size() > 1 &&
             (before.back() == '/' || before.back() == ',' || count('[') > count(']') || count('(') > count(')'));
    };
    const bool leansBack = line.size() > 1 && std::string_view("([/").find(line.front()) != kNowhere;
    if (!lines.empty() && (leansBack || isOpen(lines.back()))) {
      lines.back().append(" ").append(line);
    } else {
      lines.emplace_back(line);
    }
  }
  if (lines.empty()) lines.emplace_back();
  return lines;
}

/// A node's label as `name|output`, `{ name | output }` or `name / output`.
struct MooreLabel {
  std::string_view name;
  std::string_view output;
};

MooreLabel mooreLabelOf(const Node& node) {
  std::string_view text = node.label ? trim(node.label->shown) : "";
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  const size_t split = text.find_first_of("|/");
  if (split == kNowhere || text.find('\n') != kNowhere) return {};
  return {trim(text.substr(0, split)), trim(text.substr(split + 1))};
}

class Translator {
 public:
  Translator(const Source& source, const Graph& graph, const LoadOptions& options, Diagnostics& diagnostics)
      : graph_(graph),
        options_(options),
        diagnostics_(diagnostics),
        roles_(assignRoles(graph, options, diagnostics)),
        chart_({nameFromPath(source.path()), graph.place}) {}

  Imported translate() && {
    addStates();
    if (roles_.dialect == Dialect::Drawn) substates_.read(graph_, roles_, states_, diagnostics_);
    for (const uint32_t node : roles_.initial) chart_.addInitial(Chart::kTop, states_[node]);
    addTransitions();
    if (!options_.stopState.empty()) addInterrupts();
    markEnds();
    constexpr std::array<std::string_view, 3> kNames = {"gv2fsm", "learned model", "drawn"};
    return {std::move(chart_).finish(), fmt::format("DOT ({})", kNames[static_cast<size_t>(roles_.dialect)])};
  }

 private:
  void addStates() {
    bool allMoore = true;
    for (size_t index = 0; index < graph_.nodes.size(); ++index) {
      const Node& node = graph_.nodes[index];
      const bool isState = roles_.nodes[index] == Role::State;
      states_.push_back(isState ? chart_.addState(node.id, node.place) : Chart::kTop);
      if (!isState) continue;
      const bool hasActions = roles_.dialect != Dialect::Learned && node.label &&
                              addDescription(chart_, states_.back(), node.label->shown, diagnostics_);
      moore_.push_back(hasActions ? MooreLabel{} : mooreLabelOf(node));
      allMoore = allMoore && !moore_.back().output.empty();
    }
    if (allMoore || roles_.dialect == Dialect::Learned) return;
    // A lone label such as "WiFi / connect" is prose.
    for (Id state = 0; state < moore_.size(); ++state) {
      if (moore_[state].name != chart_.name(state).text) moore_[state] = {};
    }
  }

  void addTransitions() {
    chart_.reserveTransitions(graph_.edges.size());
    leaves_.resize(chart_.size());
    bool saidInvisible = false;
    for (const Edge& edge : graph_.edges) {
      const Id from = states_[edge.from];
      if (from == Chart::kTop) {
        if (roles_.dialect == Dialect::Drawn && !trim(edge.label.shown).empty()) {
          diagnostics_.note(edge.place, "an arrow that marks an initial state is no step, so its label is no event");
        }
      } else if (edge.invisible) {
        if (!std::exchange(saidInvisible, true)) diagnostics_.note(edge.place, "invisible edges are not transitions");
      } else if (edge.fromCluster != kNoCluster && isWithin(edge.from, edge.fromCluster) &&
                 !isWithin(edge.to, edge.fromCluster)) {
        for (uint32_t node = 0; node < graph_.nodes.size(); ++node) {
          if (states_[node] != Chart::kTop && isWithin(node, edge.fromCluster)) addEdge(states_[node], edge);
        }
      } else {
        addEdge(from, edge);
      }
    }
  }

  bool isWithin(uint32_t node, uint32_t cluster) const {
    uint32_t around = graph_.nodes[node].cluster;
    while (around != kNoCluster && around != cluster) around = graph_.clusters[around].parent;
    return around == cluster;
  }

  void addEdge(Id from, const Edge& edge) {
    leaves_[from] = true;
    const Id to = states_[edge.to];
    const std::string_view text = edge.label.shown;
    switch (roles_.dialect) {
      case Dialect::Gv2fsm:
        addPlain(from, to, text.find('#') == kNowhere ? onOneLine(text) : "", {}, edge.place);
        break;
      case Dialect::Learned: addLearned(from, to, edge); break;
      case Dialect::Drawn:
        for (const std::string& line : transitionsOfLabel(text)) addDrawn(from, to, line, edge.place);
        break;
    }
  }

  void addPlain(Id from, Id to, std::string_view event, std::string_view output, Place place) {
    syntax::Transition& transition = chart_.connect(from, to, place);
    chart_.addEvent(transition, event);
    if (!output.empty()) chart_.addOutput(transition, output);
    addMooreOutput(transition, to);
  }

  void addMooreOutput(syntax::Transition& transition, Id to) {
    if (!moore_[to].output.empty()) chart_.addOutput(transition, moore_[to].output);
  }

  void addLearned(Id from, Id to, const Edge& edge) {
    const std::string_view text = edge.label.shown;
    const size_t newline = text.find('\n');
    if (edge.label.html && newline != kNowhere) {
      for (const std::string_view input : splitTrimmed(text.substr(0, newline), '|')) {
        addPlain(from, to, input, onOneLine(text.substr(newline)), edge.place);
      }
      return;
    }
    const auto addLine = [&](std::string_view line) {
      const size_t slash = line == "/" ? kNowhere : line.find('/');
      addPlain(from, to, trim(line.substr(0, slash)), slash == kNowhere ? "" : trim(line.substr(slash + 1)),
               edge.place);
    };
    if (newline == kNowhere) return addLine(text);
    for (const std::string& line : transitionsOfLabel(text)) addLine(line);
  }

  void addDrawn(Id from, Id to, std::string_view line, Place place) {
    const bool stays = from == to && (line.starts_with(kInternal) || line.starts_with(kIgnored));
    const bool reenters = line.starts_with(kReentry);
    if (stays || reenters) line.remove_prefix(kReentry.size());
    syntax::Transition& transition = chart_.connect(from, to, parseLabel(line), place);
    if (stays) return transition.targets.clear();
    addMooreOutput(transition, to);
    substates_.keepSuperstateActive(transition, from, to);
  }

  /// gv2fsm's `-k`.
  void addInterrupts() {
    std::vector<std::string> names;
    for (Id state = 0; state < chart_.size(); ++state) names.push_back(chart_.name(state).text);
    const Id stop = std::find(names.begin(), names.end(), options_.stopState) - names.begin();
    if (stop == names.size()) {
      throw InputError(fmt::format("-k names '{}', which is not a state", options_.stopState),
                       suggest(options_.stopState, names));
    }
    std::vector<bool> done(chart_.size());
    for (const Edge& edge : graph_.edges) {
      const Id state = states_[edge.from];
      if (edge.from != edge.to || edge.invisible || done[state]) continue;
      done[state] = true;
      addPlain(state, stop, "SIGINT", {}, edge.place);
    }
  }

  void markEnds() {
    for (size_t node = 0; node < graph_.nodes.size(); ++node) {
      const Id state = states_[node];
      if (state == Chart::kTop) continue;
      const bool accepts = graph_.nodes[node].doubleBorder;
      if (accepts) chart_.addAccepting(state);
      const bool ends = (accepts || roles_.dialect == Dialect::Gv2fsm) && !leaves_[state];
      if (ends && !substates_.isNested(state)) chart_.addTerminal(state);
    }
  }

  const Graph& graph_;
  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  Roles roles_;
  Chart chart_;
  Substates substates_{chart_};
  std::vector<Id> states_;         // By node; kTop for one that is no state.
  std::vector<MooreLabel> moore_;  // By state.
  std::vector<bool> leaves_;       // By state: whether a transition leaves it.
};

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Diagnostics& diagnostics) {
  const Graph graph = readGraph(source, options.machine, diagnostics);
  return Translator(source, graph, options, diagnostics).translate();
}

}  // namespace fsmcheck::dot
