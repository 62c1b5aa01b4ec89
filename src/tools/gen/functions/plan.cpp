#include "tools/gen/functions/plan.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "tools/gen/text.hpp"

namespace fsmcheck::gen {
namespace {

/// Names that the templates declare, with `$` and `@` as in Plan::fill.
constexpr std::string_view kOwnNames[] = {
    "$state_t",          "$state_data_t",  "$state_names",    "state_names",        "$state_table",
    "$transition_table", "$state_func_t",  "state_func_t",    "$transition_func_t", "transition_func_t",
    "$run_state",        "$is_legal_move", "$is_final_state", "$on_sigint",         "@NUM_STATES",
    "@NO_CHANGE",        "@UNIMPLEMENTED", "@INITIAL_STATE",  "FiniteStateMachine", "T",
    "%STEM%_H",          "%STEM%_HPP"};

std::string stateFunctionOf(const Diagram::Node& node) {
  const bool isPlain = node.label.empty() || (node.label == node.id && !node.id.starts_with("do_"));
  return isPlain ? "do_" + node.id : node.label;
}

std::string transitionFunctionOf(const Diagram& diagram, const Diagram::Edge& edge) {
  if (edge.label.find('#') == std::string::npos) return edge.label;
  return diagram.nodes[edge.from].id + "_to_" + diagram.nodes[edge.to].id;
}

bool has(const std::vector<uint32_t>& list, uint32_t item) { return std::count(list.begin(), list.end(), item) > 0; }

template <class Test>
std::string isAmong(const std::vector<Plan::State>& states, Test test) {
  std::vector<std::string> cases;
  for (const Plan::State& state : states) {
    if (test(state)) cases.push_back("state == " + state.constant);
  }
  return cases.empty() ? "((void)state, 0)" : absl::StrJoin(cases, " || ");
}

}  // namespace

std::string namespaceOf(const GenOptions& options) { return namespaceOf(options, "FSM"); }

Plan::Plan(const Diagram& diagram, const GenOptions& options, const std::set<std::string_view>& defined,
           Diagnostics& diagnostics)
    : diagram(diagram), options(options), prefix(options.prefix.empty() ? "" : Scope().claim(options.prefix + "_")) {
  const bool isCpp = options.language == GenOptions::Language::Cpp;
  Scope scope;
  for (const Diagram::Node& node : diagram.nodes) states.push_back({node.id});
  // Names that are fit to use go first, so that no mangled name takes theirs.
  for (const bool fit : {true, false}) {
    for (State& state : states) {
      if ((word(state.id) == state.id) == fit) state.constant = scope.claim(upper(prefix + "STATE_" + word(state.id)));
    }
  }
  for (const std::string_view name : kOwnNames) scope.claim(fill(name));
  for (const State& state : states) {
    if (diagram.stopState.empty() || state.id != diagram.stopState) continue;
    stop = &state;
    stopFlag = scope.claim(isCpp ? state.id + "_requested" : "_exit_request");
  }

  using Key = std::pair<bool, std::string>;  // Whether it is for a state, and its name as written.
  std::vector<Key> keys;
  for (const Diagram::Node& node : diagram.nodes) keys.emplace_back(true, stateFunctionOf(node));
  for (const Diagram::Edge& edge : diagram.edges) keys.emplace_back(false, transitionFunctionOf(diagram, edge));
  std::map<Key, std::string> names;
  for (const bool fit : {true, false}) {
    for (const Key& key : keys) {
      if (key.second.empty() || (word(key.second) == key.second) != fit || names.contains(key)) continue;
      const std::string name = word(prefix + key.second);
      names[key] = scope.claim(!isCpp && isLibraryName(name) && !defined.contains(name) ? name + '_' : name);
    }
  }
  std::map<Key, size_t> indices;
  const auto functionFor = [&](const Key& key) -> Function& {
    const auto [entry, isNew] = indices.try_emplace(key, functions.size());
    return isNew ? functions.emplace_back(Function{names.at(key), key.first}) : functions[entry->second];
  };

  for (const Diagram::Edge& edge : diagram.edges) {
    if (!has(states[edge.from].next, edge.to)) states[edge.from].next.push_back(edge.to);
  }
  for (uint32_t index = 0; index < states.size(); ++index) {
    State& state = states[index];
    state.isInterruptible = stop != nullptr && has(state.next, index);
    std::vector<std::string> legal;
    if (state.next.empty() || has(state.next, index)) legal.push_back(fill("@NO_CHANGE"));
    for (const uint32_t next : state.next) legal.push_back(states[next].constant);
    Function& function = functionFor(keys[index]);
    state.function = function.name;
    function.firstChoice = legal.front();
    function.comment +=
        fmt::format("// Runs in state {}. Legal next states: {}\n", remark(state.id), absl::StrJoin(legal, ", "));
    if (state.isInterruptible) function.comment += fmt::format("// SIGINT leads from here to {}.\n", stop->constant);
  }
  for (size_t index = 0; index < diagram.edges.size(); ++index) {
    const Diagram::Edge& edge = diagram.edges[index];
    const Key& key = keys[states.size() + index];
    if (key.second.empty()) continue;
    Function& function = functionFor(key);
    const std::string route = fmt::format("from {} to {}", states[edge.from].id, states[edge.to].id);
    std::string& call = states[edge.from].calls[edge.to];
    if (!call.empty() && call != function.name) {
      diagnostics.warning(edge.place,
                          fmt::format("a state function cannot choose between two edges {}, so the code calls {} and "
                                      "not {}",
                                      route, function.name, call),
                          "put a state on one of the edges, or use --style events");
    }
    if (call != function.name) function.comment += fmt::format("// For the transition {}.\n", remark(route));
    call = function.name;
  }
}

std::string Plan::fill(std::string_view text, std::map<std::string, std::string> values) const {
  values.insert({{"$", prefix},
                 {"@", upper(prefix)},
                 {"%BASE%", baseName(options)},
                 {"%STEM%", macroStem(options)},
                 {"%SPACE%", namespaceOf(options)},
                 {"%INITIAL%", states[diagram.initial].constant}});
  return absl::StrReplaceAll(std::string(text), values);
}

std::string Plan::constants() const {
  std::string lines;
  for (const State& state : states) lines += fmt::format("  {},\n", state.constant);
  return lines;
}

std::string Plan::legality() const {
  std::string lines = "  switch (from) {\n";
  for (const State& state : states) {
    std::vector<std::string> cases;
    for (const uint32_t next : state.next) cases.push_back("to == " + states[next].constant);
    lines += fmt::format("    case {}: return {};\n", state.constant,
                         cases.empty() ? "to == from" : absl::StrJoin(cases, " || "));
  }
  return lines + "    default: return 0;\n  }\n";
}

std::string Plan::isFinal() const {
  return isAmong(states, [](const State& state) { return state.next.empty(); });
}

std::string Plan::isInterruptible() const {
  return isAmong(states, [](const State& state) { return state.isInterruptible; });
}

}  // namespace fsmcheck::gen
