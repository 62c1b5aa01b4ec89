#include "report/picture/sequence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "report/picture/escaping.hpp"
#include "report/picture/overlay.hpp"
#include "report/text.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

/// The lanes from the first to the last that the row touches.
std::pair<size_t, size_t> lanesOf(const Sequence::Row& row) {
  std::set<size_t> lanes;
  for (const Sequence::Participant& each : row.participants) lanes.insert(each.lane);
  for (const Sequence::Arrival& each : row.arrivals) lanes.insert(each.from);
  return lanes.empty() ? std::pair<size_t, size_t>() : std::pair(*lanes.begin(), *lanes.rbegin());
}

/// Places each part by hand, in points from the top left.
class SequenceWriter {
 public:
  explicit SequenceWriter(const Sequence& sequence) : sequence_(sequence), tracks_(sequence.lanes.size()) {
    for (const Sequence::Lane& lane : sequence.lanes) {
      makeRoomFor(widthOf(lane.machine, kHeadingSize));
      makeRoomFor(widthOf(lane.start));
    }
    for (const Sequence::Row& row : sequence.rows) {
      const auto [first, last] = lanesOf(row);
      makeRoomFor(widthOf(row.label) / std::max<size_t>(1, last - first));
      for (const Sequence::Participant& each : row.participants) makeRoomFor(widthOf(each.enters));
      for (const Sequence::Stray& each : row.strays) makeRoomFor(widthOf(each.text) + kStub);
      timeWidth_ = std::max(timeWidth_, widthOf(row.time));
      ys_.push_back(ys_.back() + kRowHeight + kLineHeight * row.strays.size());
    }
  }

  std::string text() && {
    text_ = R"(digraph sequence {
  graph [layout=nop, splines=line, outputorder=edgesfirst, pad=0.2, fontname="Helvetica", fontsize=12];
  node [shape=plain, fontname="Helvetica"];
  edge [dir=none, arrowsize=0.7];
)";
    for (size_t lane = 0; lane < sequence_.lanes.size(); ++lane) addLane(lane);
    addStrays(0);
    for (size_t row = 1; row < sequence_.rows.size(); ++row) addRow(row);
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
  static constexpr double kRowHeight = 36, kLineHeight = 14, kGap = 8, kStub = 36, kNumberWidth = 30;

  /// Generous, since the viewer picks the font.
  static double widthOf(const std::string& text, int size = kLabelSize) { return 0.62 * size * displayWidth(text); }
  void makeRoomFor(double width) { laneWidth_ = std::max(laneWidth_, width + 3 * kGap); }
  double xOf(size_t lane) const { return 2 * kNumberWidth + timeWidth_ + laneWidth_ * lane; }
  static std::string idOf(size_t row) { return fmt::format("step{}", row); }

  std::string addNode(Point at, const std::string& attributes) {
    std::string name = fmt::format("n{}", nodes_++);
    text_ += fmt::format("  {} [pos=\"{:.1f},{:.1f}\", {}];\n", name, at.x, -at.y, attributes);
    return name;
  }

  /// The text starts at `at`.
  void addText(Point at, const std::string& text, const std::string& id, std::string_view colour) {
    if (text.empty()) return;
    const double width = widthOf(text);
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
    addLine({x, 0}, {x, ys_.back() - kGap},
            fmt::format(R"(id="lane{}", color="{}")", lane, coloursOf(Tone::Faded).line));
    addNode({x, 0},
            fmt::format(R"(shape=box, style="rounded,filled", height=0.35, fontsize={}, color="{}", )"
                        R"(fillcolor="{}", label=<<b>{}</b>>)",
                        kHeadingSize, colours.line, colours.fill, escapedForDot(sequence_.lanes[lane].machine)));
    addText({x + kGap, ys_[0] + kGap}, sequence_.lanes[lane].start, "note", colours.line);
  }

  void addRow(size_t number) {
    const Sequence::Row& row = sequence_.rows[number];
    const Colours colours = coloursOf(row.faults ? Tone::Bad : Tone::Plain);
    const std::string id = idOf(number), look = fmt::format(R"(id="{}", color="{}")", id, colours.line);
    const double y = ys_[number];
    const auto [first, last] = lanesOf(row);
    addText({0, y}, std::to_string(number), id, colours.line);
    addText({kNumberWidth, y}, row.time, id, colours.line);
    addText({xOf(first) + kGap, y - kGap}, row.label, id, colours.text);
    if (row.arrivals.empty() && first != last) addLine({xOf(first), y}, {xOf(last), y}, look);
    for (const Sequence::Arrival& each : row.arrivals) addArrival(each, number, look);
    for (const Sequence::Participant& each : row.participants) {
      addNode({xOf(each.lane), y}, "shape=point, width=0.1, " + look);
      addText({xOf(each.lane) + kGap, y + kGap}, each.enters, "note", coloursOf(Tone::Plain).line);
    }
    addStrays(number);
  }

  /// A message runs down beside its sender's lane while it is under way, so that it crosses no text.
  void addArrival(const Sequence::Arrival& arrival, size_t number, const std::string& look) {
    Point from{xOf(arrival.from), ys_[arrival.sent]};
    if (arrival.sent < number) {
      const Point turn{from.x - offsetOfTrack(arrival, number), from.y + kGap / 2};
      addLine(from, turn, look);
      from = {turn.x, ys_[number]};
      addLine(turn, from, look);
    }
    const double to = xOf(arrival.to);
    addLine(from, {to + (from.x < to ? -kGap : kGap) / 2, from.y}, "dir=forward, " + look);
  }

  /// The nearest track that is free. Messages beyond the last track share it.
  double offsetOfTrack(const Sequence::Arrival& arrival, size_t number) {
    Tracks& tracks = tracks_[arrival.from];
    size_t track = 0;
    while (track + 1 < tracks.size() && tracks[track] > arrival.sent) ++track;
    tracks[track] = number;
    return kGap + 4.0 * track;
  }

  void addStrays(size_t number) {
    double y = ys_[number] + kGap;
    for (const Sequence::Stray& stray : sequence_.rows[number].strays) {
      const Colours colours = coloursOf(stray.isLost ? Tone::Doubtful : Tone::Plain);
      const std::string id = stray.isLost ? "lost" : "note";
      const double x = xOf(stray.from);
      y += kLineHeight;
      addLine({x, y}, {x + kStub - kGap / 2, y},
              fmt::format(R"(id="{}", color="{}", style=dashed, dir=forward, arrowhead={})", id, colours.line,
                          stray.isLost ? "tee" : "empty"));
      addText({x + kStub, y}, stray.text, id, colours.text);
    }
  }

  void addLoop(size_t row) {
    const Colours colours = coloursOf(Tone::Doubtful);
    const double y = ys_[row] - kRowHeight / 2, right = xOf(sequence_.lanes.size() - 1) + laneWidth_;
    addLine({0, y}, {right, y}, fmt::format(R"(style=dashed, color="{}")", colours.line));
    addText({right + kGap, y}, "repeats from here", "note", colours.text);
  }

  using Tracks = std::array<size_t, 4>;  // Beside a lane: the step up to which each is taken.

  const Sequence& sequence_;
  std::vector<Tracks> tracks_;
  std::vector<double> ys_ = {kRowHeight / 2};  // Of each row, and of the end.
  double laneWidth_ = 90;
  double timeWidth_ = 0;
  size_t nodes_ = 0;
  std::string text_;
};

std::string mermaidStrays(const Sequence::Row& row) {
  std::string text;
  for (const Sequence::Stray& each : row.strays)
    text += fmt::format("  m{0}--{1}m{0}: {2}\n", each.from, each.isLost ? 'x' : ')', escapedForMermaid(each.text));
  return text;
}

std::string mermaidRow(const Sequence::Row& row, size_t number) {
  const std::string label = escapedForMermaid(fmt::format(
      "{}. {}{}{}", number, row.label, row.time.empty() ? "" : " " + row.time, row.faults ? " (fault)" : ""));
  const auto [first, last] = lanesOf(row);
  std::string text = row.arrivals.empty() && first == last ? fmt::format("  Note over m{}: {}\n", first, label) : "";
  for (const Sequence::Arrival& each : row.arrivals) {
    text += each.sent == number
                ? fmt::format("  m{}->>m{}: {}\n", each.from, each.to, label)
                : fmt::format("  m{}-)m{}: {}, sent at step {}\n", each.from, each.to, label, each.sent);
  }
  for (const Sequence::Participant& each : row.participants) {
    if (row.arrivals.empty() && each.lane != first) text += fmt::format("  m{}->m{}: {}\n", first, each.lane, label);
  }
  for (const Sequence::Participant& each : row.participants) {
    if (!each.enters.empty())
      text += fmt::format("  Note right of m{}: {}\n", each.lane, escapedForMermaid(each.enters));
  }
  return text + mermaidStrays(row);
}

}  // namespace

Sequence::Sequence(const Trace& trace, const std::string& title) : caption(printable(title)), rows(1) {
  if (trace.loop) loop = *trace.loop + 1;
  std::map<std::string, size_t> columnOf;
  for (size_t i = 0; i < trace.columns.size() && trace.columns[i].isMachine; ++i) columnOf[trace.columns[i].name] = i;
  const auto stateOf = [&](size_t position, size_t lane) {
    const auto column = columnOf.find(trace.machines[lane]);
    return column == columnOf.end() ? "" : valueText(trace.states[position][column->second]);
  };
  for (size_t lane = 0; lane < trace.machines.size(); ++lane) {
    laneOf_[trace.machines[lane]] = lane;
    lanes.push_back({printable(trace.machines[lane]), stateOf(0, lane)});
  }
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    const TraceStep& step = trace.steps[index];
    Row& row = rows.emplace_back(Row{.label = eventText(step), .faults = index + 1 == trace.states.size()});
    if (!step.outputs.empty()) row.label += " / " + printable(joined(step.outputs));
    if (!row.faults && !trace.columns.empty() && trace.columns.back().isTime)
      row.time = "at time " + trace.states[index + 1].back().text;
    std::set<size_t> moving;
    for (const TakenTransition& taken : step.by) moving.insert(laneOf(taken.machine));
    for (const size_t lane : moving) {
      const bool stays = row.faults || stateOf(index, lane) == stateOf(index + 1, lane);
      row.participants.push_back({lane, stays ? "" : stateOf(index + 1, lane)});
    }
  }
  addMessages(trace);
}

void Sequence::addMessages(const Trace& trace) {
  for (const TraceMessage& message : trace.messages) {
    const size_t from = laneOf(message.sender), sent = message.sent ? *message.sent + 1 : 0;
    for (const TraceMessage::Receipt& each : message.receipts)
      rows[each.step + 1].arrivals.push_back({from, laneOf(each.machine), sent});
    const std::string text = printable(fmt::format("{}.{}", message.channel, message.value.text));
    if (message.receipts.empty()) {
      rows[sent].strays.push_back({from, text + (message.isLost ? " is lost" : " is under way"), message.isLost});
    } else if (message.receipts.front().step == message.sent) {
      // The step is named after the sender's event.
      rows[sent].label = trace.steps[sent - 1].event ? fmt::format("{}, {}", rows[sent].label, text)
                                                     : text + rows[sent].label.substr(eventText({}).size());
    }
  }
}

std::string dotText(const Sequence& sequence) { return SequenceWriter(sequence).text(); }

std::string mermaidText(const Sequence& sequence) {
  std::string text = fmt::format("%% {}\nsequenceDiagram\n", escapedForMermaid(sequence.caption));
  for (size_t lane = 0; lane < sequence.lanes.size(); ++lane)
    text += fmt::format("  participant m{} as {}\n", lane, escapedForMermaid(sequence.lanes[lane].machine));
  text += mermaidStrays(sequence.rows[0]);
  for (size_t row = 1; row < sequence.rows.size(); ++row) {
    if (row == sequence.loop) text += "  loop for ever\n";
    text += mermaidRow(sequence.rows[row], row);
  }
  return sequence.loop ? text + "  end\n" : text;
}

}  // namespace fsmcheck::report
