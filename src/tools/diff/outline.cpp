#include "tools/diff/outline.hpp"

#include <algorithm>
#include <array>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/loaded_spec.hpp"
#include "fsmcheck/diagram.hpp"

namespace fsmcheck::diffs {
namespace {

using Edit = MachineDiff::Edit;

std::string oneLine(std::string text) {
  std::replace(text.begin(), text.end(), '\n', ' ');
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

class Outline {
 public:
  struct Line {
    Edit::Subject subject = Edit::Subject::State;
    uint32_t index = 0;
    std::string text;
  };

  explicit Outline(const Spec& spec) : model_(spec.loaded().model), diagram_(diagramOf(spec)) {
    absl::flat_hash_map<std::string, const model::State*> declared;
    for (const model::Machine& machine : model_.machines) {
      for (const model::State& state : machine.states) declared[qualified(machine.name, state.name)] = &state;
    }
    isInitial_.resize(diagram_.states.size());
    for (uint32_t i = 0; i < diagram_.states.size(); ++i) {
      uint32_t machine = i;
      while (!diagram_.isMachine(machine)) machine = diagram_.states[machine].parent;
      names.push_back(qualified(diagram_.states[machine].name, machine == i ? "*" : diagram_.states[i].name));
      const auto found = declared.find(names.back());
      const bool isWritten = machine != i && found != declared.end() && !found->second->added;
      declarations_.push_back(isWritten ? found->second : nullptr);
      if (declarations_.back()) written[names.back()] = i;
      for (const uint32_t state : diagram_.states[i].initial) isInitial_[state] = true;
    }
  }

  /// With each state under its old name.
  std::vector<Line> lines(const OldNames& oldNames) const {
    std::vector<Line> all;
    for (uint32_t i = 0; i < names.size(); ++i) {
      if (declarations_[i]) all.push_back({Edit::Subject::State, i});
    }
    for (uint32_t i = 0; i < diagram_.transitions.size(); ++i) {
      if (!model_.transitions[i].added) all.push_back({Edit::Subject::Transition, i});
    }
    for (Line& line : all) line.text = textOf(line, oldNames);
    return all;
  }

  Edit edit(Edit::Kind kind, const Line& line) const {
    const bool isState = line.subject == Edit::Subject::State;
    const Place place = isState ? declarations_[line.index]->place : model_.transitions[line.index].place;
    return {kind, line.subject, textOf(line, {}), place.location()};
  }

  /// The states that the line says how to enter.
  std::vector<uint32_t> targetsOf(const Line& line) const {
    return line.subject == Edit::Subject::State ? std::vector{line.index} : diagram_.transitions[line.index].targets;
  }

  /// For each state that `other` does not have: its ways in and out, in words that both versions know.
  std::vector<Features> strangers(const Outline& other, std::vector<uint32_t>& states) const {
    std::vector<uint32_t> indexOf(names.size(), Diagram::kNone);
    std::vector<Features> features;
    for (uint32_t i = 0; i < names.size(); ++i) {
      if (!declarations_[i] || other.written.contains(names[i])) continue;
      indexOf[i] = states.size();
      states.push_back(i);
      Features& own = features.emplace_back();
      if (isInitial_[i]) own.emplace_back("initial");
      if (diagram_.states[i].terminal) own.emplace_back("terminal");
      for (const uint32_t child : diagram_.states[i].children) own.push_back("holds " + names[child]);
    }
    const auto add = [&](uint32_t state, const char* way, const Diagram::Transition& transition, uint32_t neighbour) {
      if (indexOf[state] == Diagram::kNone) return;
      const std::string event = oldEventName(transition.event, {{names[transition.source], ""}});
      const bool isKnown = indexOf[neighbour] == Diagram::kNone;
      features[indexOf[state]].push_back(fmt::format("{} {} {}", way, event, isKnown ? names[neighbour] : ""));
    };
    for (const Diagram::Transition& transition : diagram_.transitions) {
      add(transition.source, "out", transition, transition.targets.empty() ? transition.source : transition.targets[0]);
      for (const uint32_t target : transition.targets) add(target, "in", transition, transition.source);
    }
    return features;
  }

  std::vector<std::string> names;                      // By the diagram's state.
  absl::flat_hash_map<std::string, uint32_t> written;  // The states that the author wrote, by name.

 private:
  std::string qualified(const std::string& machine, const std::string& state) const {
    return model_.machines.size() == 1 ? state : fmt::format("{}.{}", machine, state);
  }

  std::string textOf(const Line& line, const OldNames& oldNames) const {
    const auto nameOf = [&](uint32_t state) {
      const auto found = oldNames.find(names[state]);
      return found == oldNames.end() ? names[state] : found->second;
    };
    if (line.subject == Edit::Subject::State) {
      const Diagram::State& state = diagram_.states[line.index];
      std::string text = "state " + nameOf(line.index);
      if (!diagram_.isMachine(state.parent)) text += " in " + nameOf(state.parent);
      if (state.kind == Diagram::State::Kind::Parallel) text += ", parallel";
      if (state.isHistory()) text += state.kind == Diagram::State::Kind::DeepHistory ? ", deep history" : ", history";
      if (isInitial_[line.index]) text += ", initial";
      if (state.terminal) text += ", terminal";
      if (state.accepting && !state.terminal) text += ", accepting";
      if (!state.entry.empty()) text += fmt::format(", entry {{ {} }}", state.entry);
      if (!state.exit.empty()) text += fmt::format(", exit {{ {} }}", state.exit);
      return oneLine(std::move(text));
    }
    const Diagram::Transition& transition = diagram_.transitions[line.index];
    std::string text = nameOf(transition.source);
    if (!transition.event.empty()) text += " + " + oldEventName(transition.event, oldNames);
    if (!transition.guard.empty()) text += fmt::format(" [{}]", transition.guard);
    for (size_t i = 0; i < transition.targets.size(); ++i)
      text += (i == 0 ? " -> " : ", ") + nameOf(transition.targets[i]);
    if (!transition.outputs.empty()) text += fmt::format(" / {}", fmt::join(transition.outputs, ", "));
    if (!transition.action.empty()) text += fmt::format(" {{ {} }}", transition.action);
    return oneLine(std::move(text));
  }

  const model::Model& model_;
  const Diagram diagram_;
  std::vector<const model::State*> declarations_;  // Null for a machine, and for what a reader added.
  std::vector<bool> isInitial_;
};

}  // namespace

std::string oldEventName(const std::string& event, const OldNames& states) {
  if (!event.starts_with("after.") && !event.starts_with("done.") && !event.starts_with("error.")) return event;
  const size_t end = std::min(event.find('('), event.size());
  for (size_t dot = event.find('.'); dot < end; dot = event.find('.', dot + 1)) {
    const auto found = states.find(event.substr(dot + 1, end - dot - 1));
    if (found != states.end()) return event.substr(0, dot + 1) + found->second + event.substr(end);
  }
  return event;
}

Features featuresOf(const Spec& spec) {
  Features features;
  for (Outline::Line& line : Outline(spec).lines({})) features.push_back(std::move(line.text));
  return features;
}

Edits editsBetween(const Spec& before, const Spec& after) {
  const std::array outlines = {Outline(before), Outline(after)};
  Edits edits;
  std::vector<uint32_t> gone, come;
  for (const auto& [i, k] :
       pairByLikeness(outlines[0].strangers(outlines[1], gone), outlines[1].strangers(outlines[0], come))) {
    const std::string &oldName = outlines[0].names[gone[i]], &newName = outlines[1].names[come[k]];
    edits.oldNames[newName] = oldName;
    Edit& edit = edits.list.emplace_back(outlines[1].edit(Edit::Kind::Renamed, {Edit::Subject::State, come[k]}));
    edit.text = fmt::format("state {} is now {}", oldName, newName);
  }

  const std::array lines = {outlines[0].lines({}), outlines[1].lines(edits.oldNames)};
  absl::flat_hash_set<std::string> listed;
  const auto keep = [&](const std::string& name) {
    if (outlines[0].written.contains(name) && outlines[1].written.contains(name) && listed.insert(name).second) {
      edits.keptStates.push_back(name);
    }
  };
  for (size_t side = 0; side < 2; ++side) {
    absl::flat_hash_map<std::string_view, size_t> others;
    for (const Outline::Line& line : lines[1 - side]) ++others[line.text];
    for (const Outline::Line& line : lines[side]) {
      if (size_t& count = others[line.text]; count > 0) {
        --count;
        continue;
      }
      edits.list.push_back(outlines[side].edit(side == 0 ? Edit::Kind::Removed : Edit::Kind::Added, line));
      for (const uint32_t target : outlines[side].targetsOf(line)) keep(outlines[side].names[target]);
    }
  }
  for (const std::string& name : outlines[0].names) keep(name);
  std::stable_sort(edits.list.begin(), edits.list.end(),
                   [](const Edit& a, const Edit& b) { return a.subject < b.subject; });
  return edits;
}

}  // namespace fsmcheck::diffs
