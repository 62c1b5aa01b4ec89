// A test sends the events of a trace, and checks the transitions, states and data of each step. Where the trace rests
// on code that was not translated, the guard is stubbed and the data is not checked. The driver that does so is in the
// .js files here, and goes at the end of each file of tests.
#include "fsmcheck/vitest.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "check/xstate_code.hpp"
#include "model/chart.hpp"
#include "system/firing.hpp"
#include "tools/gen/vitest/literals.hpp"
#include "tools/gen/vitest/uncertainty.hpp"

namespace fsmcheck {
namespace gen {

extern const std::string_view kVitestDriver, kVitestCapture, kXstate4Driver, kXstate5Driver;

namespace {

using Code = syntax::XstateCode;

uint32_t subjectOf(const LoadedSpec& spec) {
  const Code* code = spec.origin.xstate.get();
  const auto& machines = spec.model.machines;
  const auto isSubject = [&](const model::Machine& machine) { return xstateCodeOf(spec, machine) != nullptr; };
  if (std::count_if(machines.begin(), machines.end(), isSubject) != 1) {
    throw InputError(
        fmt::format("Vitest tests drive one XState machine, and {} is not one and does not import just one", spec.path),
        "for other machines, use --itf, -o F.json or `gen --tests`");
  }
  if (code->access == Code::Access::Config && code->exportName.empty())
    fail(code->states.at(code->root).place, "a test cannot get hold of this configuration", "export it");
  return std::find_if(machines.begin(), machines.end(), isSubject) - machines.begin();
}

class VitestWriter {
 public:
  VitestWriter(const LoadedSpec& spec, uint32_t subject)
      : spec_(spec),
        model_(spec.model),
        code_(*spec.origin.xstate),
        subject_(subject),
        machine_(model_.machines[subject]),
        uncertainty_(model_, machine_) {
    const std::string prefix = machine_.name + '.';
    for (const model::Variable& variable : model_.variables) {
      if (variable.machine != subject) continue;
      if (variable.name.starts_with(prefix)) slots_.emplace(variable.name.substr(prefix.size()), variable.firstSlot);
      slots_[variable.name] = variable.firstSlot;
    }
    nameTransitions();
  }

  VitestFile write(const std::vector<TitledTrace>& tests, const std::string& path) && {
    std::string text = head(path);
    for (const TitledTrace& test : tests) text += testOf(test);
    if (tests.empty()) text += "\ntest('starts', () => {\n  start({});\n});\n";
    text += fmt::format("\n{}\n{}", kVitestDriver, code_.isVersion4 ? kXstate4Driver : kXstate5Driver);
    return {std::move(text), std::move(warnings_)};
  }

 private:
  std::string pathOf(const std::string& state) const {
    return fmt::format("{}", fmt::join(code_.states.at(state).keys, "."));
  }

  /// As the driver's `nameOf`.
  std::string nameOf(const Code::Transition& transition) const {
    return fmt::format("{} + {}{}", transition.state == code_.root ? "*" : pathOf(transition.state),
                       transition.type.empty() ? "always" : transition.type,
                       transition.rank == 0 ? "" : fmt::format(" #{}", transition.rank + 1));
  }

  void nameTransitions() {
    for (const Code::Transition* written : writtenTransitions(model_, subject_, code_)) {
      const model::Transition& row = model_.transitions[names_.size()];
      names_.push_back(written ? nameOf(*written) : "");
      if (written && uncertainty_.ofGuard(row)) stubbed_.insert(names_.back());
    }
  }

  std::string head(const std::string& path) const {
    namespace fs = std::filesystem;
    const std::string relative = fs::relative(code_.path, fs::absolute(path).parent_path()).string();
    const std::string module = jsString(relative.starts_with("../") ? relative : "./" + relative);
    const bool captures = code_.access == Code::Access::Factory || code_.access == Code::Access::Hidden;
    std::string text = fmt::format(
        "{} from {}, which replaces this file when it is run again.\n// @ts-nocheck\n"
        "import {{ expect, test{} }} from 'vitest';\n",
        VitestFile::kMark, jsString(fs::path(code_.path).filename().string()), captures ? ", vi" : "");
    if (!code_.isVersion4 || code_.access == Code::Access::Config) text += "import * as xstate from 'xstate';\n";
    const std::string imported = fmt::format("import {{ {} as subject }} from {};\n", code_.exportName, module);
    if (captures) {
      std::vector<std::string> keys;
      for (const auto& [name, state] : code_.states) {
        if (state.keys.size() == 1) keys.push_back(state.keys[0]);
      }
      text += code_.access == Code::Access::Factory ? imported : fmt::format("import {};\n", module);
      text += fmt::format("\n{}\n{}const machine = findMade({}, {});\n", kVitestCapture,
                          code_.access == Code::Access::Factory
                              ? "subject(...Array.from({ length: subject.length }, () => standIn()));\n"
                              : "",
                          jsString(code_.id), jsStrings(keys));
    } else {
      text += imported + (code_.access == Code::Access::Config ? "\nconst machine = xstate.createMachine(subject);\n"
                                                               : "\nconst machine = subject;\n");
    }
    text +=
        "\n// These guards depend on code that fsmcheck could not follow, so each gives the answer that its step "
        "needs.\n"
        "const stubbedGuards = [";
    for (const std::string& name : stubbed_) text += fmt::format("\n  {},", jsString(name));
    return text + (stubbed_.empty() ? "];\n" : "\n];\n");
  }

  std::vector<std::string> contextOf(const State& state, Purpose purpose) const {
    const auto valueOf = [&](const std::string& name) -> std::optional<SortedValue> {
      const auto slot = slots_.find(name);
      if (slot == slots_.end() || uncertainty_.ofSlot(slot->second)) return {};
      const model::Slot& declared = model_.slots[slot->second];
      if (purpose == Purpose::Give && declared.initial.size() == 1) return {};
      return SortedValue{state[slot->second], declared.term.sort()};
    };
    return jsMembers(code_.context, valueOf, purpose);
  }

  bool hasCrashed(const State& state) const {
    return !code_.crashFlag.empty() && state[slots_.at(code_.crashFlag)].isTrue();
  }

  /// `known` is the context that has been checked so far, of which only what changes is checked again.
  std::vector<std::string> outcomeOf(const Step& step, std::vector<std::string>& known) const {
    std::vector<std::string> taken, states, members;
    for (const uint32_t transition : step.transitions) {
      if (!names_[transition].empty()) taken.push_back(names_[transition]);
    }
    if (!taken.empty()) members.push_back("takes: " + jsStrings(taken));
    if (hasCrashed(step.after)) {
      members.emplace_back("crashes: true");
      return members;
    }
    for (const uint32_t leaf : model::activeLeaves(machine_, step.after)) {
      const std::string& name = machine_.states[leaf].name;
      if (code_.states.contains(name) && name != code_.root) states.push_back(pathOf(name));
    }
    members.push_back("states: " + jsStrings(states));
    const std::vector<std::string> context = contextOf(step.after, Purpose::Expect);
    std::vector<std::string> changed;
    std::copy_if(context.begin(), context.end(), std::back_inserter(changed),
                 [&](const std::string& each) { return std::count(known.begin(), known.end(), each) == 0; });
    if (!changed.empty()) members.push_back("context: " + jsObject(changed));
    known = context;
    return members;
  }

  std::string eventOf(const Step& step, const Code::Event& event) const {
    const auto valueOf = [&](const std::string& name) -> std::optional<SortedValue> {
      for (const model::Parameter& parameter : model_.events[step.event].parameters) {
        if (parameter.name == name)
          return SortedValue{step.firings.front().valueOf(parameter.term), parameter.term.sort()};
      }
      return {};
    };
    std::vector<std::string> members = jsMembers(event.payload, valueOf, Purpose::Give);
    members.insert(members.begin(), "type: " + jsString(event.type));
    return jsObject(members);
  }

  /// Why no test can make the real machine take the step, or nothing.
  const char* obstacleTo(const Step& step, const State& before, const Code::Event* event) const {
    if (step.fault) return "the spec faults there";
    if (!event && !step.firings.empty() && !spec_.system.actions[step.firings.front().action].internal)
      return "it stands for something that an action with no implementation might do";
    if (uncertainty_.ofRaising(step, before)) return "what it raises depends on code that was not translated";
    const bool isFailure =
        event && (event->type.starts_with("xstate.error.") || event->type.starts_with("error.platform."));
    const bool mayNotThrow = hasCrashed(step.after) && !isFailure && uncertainty_.ofSlot(slots_.at(code_.crashFlag));
    return mayNotThrow ? "it needs code that was not translated to throw" : nullptr;
  }

  std::string testOf(const TitledTrace& test) {
    if (!test.trace.execution)
      throw InputError(fmt::format("the trace of {} is not one of this machine alone", test.title));
    const Execution& execution = *test.trace.execution;
    Step start{.after = execution.unsettledStart};
    for (const Firing& firing : execution.settling) fire(spec_.system, firing, start);
    if (const char* obstacle = obstacleTo(start, execution.unsettledStart, nullptr)) {
      warn(test.title, 0, obstacle, machine_.place);
      return fmt::format("\n// Its start cannot be forced: {}.\ntest.todo({});\n", obstacle, jsString(test.title));
    }
    std::vector<std::string> known, members = outcomeOf(start, known);
    if (const auto given = contextOf(execution.unsettledStart, Purpose::Give); !given.empty())
      members.insert(members.begin(), "given: " + jsObject(given));
    std::string body;
    for (size_t position = 0; position < execution.steps.size(); ++position) {
      const Step& step = execution.steps[position];
      const auto found = step.event == kNone ? code_.events.end() : code_.events.find(model_.events[step.event].name);
      const Code::Event* event = found == code_.events.end() ? nullptr : &found->second;
      if (execution.loop == position) body += "  // The steps from here on can repeat for ever.\n";
      if (std::count(step.machines.begin(), step.machines.end(), subject_) == 0) continue;
      if (const char* obstacle = obstacleTo(step, execution.state(position), event)) {
        warn(test.title, position + 1, obstacle,
             step.transitions.empty() ? machine_.place : model_.transitions[step.transitions[0]].place);
        body += fmt::format("  // Step {} cannot be forced: {}.\n", position + 1, obstacle);
        break;
      }
      if (position + 1 == execution.steps.size()) known.clear();
      body += fmt::format("  run.send({}, {});\n", eventOf(step, *event), jsObject(outcomeOf(step, known)));
    }
    return fmt::format("\ntest({}, () => {{\n  {}start({});\n{}}});\n", jsString(test.title),
                       body.find("  run.") == std::string::npos ? "" : "const run = ", jsObject(members), body);
  }

  void warn(const std::string& title, size_t step, const char* obstacle, Place place) {
    warnings_.push_back(
        diagnose(Diagnostic::Severity::Warning, place,
                 fmt::format("the Vitest test '{}' ends before step {}, since {}", title, step, obstacle)));
  }

  const LoadedSpec& spec_;
  const model::Model& model_;
  const Code& code_;
  uint32_t subject_;
  const model::Machine& machine_;
  Uncertainty uncertainty_;
  std::map<std::string, uint32_t> slots_;  // By the name that the reader gave a variable.
  std::vector<std::string> names_;         // By transition; empty for one that the code does not have.
  std::set<std::string> stubbed_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace
}  // namespace gen

void requireVitestSubject(const Spec& spec) { gen::subjectOf(spec.loaded()); }

VitestFile vitestFile(const Spec& spec, const std::vector<TitledTrace>& tests, const std::string& path) {
  return gen::VitestWriter(spec.loaded(), gen::subjectOf(spec.loaded())).write(tests, path);
}

}  // namespace fsmcheck
