#include "report/picture/sequence.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "report/picture/escaping.hpp"
#include "report/picture/overlay.hpp"
#include "report/text.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

/// Places each part by hand, in points from the top left.
class SequenceWriter {
 public:
  explicit SequenceWriter(const Sequence& sequence) : sequence_(sequence) {
    for (const Sequence::Lane& lane : sequence.lanes) makeRoomFor(lane.machine, kHeadingSize);
    for (const Sequence::Row& row : sequence.rows) {
      makeRoomFor(row.label, kLabelSize);
      for (const Sequence::Participant& each : row.participants) makeRoomFor(each.enters, kLabelSize);
    }
  }

  std::string text() && {
    text_ = R"(digraph sequence {
  graph [layout=nop, splines=line, outputorder=edgesfirst, pad=0.2, fontname="Helvetica", fontsize=12];
  node [shape=plain, fontname="Helvetica"];
  edge [dir=none, arrowsize=0.7];
)";
    for (size_t lane = 0; lane < sequence_.lanes.size(); ++lane) addLane(lane);
    for (size_t row = 0; row < sequence_.rows.size(); ++row) addRow(row);
    if (sequence_.loop) addLoop(*sequence_.loop);
    if (!sequence_.caption.empty()) text_ += fmt::format("  label=<{}>;\n", escapedForDot(sequence_.caption));
    return text_ + "}\n";
  }

 private:
  struct Point {
    double x = 0;
    double y = 0;
  };
  static constexpr int kHeadingSize = 12, kLabelSize = 10;
  static constexpr double kRowHeight = 36, kGap = 8, kMargin = 60;

  /// Generous, since the viewer picks the font.
  static double widthOf(const std::string& text, int size) { return 0.62 * size * displayWidth(text); }
  void makeRoomFor(const std::string& text, int size) {
    laneWidth_ = std::max(laneWidth_, widthOf(text, size) + 3 * kGap);
  }
  double xOf(size_t lane) const { return kMargin + laneWidth_ * lane; }
  static double yOf(size_t row) { return kRowHeight * (row + 1.5); }

  std::string addNode(Point at, const std::string& attributes) {
    std::string name = fmt::format("n{}", nodes_++);
    text_ += fmt::format("  {} [pos=\"{:.1f},{:.1f}\", {}];\n", name, at.x, -at.y, attributes);
    return name;
  }

  /// The text starts at `at`.
  void addText(Point at, const std::string& text, const std::string& id, std::string_view colour) {
    if (text.empty()) return;
    const double width = widthOf(text, kLabelSize);
    addNode(
        {at.x + width / 2, at.y},
        fmt::format(R"(id="{}", fontsize={}, fontcolor="{}", label=<<table border="0" cellspacing="0" cellpadding="0">)"
                    R"(<tr><td align="left" width="{:.0f}">{}</td></tr></table>>)",
                    id, kLabelSize, colour, width, escapedForDot(text)));
  }

  void addLine(Point from, Point to, const std::string& attributes) {
    const auto end = [&](Point at) { return addNode(at, "shape=point, width=0, style=invis"); };
    const std::string tail = end(from), head = end(to);
    text_ += fmt::format("  {} -> {} [{}];\n", tail, head, attributes);
  }

  void addLane(size_t lane) {
    const Colours colours = coloursOf(Tone::Plain);
    const double x = xOf(lane);
    addLine({x, 0}, {x, yOf(sequence_.rows.size()) - kGap},
            fmt::format(R"(id="lane{}", color="{}")", lane, coloursOf(Tone::Faded).line));
    addNode({x, 0},
            fmt::format(R"(shape=box, style="rounded,filled", height=0.35, fontsize={}, color="{}", )"
                        R"(fillcolor="{}", label=<<b>{}</b>>)",
                        kHeadingSize, colours.line, colours.fill, escapedForDot(sequence_.lanes[lane].machine)));
    addText({x + kGap, kRowHeight - 1.5 * kGap}, sequence_.lanes[lane].start, "note", colours.line);
  }

  void addRow(size_t index) {
    const Sequence::Row& row = sequence_.rows[index];
    const Colours colours = coloursOf(row.faults ? Tone::Bad : Tone::Plain);
    const std::string id = fmt::format("step{}", index + 1);
    const double y = yOf(index), left = xOf(row.participants.empty() ? 0 : row.participants.front().lane);
    addText({0, y}, std::to_string(index + 1), id, colours.line);
    addText({left + kGap, y - kGap}, row.label, id, colours.text);
    if (row.participants.size() > 1) {
      addLine({left, y}, {xOf(row.participants.back().lane), y},
              fmt::format(R"(id="{}", color="{}")", id, colours.line));
    }
    for (const Sequence::Participant& each : row.participants) {
      addNode({xOf(each.lane), y}, fmt::format(R"(id="{}", shape=point, width=0.1, color="{}")", id, colours.line));
      addText({xOf(each.lane) + kGap, y + kGap}, each.enters, "note", coloursOf(Tone::Plain).line);
    }
  }

  void addLoop(size_t row) {
    const Colours colours = coloursOf(Tone::Doubtful);
    const double y = yOf(row) - kRowHeight / 2, right = xOf(sequence_.lanes.size() - 1) + laneWidth_;
    addLine({0, y}, {right, y}, fmt::format(R"(style=dashed, color="{}")", colours.line));
    addText({right + kGap, y}, "repeats from here", "note", colours.text);
  }

  const Sequence& sequence_;
  double laneWidth_ = 90;
  size_t nodes_ = 0;
  std::string text_;
};

std::string mermaidRow(const Sequence::Row& row, size_t number) {
  const std::string label = escapedForMermaid(fmt::format("{}. {}{}", number, row.label, row.faults ? " (fault)" : ""));
  const size_t first = row.participants.empty() ? 0 : row.participants.front().lane;
  std::string text = row.participants.size() < 2 ? fmt::format("  Note over m{}: {}\n", first, label) : "";
  for (const Sequence::Participant& each : row.participants) {
    if (each.lane != first) text += fmt::format("  m{}->m{}: {}\n", first, each.lane, label);
  }
  for (const Sequence::Participant& each : row.participants) {
    if (!each.enters.empty())
      text += fmt::format("  Note right of m{}: {}\n", each.lane, escapedForMermaid(each.enters));
  }
  return text;
}

}  // namespace

Sequence::Sequence(const Trace& trace, const std::string& title) : caption(printable(title)), loop(trace.loop) {
  std::map<std::string, size_t> laneOf;
  std::map<std::string, size_t> columnOf;
  for (size_t i = 0; i < trace.columns.size() && trace.columns[i].isMachine; ++i) columnOf[trace.columns[i].name] = i;
  const auto stateOf = [&](size_t position, size_t lane) {
    const auto column = columnOf.find(trace.machines[lane]);
    return column == columnOf.end() ? "" : printable(valueText(trace.states[position][column->second]));
  };
  for (size_t lane = 0; lane < trace.machines.size(); ++lane) {
    laneOf[trace.machines[lane]] = lane;
    lanes.push_back({printable(trace.machines[lane]), stateOf(0, lane)});
  }
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    const TraceStep& step = trace.steps[index];
    Row& row = rows.emplace_back(Row{eventText(step), {}, index + 1 == trace.states.size()});
    if (!step.outputs.empty()) row.label += " / " + printable(joined(step.outputs));
    std::set<size_t> moving;
    for (const TakenTransition& taken : step.by) moving.insert(laneOf.at(taken.machine));
    for (const size_t lane : moving) {
      const bool stays = row.faults || stateOf(index, lane) == stateOf(index + 1, lane);
      row.participants.push_back({lane, stays ? "" : stateOf(index + 1, lane)});
    }
  }
}

std::string dotText(const Sequence& sequence) { return SequenceWriter(sequence).text(); }

std::string mermaidText(const Sequence& sequence) {
  std::string text = fmt::format("%% {}\nsequenceDiagram\n", escapedForMermaid(sequence.caption));
  for (size_t lane = 0; lane < sequence.lanes.size(); ++lane)
    text += fmt::format("  participant m{} as {}\n", lane, escapedForMermaid(sequence.lanes[lane].machine));
  for (size_t row = 0; row < sequence.rows.size(); ++row) {
    if (row == sequence.loop) text += "  loop for ever\n";
    text += mermaidRow(sequence.rows[row], row + 1);
  }
  return sequence.loop ? text + "  end\n" : text;
}

}  // namespace fsmcheck::report
