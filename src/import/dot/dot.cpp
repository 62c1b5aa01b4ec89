#include "import/dot/dot.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/core/chart.hpp"
#include "import/core/choose.hpp"
#include "import/core/text.hpp"
#include "import/dot/edges.hpp"
#include "import/dot/learned.hpp"
#include "import/dot/python.hpp"
#include "import/dot/roles.hpp"
#include "import/dot/substates.hpp"

namespace fsmcheck::dot {
namespace {

using Id = Chart::Id;

// The signs that Stateless puts before a trigger.
constexpr std::string_view kReentry = "🔄";
constexpr std::string_view kInternal = "🔒";
constexpr std::string_view kIgnored = "🚫";

bool isMarked(std::string_view line) {
  return line.starts_with(kReentry) || line.starts_with(kInternal) || line.starts_with(kIgnored);
}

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

bool leavesSeveral(const Edge& edge, const Roles& roles) {
  return edge.fromCluster != kNoCluster || roles.nodes[edge.from] == Role::AnyState;
}

class Translator {
 public:
  Translator(const syntax::Name& name, const Graph& graph, const Roles& roles, const LoadOptions& options,
             Doubts& doubts)
      : graph_(graph),
        options_(options),
        doubts_(doubts),
        roles_(roles),
        chart_(name),
        labels_(doubts, std::any_of(graph.nodes.begin(), graph.nodes.end(),
                                    [](const Node& node) { return node.doubleBorder; })),
        probabilities_(roles.dialect == Dialect::Learned ? findProbabilities(graph, roles, doubts)
                                                         : Probabilities::None) {}

  syntax::File translate() && {
    addStates();
    if (roles_.dialect == Dialect::Drawn) substates_.read(graph_, roles_, states_, labels_, doubts_);
    for (const uint32_t node : roles_.initial) chart_.addInitial(Chart::kTop, states_[node]);
    addTransitions();
    doubtFirstOutputs();
    if (!options_.stopState.empty()) addInterrupts();
    markEnds();
    labels_.finish();
    return std::move(chart_).finish();
  }

 private:
  void addStates() {
    bool allMoore = true;
    for (size_t index = 0; index < graph_.nodes.size(); ++index) {
      const Node& node = graph_.nodes[index];
      const bool isState = roles_.nodes[index] == Role::State;
      states_.push_back(isState ? chart_.addState(node.id, node.place) : Chart::kTop);
      if (!isState) continue;
      if (roles_.dialect == Dialect::Tlc || !node.label) {
        moore_.emplace_back();
      } else if (probabilities_ == Probabilities::Chain || probabilities_ == Probabilities::Process) {
        moore_.push_back({node.id, trim(node.label->shown)});
      } else {
        const bool hasActions =
            roles_.dialect != Dialect::Learned && addDescription(chart_, states_.back(), node.label->shown, labels_);
        moore_.push_back(hasActions ? MooreLabel{} : mooreLabelOf(node));
      }
      if (node.shape == "diamond" && roles_.dialect == Dialect::Drawn) {
        doubts_.note(node.place, fmt::format("the diamond '{}' is a state, so passing it takes two steps", node.id),
                     "");
      }
      allMoore = allMoore && !moore_.back().output.empty();
    }
    if (roles_.dialect == Dialect::Learned) return;
    // A lone label such as "WiFi / connect" is prose.
    for (Id state = 0; state < moore_.size(); ++state) {
      const syntax::Name& name = chart_.name(state);
      if (moore_[state].output.empty() || moore_[state].name == name.text) continue;
      doubts_.note(name.place,
                   fmt::format("'{}' in the label of '{}' is read as {}", moore_[state].output, name.text,
                               allMoore ? "its Moore output" : "a description, and not as a Moore output"),
                   "a label has an output if it starts with the node's id, or if every state's has one");
      if (!allMoore) moore_[state] = {};
    }
  }

  void addTransitions() {
    chart_.reserveTransitions(graph_.edges.size());
    leaves_.resize(chart_.size());
    for (const Edge& edge : graph_.edges) {
      if (edge.invisible) {
        doubts_.note(edge.place, "invisible edges are not transitions", "");
      } else if (leavesSeveral(edge, roles_)) {
        const uint32_t cluster = edge.fromCluster != kNoCluster ? edge.fromCluster : statesAround(edge.from);
        for (uint32_t node = 0; node < graph_.nodes.size(); ++node) {
          if (states_[node] != Chart::kTop && graph_.isWithin(node, cluster)) addEdge(states_[node], edge);
        }
      } else if (states_[edge.from] != Chart::kTop) {
        addEdge(states_[edge.from], edge);
      } else if (roles_.dialect == Dialect::Drawn && !trim(edge.label.shown).empty()) {
        doubts_.note(edge.place, "an arrow that marks an initial state is no step, so its label is no event", "");
      }
    }
  }

  /// The innermost cluster around the node that holds a state.
  uint32_t statesAround(uint32_t node) const {
    for (uint32_t cluster = graph_.nodes[node].cluster; cluster != kNoCluster;
         cluster = graph_.clusters[cluster].parent) {
      for (uint32_t other = 0; other < graph_.nodes.size(); ++other) {
        if (states_[other] != Chart::kTop && graph_.isWithin(other, cluster)) return cluster;
      }
    }
    return kNoCluster;
  }

  void doubtFirstOutputs() {
    for (const uint32_t node : roles_.initial) {
      const std::string_view output = moore_[states_[node]].output;
      const auto enters = [&](const Edge& edge) { return edge.to == node && roles_.nodes[edge.from] != Role::Start; };
      if (output.empty() || std::any_of(graph_.edges.begin(), graph_.edges.end(), enters)) continue;
      doubts_.warn(graph_.nodes[node].place,
                   fmt::format("no step enters '{}', so its output '{}' is left out", graph_.nodes[node].id, output),
                   "starting is no step");
    }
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
      case Dialect::Tlc: addPlain(from, to, onOneLine(text), {}, edge.place); break;
      default: addDrawn(from, to, edge);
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
      const auto [input, output] = readLearnedLabel(line, probabilities_, isSpaced_, edge.place, doubts_);
      if (!output.empty() || !isListOfSymbols(input)) return addPlain(from, to, input, output, edge.place);
      for (const Label& label : labels_.read(input, edge.place))
        addMooreOutput(chart_.connect(from, to, label, edge.place), to);
    };
    if (newline == kNowhere) return addLine(text);
    for (const std::string& line : transitionsOfLabel(text)) addLine(line);
  }

  void addDrawn(Id from, Id to, const Edge& edge) {
    const std::vector<std::string> lines = transitionsOfLabel(edge.label.shown);
    const bool isProse = std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
      return !isMarked(line) && findOutermost(parseLabel(line).event, " ") != kNowhere;
    });
    if (lines.size() > 1) {
      (doubts_.*(isProse ? &Doubts::warn : &Doubts::note))(
          edge.place, fmt::format("each line of this label is read as a transition: '{}'", fmt::join(lines, "', '")),
          "write one transition on one line");
    }
    for (std::string_view line : lines) {
      const bool stays = from == to && (line.starts_with(kInternal) || line.starts_with(kIgnored));
      const bool reenters = line.starts_with(kReentry);
      if (stays || reenters) line.remove_prefix(kReentry.size());
      for (Label& label : labels_.read(line, edge.place)) {
        if (stays) label.kind = Label::Kind::Internal;
        if (from == to && !stays && !reenters && graph_.nodes[edge.to].shape == "Mrecord")
          readSelfLoop(label, to, edge.place);
        syntax::Transition& transition = chart_.connect(from, to, label, edge.place);
        if (transition.targets.empty()) continue;
        addMooreOutput(transition, to);
        substates_.keepSuperstateActive(transition, from, to);
      }
    }
  }

  /// Stateless for .NET draws re-entering, internal and ignored triggers alike, but ends the first kind's label with
  /// the state's entry actions.
  void readSelfLoop(Label& label, Id id, Place place) {
    const syntax::State& state = chart_.state(id);
    const auto isAction = [](const syntax::Statement& entry, std::string_view action) {
      return entry.name.text == action;
    };
    const size_t count = state.entry.size();
    if (count > 0 && label.actions.size() >= count &&
        std::equal(state.entry.rbegin(), state.entry.rend(), label.actions.rbegin(), isAction)) {
      label.actions.resize(label.actions.size() - count);
    } else if (count > 0 && label.actions.empty()) {
      label.kind = Label::Kind::Internal;
      doubts_.warn(place,
                   fmt::format("'{}' is read as staying in '{}', with no exit or entry", label.event, state.name.text),
                   "Stateless lists the entry actions on a loop that enters again; mark one by hand with 🔄 or 🔒");
    } else if (count > 0 || !state.exit.empty() || substates_.hasSubstates(id)) {
      doubts_.warn(place,
                   fmt::format("'{}' is read as leaving '{}' and entering it again", label.event, state.name.text),
                   "Stateless draws an internal or ignored trigger in the same way; start its label with 🔒");
    }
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
  Doubts& doubts_;
  const Roles& roles_;
  Chart chart_;
  LabelReader labels_;
  Probabilities probabilities_;
  bool isSpaced_ = roles_.dialect == Dialect::Learned && hasSpacedSlashes(graph_, roles_);
  Substates substates_{chart_};
  std::vector<Id> states_;         // By node; kTop for one that is no state.
  std::vector<MooreLabel> moore_;  // By state.
  std::vector<bool> leaves_;       // By state: whether a transition leaves it.
};

syntax::Drawing drawingOf(Graph graph, const Roles& roles) {
  syntax::Drawing drawing;
  std::vector<uint32_t> indices;
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    Node& node = graph.nodes[index];
    indices.push_back(drawing.nodes.size());
    drawing.hasMarker |= roles.nodes[index] == Role::Start;
    if (roles.nodes[index] == Role::State)
      drawing.nodes.push_back({std::move(node.id), node.label.value_or(Text()).shown});
  }
  std::vector<bool> isEntered(graph.nodes.size());
  drawing.edges.reserve(graph.edges.size());
  for (Edge& edge : graph.edges) {
    isEntered[edge.to] = true;
    if (edge.invisible) continue;
    if (leavesSeveral(edge, roles) && !drawing.fromCluster.source) drawing.fromCluster = edge.place;
    if (roles.nodes[edge.from] == Role::State)
      drawing.edges.push_back({indices[edge.from], indices[edge.to], std::move(edge.label.shown), edge.place});
  }
  drawing.hasOneSource = std::count(isEntered.begin(), isEntered.end(), false) == 1;
  return drawing;
}

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Diagnostics& diagnostics) {
  constexpr std::array<std::string_view, 5> kNames = {"gv2fsm", "learned model", "drawn", "Python transitions", "TLC"};
  Doubts doubts;
  Graph graph = readGraph(source, options.machine, doubts, diagnostics);
  const syntax::Name name{nameFromPath(source.path()), graph.place};
  std::optional<Dialect> dialect = statedDialect(graph, options);
  Imported imported{.origin = {.readsDialect = true, .readsStopState = true}};
  if (dialect == Dialect::Python) {
    imported.tree = readPythonGraph(name, graph, options, doubts);
  } else {
    resolveEdges(graph, dialect, doubts);
    const Roles roles = assignRoles(graph, options, doubts);
    dialect = roles.dialect;
    imported.tree = Translator(name, graph, roles, options, doubts).translate();
    imported.origin.startsAtFirstState = dialect == Dialect::Gv2fsm;
    imported.origin.drawing = std::make_shared<const syntax::Drawing>(drawingOf(std::move(graph), roles));
  }
  imported.format = fmt::format("DOT ({})", kNames[static_cast<size_t>(*dialect)]);
  doubts.report(diagnostics, imported.tree.machines.front());
  return imported;
}

}  // namespace fsmcheck::dot
