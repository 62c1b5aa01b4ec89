// A picture in Graphviz's language. A state with children is a cluster, and since an edge can only join nodes, each
// cluster has a point inside that stands for it. Users' text appears in labels alone, never in a node's name.
#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "report/picture/escaping.hpp"
#include "report/picture/picture.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {
namespace {

using Kind = Diagram::State::Kind;

constexpr size_t kLabelWidth = 30;
constexpr size_t kActionWidth = 36;

std::string stacked(std::vector<std::string> lines) {
  std::transform(lines.begin(), lines.end(), lines.begin(), escapedForDot);
  return joined(lines, "<br/>");
}

/// Adds the words of `text` to the last line, and to new ones once that is full.
void flow(const std::string& text, std::vector<std::string>& lines, size_t width = kLabelWidth) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (!words.empty() && (lines.empty() || displayWidth(lines.back()) + displayWidth(text) >= width))
    lines.emplace_back();
  for (const std::string& word : words) {
    if (!lines.back().empty() && displayWidth(lines.back()) + displayWidth(word) >= width) lines.emplace_back();
    lines.back() += lines.back().empty() ? word : ' ' + word;
  }
}

/// A line for each statement, in small italics.
std::string actionMarkup(const std::string& action) {
  std::vector<std::string> statements;
  for (const auto statement : absl::StrSplit(action, "; ")) {
    std::vector<std::string> own;
    flow(std::string(statement), own, kActionWidth);
    statements.insert(statements.end(), own.begin(), own.end());
  }
  return fmt::format(R"(<font point-size="9"><i>{}</i></font>)", stacked(statements));
}

std::string markup(const Label& label, bool isAlone) {
  std::vector<std::string> lines = wrapped(label.events, kLabelWidth);
  if (!label.mark.note.empty()) {
    if (lines.empty()) lines.emplace_back();
    lines.front().insert(0, fmt::format("({}) ", label.mark.note));
  }
  flow(label.condition, lines);
  if (lines.empty() && !isAlone) lines.emplace_back("(silent)");
  std::string text = stacked(lines);
  if (!label.action.empty()) text += (text.empty() ? "" : "<br/>") + actionMarkup(label.action);
  return text.empty()
             ? text
             : fmt::format(R"(<font point-size="10" color="{}">{}</font>)", coloursOf(label.mark.tone).text, text);
}

std::string row(const std::string& content, const std::string& id = {}) {
  // Graphviz gives an id only to a cell that is a link.
  return fmt::format("<tr><td{}>{}</td></tr>", id.empty() ? "" : fmt::format(R"( id="{}" href="#")", id), content);
}

/// Its margins keep the rows apart and off the line.
std::string table(const std::string& rows) {
  return rows.empty() ? R"("")" : fmt::format(R"(<<table border="0" cellpadding="2">{}</table>>)", rows);
}

double penWidth(Tone tone) { return tone > Tone::Faded ? 1.8 : 1; }

class DotWriter {
 public:
  explicit DotWriter(const Picture& picture) : picture_(picture), diagram_(picture.diagram) {
    for (size_t index = 0; index < picture.arrows.size(); ++index) {
      const Arrow& arrow = picture.arrows[index];
      if (arrow.stays) staying_[arrow.source] = index;
      if (goesRound(arrow)) detours_.emplace(diagram_.states[outerEnd(arrow)].parent, index);
    }
  }

  std::string text() && {
    open("digraph fsm");
    line(
        R"(graph [fontname="Helvetica", fontsize=12, compound=true, newrank=true, nodesep=0.3, ranksep=0.3, pad=0.2];)");
    line(
        R"(node [fontname="Helvetica", fontsize=12, shape=box, style="rounded,filled", height=0.4, margin="0.15,0.05"];)");
    line(R"(edge [fontname="Helvetica", fontsize=10, arrowsize=0.7];)");
    for (const uint32_t machine : picture_.machines) addMachine(machine);
    for (uint32_t state = picture_.firstState(); state <= picture_.machines.back(); ++state) addDefaults(state);
    for (size_t index = 0; index < picture_.arrows.size(); ++index) addArrow(index);
    if (!picture_.overlay.caption.empty()) {
      constexpr size_t kCaptionWidth = 60;
      std::vector<std::string> lines;
      flow(printable(picture_.overlay.caption), lines, kCaptionWidth);
      line(fmt::format("label={};", table(row(stacked(lines)))));
    }
    close();
    return std::move(text_);
  }

 private:
  bool isCluster(uint32_t state) const {
    return !diagram_.isMachine(state) && !diagram_.states[state].children.empty();
  }
  uint32_t outerEnd(const Arrow& arrow) const {
    return diagram_.contains(arrow.source, arrow.target) ? arrow.source : arrow.target;
  }
  /// Graphviz cannot join a cluster to itself or to what it holds, so such an arrow goes by a label outside.
  bool goesRound(const Arrow& arrow) const {
    const uint32_t outer = outerEnd(arrow);
    return !arrow.stays && isCluster(outer) && diagram_.contains(outer, arrow.source);
  }

  std::string rowsOf(size_t index) const {
    const Arrow& arrow = picture_.arrows[index];
    std::string rows;
    for (size_t label = 0; label < arrow.labels.size(); ++label) {
      const std::string text = markup(arrow.labels[label], arrow.labels.size() == 1 && !arrow.stays);
      if (!text.empty()) rows += row(text, picture_.isToLight ? fmt::format("a{}-{}", index, label) : "");
    }
    return rows;
  }

  std::string actionLines(uint32_t state) const {
    std::string lines;
    for (const std::string& action : picture_.notesOf(state)) lines += "<br/>" + actionMarkup(action);
    return lines;
  }

  void addMachine(uint32_t machine) {
    const bool isFramed = picture_.machines.size() > 1;
    if (isFramed) {
      open(fmt::format("subgraph cluster{}", machine));
      line(fmt::format(R"(graph [label=<<b>{}</b>>, labeljust=l, color="#d0d7de", margin=12];)",
                       escapedForDot(picture_.nameOf(machine))));
    }
    if (!diagram_.states[machine].initial.empty()) addPoint(fmt::format("start{}", machine), true);
    if (picture_.hasWildcard(machine)) {
      const Colours colours = coloursOf(picture_.overlay.rest);
      line(fmt::format(R"(s{} [label=<<i>any state</i>{}>, style="rounded,dashed", color="{}", fontcolor="{}"];)",
                       machine, actionLines(machine), colours.line, colours.text));
    }
    addChildren(machine);
    if (isFramed) close();
  }

  void addChildren(uint32_t parent) {
    for (const uint32_t child : diagram_.states[parent].children) isCluster(child) ? addCluster(child) : addLeaf(child);
    for (auto [detour, end] = detours_.equal_range(parent); detour != end; ++detour) {
      line(fmt::format(R"(via{0} [shape=plain, style="", fontsize=10, label={1}];)", detour->second,
                       table(rowsOf(detour->second))));
    }
  }

  void addPoint(const std::string& name, bool isVisible) {
    line(isVisible ? fmt::format(R"({} [shape=point, width=0.12, height=0.12, color="#1f2328"];)", name)
                   : fmt::format("{} [shape=point, width=0, height=0, style=invis];", name));
  }

  void addLeaf(uint32_t index) {
    const Diagram::State& state = diagram_.states[index];
    const Tone tone = picture_.overlay.toneOf(index);
    const Colours colours = coloursOf(tone);
    std::string label = escapedForDot(picture_.nameOf(index)), shape;
    if (state.isHistory()) {
      label = state.kind == Kind::DeepHistory ? "H*" : "H";
      shape = ", shape=circle, fixedsize=true, width=0.35, height=0.35";
    }
    if (state.accepting) shape += ", peripheries=2";
    if (state.terminal) label += " ◉";
    label += actionLines(index);
    line(
        fmt::format(R"(s{0} [id="s{0}", label=<{1}>, color="{2}", fillcolor="{3}", fontcolor="{4}", penwidth={5}{6}];)",
                    index, label, colours.line, colours.fill, colours.text, penWidth(tone), shape));
  }

  void addCluster(uint32_t index) {
    const Diagram::State& state = diagram_.states[index];
    const Tone tone = picture_.overlay.toneOf(index);
    std::string label = fmt::format("<b>{}</b>{}{}", escapedForDot(picture_.nameOf(index)), state.terminal ? " ◉" : "",
                                    state.accepting ? " (accepting)" : "");
    label += actionLines(index);
    const auto own = staying_.find(index);
    label = own == staying_.end() ? '<' + label + '>' : table(row(label) + rowsOf(own->second));
    const bool isRegion = diagram_.states[state.parent].kind == Kind::Parallel;
    open(fmt::format("subgraph cluster{}", index));
    line(fmt::format(
        R"(graph [id="s{}", label={}, labeljust=l, style="rounded{}", color="{}", fontcolor="{}", penwidth={}, margin=12];)",
        index, label, isRegion ? ",dashed" : "", coloursOf(tone).line, coloursOf(tone).text, penWidth(tone)));
    addPoint(fmt::format("s{}", index), !state.initial.empty());
    addChildren(index);
    close();
  }

  /// The arrows to what a state enters by default.
  void addDefaults(uint32_t index) {
    const Diagram::State& state = diagram_.states[index];
    const std::string from = fmt::format("{}{}", diagram_.isMachine(index) ? "start" : "s", index);
    for (const uint32_t target : state.initial) {
      line(fmt::format(R"({} -> s{} [color="{}"{}{}];)", from, target, coloursOf(Tone::Plain).line,
                       state.isHistory() ? ", style=dotted" : "",
                       diagram_.contains(target, index) ? "" : clipped("lhead", target)));
    }
    if (state.kind != Kind::Parallel) return;
    // Keeps the regions side by side, under the point that arrows to the whole aim at.
    for (const uint32_t region : state.children) line(fmt::format("{} -> s{} [style=invis];", from, region));
  }

  std::string clipped(std::string_view end, uint32_t state) const {
    return isCluster(state) ? fmt::format(", {}=cluster{}", end, state) : "";
  }

  void addArrow(size_t index) {
    const Arrow& arrow = picture_.arrows[index];
    if (arrow.stays) return;
    const std::string look = fmt::format(R"(color="{}", penwidth={}{})", coloursOf(arrow.tone).line,
                                         penWidth(arrow.tone), arrow.tone >= Tone::Doubtful ? ", style=dashed" : "");
    const std::string tail = clipped("ltail", arrow.source), head = clipped("lhead", arrow.target);
    if (goesRound(arrow)) {
      line(fmt::format(R"(via{0} -> s{1} [id="a{0}", dir=none, {2}{3}];)", index, arrow.source, look,
                       clipped("lhead", arrow.source)));
      line(fmt::format(R"(via{0} -> s{1} [id="a{0}-in", {2}{3}];)", index, arrow.target, look, head));
    } else {
      line(fmt::format(R"(s{} -> s{} [id="a{}", label={}, {}{}{}];)", arrow.source, arrow.target, index,
                       table(rowsOf(index)), look, tail, head));
    }
  }

  void line(const std::string& text) { text_ += std::string(2 * depth_, ' ') + text + '\n'; }
  void open(const std::string& heading) {
    line(heading + " {");
    ++depth_;
  }
  void close() {
    --depth_;
    line("}");
  }

  const Picture& picture_;
  const Diagram& diagram_;
  std::map<uint32_t, size_t> staying_;       // The arrow that each cluster lists under its name.
  std::multimap<uint32_t, size_t> detours_;  // The arrows that go round, by the state that holds their label.
  std::string text_;
  size_t depth_ = 0;
};

}  // namespace

std::string dotText(const Picture& picture) { return DotWriter(picture).text(); }

}  // namespace fsmcheck::report
