#include "tools/gen/events/test_program.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "model/data/layout.hpp"
#include "system/firing.hpp"
#include "system/random_walk.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"

namespace fsmcheck::gen {
namespace {

constexpr size_t kWalkSteps = 40;
constexpr int64_t kValueParts = 20;
constexpr int64_t kFinestWait = 1024;  // As a denominator. Finer waits could overflow.

constexpr std::string_view kProgram =
    R"(// Compile it with %BASE%.%SOURCE% and run it. It exits with 1 if the machine departs from the spec.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "%BASE%.%HEADER%"

%OPEN%static $machine_t m;

// What the next step must come to.
static $state_t want;
static int wanted_outputs[@NUM_OUTPUTS + 1], wanted_count;
static int seen_outputs[@NUM_OUTPUTS + 1], seen_count;

// What the hooks are to answer during it, in order.
static struct {
  int id;
  $real_t value;
} answers[%ANSWERS%];
static int answer_count;

static void expect_output($output_t output) { wanted_outputs[wanted_count++] = output; }

static void add_answer($choice_id_t id, int64_t num, int64_t den) {
  answers[answer_count].id = id;
  answers[answer_count++].value = $real(num, den);
}

static $real_t next_real_answer(void *context, const $choice_t *choice) {
  (void)context;
  for (int i = 0; i < answer_count; ++i) {
    if (answers[i].id != (int)choice->id) continue;
    answers[i].id = -1;
    return answers[i].value;
  }
  return $real(choice->low, 1);
}

static int64_t next_answer(void *context, const $choice_t *choice) { return next_real_answer(context, choice).num; }

static void note_output(void *context, $output_t output) {
  (void)context;
  seen_outputs[seen_count++] = output;
}

static const $hooks_t test_hooks = {NULL, note_output, next_answer, next_real_answer};

static void require(int line, bool holds, const char *what) {
  if (holds) return;
  printf("%s:%d: %s is not as the spec has it%s%s\n", __FILE__, line, what, m.error ? ": " : "", m.error ? m.error : "");
  exit(1);
}

static void check_step(int line, $result_t result, $result_t wanted) {
  require(line, result == wanted, "the step's result");
%CHECKS%  require(line, seen_count == wanted_count && !memcmp(seen_outputs, wanted_outputs, seen_count * sizeof(int)), "an output");
  wanted_count = seen_count = answer_count = 0;
}

#define TAKEN(call) check_step(__LINE__, call, @STEP_TAKEN)
#define REFUSED(call) check_step(__LINE__, call, @STEP_REFUSED)
#define FAULTS(call) check_step(__LINE__, call, @STEP_FAULT)

%TESTS%static int run_tests(void) {
  (void)expect_output;
  (void)add_answer;
%CALLS%  printf("%SUMMARY%\n");
  return 0;
}
%CLOSE%
int main(void) { return %SPACE%run_tests(); }
)";

class TestWriter {
 public:
  explicit TestWriter(const Layout& layout)
      : layout_(layout), system_(layout.system), isChecked_(system_.variables.size()) {
    std::fill_n(isChecked_.begin(), layout.model.slots.size(), true);
    for (const model::FreeChoice& choice : layout.model.freeChoices) {
      if (choice.inGuard) isChecked_[choice.term.index()] = false;
    }
    for (const Layout::Entry& entry : layout.entries) entries_[entry.action] = &entry;
  }

  void addTest(const Path& path) {
    std::string code = start(path);
    const Execution execution = execute(system_, path).value();
    for (const Step& step : execution.steps) {
      code += wait(step.wait());
      if (!step.isPause()) code += take(step);
    }
    add(fmt::format("test_{}", ++tests_), code);
  }

  /// From the start of `path`, it sends random events, among them some that are refused and some that fault.
  void addWalk(const Path& path) {
    std::string code = start(path);
    for (size_t steps = 0, tries = 0; steps < kWalkSteps && tries < 50 * kWalkSteps && !layout_.entries.empty();
         ++tries) {
      if (system_.timing && random_.below(layout_.entries.size()) == 0) code += randomWait();
      const std::optional<std::string> step = randomStep(tries < 4 || random_.below(layout_.entries.size() * 3) == 0);
      if (!step) break;
      code += *step;
      steps += step->empty() ? 0 : 1;
    }
    add(fmt::format("walk_{}", ++walks_), code);
  }

  std::string finish() const {
    std::string checks;
    for (size_t i = 0; i < isChecked_.size(); ++i) {
      if (!isChecked_[i]) continue;
      const std::string& field = layout_.fields[i];
      const bool isReal = system_.variables[i].term.sort() == Sort::Real;
      checks +=
          fmt::format("  require(line, {}, {});\n",
                      isReal ? fmt::format("m.state.{0}.num == want.{0}.num && m.state.{0}.den == want.{0}.den", field)
                             : fmt::format("m.state.{0} == want.{0}", field),
                      literal(field));
    }
    const bool isCpp = layout_.isCpp;
    return layout_.fill(kProgram, {{"%SOURCE%", isCpp ? "cpp" : "c"},
                                   {"%HEADER%", isCpp ? "hpp" : "h"},
                                   {"%OPEN%", isCpp ? fmt::format("namespace {} {{\n\n", layout_.space) : ""},
                                   {"%CLOSE%", isCpp ? fmt::format("\n}}  // namespace {}\n", layout_.space) : ""},
                                   {"%SPACE%", isCpp ? layout_.space + "::" : ""},
                                   {"%ANSWERS%", std::to_string(mostAnswers_)},
                                   {"%CHECKS%", checks},
                                   {"%TESTS%", functions_},
                                   {"%CALLS%", calls_},
                                   {"%SUMMARY%", fmt::format("Passed. Tests: {}. Random walks: {}.", tests_, walks_)}});
  }

 private:
  void add(const std::string& name, const std::string& code) {
    functions_ += fmt::format("static void {}(void) {{\n{}}}\n\n", name, indented(code));
    calls_ += fmt::format("  {}();\n", name);
  }

  std::string answer(uint32_t choice, const Number& value) {
    mostAnswers_ = std::max(mostAnswers_, ++answers_);
    const auto whole = [&](const Number& part) { return layout_.constant(part, Sort::Int, {}); };
    return fmt::format("add_answer({}, {}, {});\n", layout_.choices[choice].constant, whole(value.numerator()),
                       whole(value.denominator()));
  }

  /// What makes the code repeat the firings from `state`.
  std::string answersFor(std::span<const Firing> firings, const State& state) {
    std::string code;
    Step step{.after = state};
    for (const Firing& firing : firings) {
      const std::vector<Part>& parts = system_.actions[firing.action].parts;
      for (size_t i = 0; i < parts.size(); ++i) {
        if (firing.moves[i] == kNone) continue;
        if (const std::vector<uint32_t> moves = enabledMoves(parts[i], step.after, firing); moves.size() > 1) {
          code += answer(layout_.choiceOfPart.at(&parts[i]),
                         std::find(moves.begin(), moves.end(), firing.moves[i]) - moves.begin());
        }
        for (const Term choice : system_.effects[parts[i].moves[firing.moves[i]].effect].choices) {
          if (layout_.asks(choice)) code += answer(layout_.choiceOfLeaf.at(choice), firing.valueOf(choice));
        }
      }
      fire(system_, firing, step);
    }
    return code;
  }

  /// Moves `state_` on, and says so for each variable that changes.
  std::string expect(const State& after) {
    std::string code;
    for (size_t i = 0; i < after.size(); ++i) {
      if (!isChecked_[i] || (!state_.empty() && state_[i] == after[i])) continue;
      code += fmt::format("want.{} = {};\n", layout_.fields[i], layout_.valueOf(system_.variables[i].term, after[i]));
    }
    state_ = after;
    return code;
  }

  std::string start(const Path& path) {
    answers_ = 0;
    std::string code;
    for (size_t i = 0; i < path.start.size(); ++i) {
      const Variable& variable = system_.variables[i];
      const std::vector<Number>& listed = variable.initial;
      if (listed.size() == 1) continue;
      code += answer(layout_.choiceOfLeaf.at(variable.term),
                     listed.empty() ? path.start[i]
                                    : Number(std::find(listed.begin(), listed.end(), path.start[i]) - listed.begin()));
    }
    const auto isInternal = [&](const Firing& firing) { return system_.actions[firing.action].internal; };
    const Path settling{path.start,
                        {path.firings.begin(), std::find_if_not(path.firings.begin(), path.firings.end(), isInternal)}};
    code += answersFor(settling.firings, path.start);
    state_.clear();
    return code + expect(execute(system_, settling).value().start) + layout_.fill("TAKEN($init(&m, &test_hooks));\n");
  }

  std::string answerUnknownGuards(uint32_t action) {
    answers_ = 0;
    std::string code;
    if (action == kNone) return code;
    for (const Layout::UnknownGuard& guard : layout_.unknownGuardsOf(system_.actions[action])) {
      if (evaluate(guard.isConsulted, state_).isTrue())
        code += answer(layout_.choiceOfLeaf.at(guard.choice), state_[guard.variable]);
    }
    return code;
  }

  std::string call(std::string_view result, const Layout::Entry& entry, const Firing& firing) const {
    std::string values, wholes;
    const Term* next = entry.arguments.data();
    const auto nextValue = [&] {
      const Term leaf = *next++;
      return layout_.valueOf(leaf, firing.valueOf(leaf));
    };
    for (const Layout::Argument& each : entry.parameters) {
      values += ", " + (each.members.empty() ? nextValue() : each.name);
      if (!each.members.empty()) wholes += fmt::format("static {} {};\n", each.type.substr(sizeof "const"), each.name);
      for (const DataTypes::Member& member : each.members)
        wholes += fmt::format("{} = {};\n", member.path, nextValue());
    }
    const std::string code = fmt::format("{}({}(&m{}));\n", result, entry.function, values);
    return wholes.empty() ? code : "{\n" + indented(wholes + code) + "}\n";
  }

  std::vector<Number> randomArguments(const Layout::Entry& entry) {
    std::vector<Number> values;
    for (const Layout::Argument& each : entry.parameters) {
      std::vector<Term> scalars;
      for (const Term leaf : std::span(entry.arguments).subspan(values.size(), each.declared->width))
        scalars.push_back(system_.terms->constant(leaf.sort(), random_.valueOf(leaf, kValueParts)));
      for (const Term scalar : model::normalised(each.declared, scalars, *system_.terms))
        values.push_back(scalar.value());
    }
    return values;
  }

  std::string take(const Step& step) {
    const Firing& first = step.firings.front();
    std::string code = answerUnknownGuards(first.action);
    code += answersFor(step.firings, state_);
    if (step.fault) return code + call("FAULTS", *entries_.at(first.action), first);
    for (const uint32_t output : step.outputs) code += fmt::format("expect_output({});\n", layout_.outputs[output]);
    return code + expect(step.after) + call("TAKEN", *entries_.at(first.action), first);
  }

  std::string timeCall(std::string_view result, const Number& waited) const {
    return fmt::format("{}({}set_exact_time(&m, {}));\n", result, layout_.prefix,
                       layout_.constant(state_[system_.timing->now()] + waited, Sort::Real, {}));
  }

  std::string wait(const Number& waited) {
    if (waited == 0) return "";
    const std::string call = timeCall("TAKEN", waited);
    return expect(advanced(system_, state_, waited)) + call;
  }

  /// To an instant at which something changes, after trying one that is too late if there is one.
  std::string randomWait() {
    const std::vector<Number> waits = tellingWaits(system_, state_);
    if (!std::all_of(waits.begin(), waits.end(), [](const Number& each) { return each.denominator() <= kFinestWait; }))
      return "";
    const Number beyond = waits.back() + 1;
    const std::string refusal = allowsWait(system_, state_, beyond) ? "" : timeCall("REFUSED", beyond);
    return refusal + wait(waits[random_.below(waits.size())]);
  }

  /// Empty for a refusal that is not wanted. Nothing where the walk must end, at too many choices or too large a
  /// number.
  std::optional<std::string> randomStep(bool wantsRefusal) {
    const Layout::Entry& entry = layout_.entries[random_.below(layout_.entries.size())];
    Firing firing;
    const std::vector<Number> arguments = randomArguments(entry);
    for (size_t i = 0; i < arguments.size(); ++i) firing.inputs.emplace_back(entry.arguments[i].index(), arguments[i]);
    std::vector<Step> steps;
    try {
      if (entry.action != kNone) steps = stepsFrom(system_, state_, entry.action, arguments, Wide::Sample);
    } catch (const Undecided&) {
      return std::nullopt;
    }
    const auto allFit = [](const std::vector<Number>& values) {
      return std::all_of(values.begin(), values.end(), [](const Number& value) { return fits(value); });
    };
    if (!allFit(arguments)) return std::nullopt;
    if (steps.empty()) return wantsRefusal ? answerUnknownGuards(entry.action) + call("REFUSED", entry, firing) : "";
    const Step& step = steps[random_.below(steps.size())];
    return allFit(step.after) ? std::optional(take(step)) : std::nullopt;
  }

  const Layout& layout_;
  const System& system_;
  std::vector<bool> isChecked_;                       // By variable: the spec declares it.
  std::map<uint32_t, const Layout::Entry*> entries_;  // By action.
  RandomWalk random_{system_};
  State state_;
  size_t answers_ = 0;  // For the step that is being written.
  size_t mostAnswers_ = 1;
  size_t tests_ = 0;
  size_t walks_ = 0;
  std::string functions_;
  std::string calls_;
};

}  // namespace

std::string testProgram(const Layout& layout, const std::vector<Path>& suite) {
  if (suite.empty())
    throw InputError(fmt::format("{} can take no transition, so there is nothing to test", layout.specPath));
  TestWriter writer(layout);
  for (const Path& path : suite) writer.addTest(path);
  for (uint32_t walk = 0; walk < layout.options.walks; ++walk) writer.addWalk(suite[walk % suite.size()]);
  return writer.finish();
}

}  // namespace fsmcheck::gen
