// A picture as a Mermaid state diagram. Mermaid cannot colour an arrow, so there an overlay shows in the notes alone.
#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "report/picture/escaping.hpp"
#include "report/picture/picture.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {
namespace {

using Kind = Diagram::State::Kind;

bool canBeId(const std::string& name) {
  static const std::set<std::string> keywords = {"accdescr", "acctitle", "as",           "class", "classdef", "click",
                                                 "default",  "end",      "hide",         "href",  "note",     "root",
                                                 "scale",    "state",    "statediagram", "style"};
  const auto isWord = [](char byte) { return absl::ascii_isalnum(byte) || byte == '_'; };
  const std::string lower = absl::AsciiStrToLower(name);
  return absl::ascii_isalpha(name[0]) && std::all_of(name.begin(), name.end(), isWord) && !keywords.contains(lower) &&
         !lower.ends_with("direction") && !name.ends_with('_') && !name.ends_with("_start") && !name.ends_with("_end");
}

std::string labelText(const Label& label) {
  std::vector<std::string> parts = {label.mark.note.empty() ? "" : '(' + label.mark.note + ')', joined(label.events),
                                    label.condition, label.action.empty() ? "" : "{ " + label.action + " }"};
  std::erase(parts, "");
  return escapedForMermaid(joined(parts, " "));
}

class MermaidWriter {
 public:
  explicit MermaidWriter(const Picture& picture) : picture_(picture), diagram_(picture.diagram) {
    std::map<std::string_view, size_t> uses;
    for (uint32_t index = 0; index < diagram_.states.size(); ++index)
      uses[diagram_.states[index].name] += isFramed() || !diagram_.isMachine(index);
    for (const Diagram::State& state : diagram_.states) {
      // No name that is its own id ends in an underscore.
      ids_.push_back(canBeId(state.name) && uses[state.name] == 1 ? state.name : fmt::format("s{}_", ids_.size()));
    }
  }

  std::string text() && {
    if (const std::string& caption = picture_.overlay.caption; !caption.empty())
      line(0, "%% " + escapedForMermaid(printable(caption)));
    line(0, "stateDiagram-v2");
    for (const uint32_t machine : diagram_.machines) isFramed() ? addState(machine, 1) : addContents(machine, 1);
    for (const Arrow& arrow : picture_.arrows) addArrow(arrow);
    for (uint32_t state = 0; state < ids_.size(); ++state) addActions(state);
    addClasses();
    return std::move(text_);
  }

 private:
  bool isFramed() const { return diagram_.machines.size() > 1; }
  std::string endOf(uint32_t state) const {
    return diagram_.isMachine(state) ? fmt::format("any{}_", state) : ids_[state];
  }

  void addState(uint32_t index, size_t depth) {
    const Diagram::State& state = diagram_.states[index];
    const std::string& id = ids_[index];
    const std::string name = state.kind == Kind::DeepHistory ? "H*" : state.isHistory() ? "H" : picture_.nameOf(index);
    if (name != id) line(depth, fmt::format("state \"{}\" as {}", name.empty() ? " " : escapedForMermaid(name), id));
    if (state.children.empty()) return name == id ? line(depth, id) : void();
    line(depth, fmt::format("state {} {{", id));
    addContents(index, depth + 1);
    line(depth, "}");
  }

  void addContents(uint32_t index, size_t depth) {
    const Diagram::State& state = diagram_.states[index];
    if (diagram_.isMachine(index) && picture_.hasWildcard(index))
      line(depth, fmt::format("state \"any state\" as {}", endOf(index)));
    for (const uint32_t child : state.children) {
      const bool isRegion = state.kind == Kind::Parallel && !diagram_.states[child].isHistory();
      if (isRegion && child != state.children.front()) line(depth, "--");
      addState(child, depth);
      if (isRegion) line(depth, "[*] --> " + ids_[child]);
      if (diagram_.states[child].terminal) line(depth, ids_[child] + " --> [*]");
    }
    for (uint32_t target : state.initial) {
      // Mermaid would move a deeper state out of its parent, to where it is mentioned.
      const uint32_t meant = target;
      while (diagram_.states[target].parent != index) target = diagram_.states[target].parent;
      line(depth,
           "[*] --> " + ids_[target] + (target == meant ? "" : " : in " + escapedForMermaid(picture_.nameOf(meant))));
    }
  }

  void addArrow(const Arrow& arrow) {
    std::vector<std::string> labels;
    labels.reserve(arrow.labels.size());
    for (const Label& label : arrow.labels) {
      const std::string text = labelText(label);
      labels.push_back(text.empty() && arrow.labels.size() > 1 ? "(silent)" : text);
    }
    const std::string label = joined(labels, "<br>");
    line(1, fmt::format("{} --> {}{}{}", endOf(arrow.source), endOf(arrow.target), label.empty() ? "" : " : ", label));
  }

  void addActions(uint32_t state) {
    std::vector<std::string> actions = picture_.notesOf(state);
    std::transform(actions.begin(), actions.end(), actions.begin(), escapedForMermaid);
    if (!actions.empty()) line(1, fmt::format("note right of {} : {}", endOf(state), joined(actions, "<br>")));
  }

  void addClasses() {
    std::map<Tone, std::vector<std::string>> toned;
    std::vector<std::string> accepting;
    for (uint32_t index = 0; index < diagram_.states.size(); ++index) {
      const Diagram::State& state = diagram_.states[index];
      const Tone tone = picture_.overlay.toneOf(index);
      if (state.accepting && !state.terminal) accepting.push_back(ids_[index]);
      if (tone > Tone::Faded && state.children.empty()) toned[tone].push_back(ids_[index]);
    }
    const auto add = [&](const std::string& name, const std::string& style, const std::vector<std::string>& ids) {
      line(1, fmt::format("classDef {} {}", name, style));
      line(1, fmt::format("class {} {}", joined(ids, ","), name));
    };
    if (!accepting.empty()) add("accepting", "stroke-width:4px", accepting);
    for (const auto& [tone, ids] : toned) {
      const Colours colours = coloursOf(tone);
      add(tone == Tone::Last ? "last" : "visited",
          fmt::format("fill:{},stroke:{},color:{}", colours.fill, colours.line, colours.text), ids);
    }
  }

  void line(size_t depth, const std::string& text) { text_ += std::string(2 * depth, ' ') + text + '\n'; }

  const Picture& picture_;
  const Diagram& diagram_;
  std::vector<std::string> ids_;
  std::string text_;
};

}  // namespace

std::string mermaidText(const Picture& picture) { return MermaidWriter(picture).text(); }

}  // namespace fsmcheck::report
