// The header and the source file. C++ has the same code in a namespace, and a class over it.
#include "tools/gen/events/events.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "tools/gen/events/block.hpp"
#include "tools/gen/events/steps.hpp"
#include "tools/gen/events/test_program.hpp"
#include "tools/gen/events/timing.hpp"
#include "tools/gen/files.hpp"

namespace fsmcheck::gen {
namespace {

constexpr std::string_view kHeader = R"(#ifndef %STEM%_%KIND%
#define %STEM%_%KIND%

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

%OPEN%
// Unless a step is taken, nothing changes and no output is given.
typedef enum {
  @STEP_TAKEN,
  @STEP_REFUSED,    // No transition takes it in this state.
  @STEP_FAULT,      // The spec calls it a fault, such as a value outside its range.
  @STEP_OVERFLOW,   // A number on the way does not fit 64 bits.
  @STEP_BAD_VALUE,  // An argument, or a hook's answer, is outside its range.
} $result_t;

// An exact fraction.
typedef struct {
  int64_t num, den;
} $real_t;

static inline $real_t $real(int64_t num, int64_t den) {
  const $real_t value = {num, den};
  return value;
}

%ENUMS%typedef struct {
%MEMBERS%} $state_t;

typedef enum {
%EVENTS%  @NUM_EVENTS
} $event_t;

typedef enum {
%OUTPUTS%  @NUM_OUTPUTS
} $output_t;

// As the spec writes them. Each list ends in NULL.
extern const char *const $event_names[];
extern const char *const $output_names[];

// What the spec leaves open. Whatever a hook answers, the step is one that the spec allows.
typedef enum {
%CHOICES%  @NUM_CHOICES
} $choice_id_t;

typedef struct {
  $choice_id_t id;
  const char *text;
  int64_t low, high;           // The range of the answer. For a condition, 0 is false and 1 is true.
  const char *const *options;  // If it is not NULL, what each answer from 0 to `high` stands for.
  const $state_t *state;
} $choice_t;

typedef struct {
  void *context;
  // Called for each output once the step is complete.
  void (*output)(void *context, $output_t output);
  // Called during a step, and at times for an answer that is not needed. They must not send events.
  int64_t (*choose)(void *context, const $choice_t *choice);
  $real_t (*choose_real)(void *context, const $choice_t *choice);
} $hooks_t;

typedef struct {
  $state_t state;
  $hooks_t hooks;
  const char *error;  // Why the last step was not taken, or NULL.
} $machine_t;

%DECLARATIONS%
%CLOSE%
#endif  // %STEM%_%KIND%
)";

constexpr std::string_view kSource = R"(#include "%BASE%.%EXTENSION%"

#include <string.h>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wtautological-compare"  // A spec may hold a guard that is always true or false.
#endif

%OPEN%const char *const $event_names[] = {%EVENTS%NULL};
const char *const $output_names[] = {%OUTPUTS%NULL};

%CODE%%CLOSE%)";

/// The functions that need no step of their own.
class Conveniences {
 public:
  Conveniences(Layout& layout, std::vector<PublicFunction>& functions) : layout_(layout), functions_(functions) {}

  void addSend() {
    std::string cases;
    for (const Layout::Entry& entry : layout_.entries) {
      if (entry.constant.empty() || !entry.arguments.empty()) continue;
      cases += fmt::format("  case {}: return {}(m);\n", entry.constant, entry.function);
    }
    functions_.push_back({"// Sends any event that has no arguments.\n",
                          layout_.fill("$result_t"),
                          layout_.fill("$send"),
                          {{layout_.fill("$event_t "), "event"}},
                          "switch (event) {\n" + cases +
                              layout_.fill("  default: break;\n}\nm->error = \"this is no event without arguments\";\n"
                                           "return @STEP_BAD_VALUE;\n")});
  }

  void addAdvance() {
    std::string body;
    for (const Layout::Entry& entry : layout_.entries) {
      if (isSpontaneous(layout_, entry))
        body += layout_.fill("if (result == @STEP_REFUSED) result = ") + entry.function + "(m);\n";
    }
    if (body.empty()) return;
    functions_.push_back({layout_.system.timing
                              ? "// Strikes one timeout that is due, or else takes one transition that has no event.\n"
                              : "// Takes one transition that has no event, in the first machine that can.\n",
                          layout_.fill("$result_t"),
                          layout_.fill("$advance"),
                          {},
                          layout_.fill("$result_t result = @STEP_REFUSED;\n") + body + "return result;\n"});
  }

  void addStateTests() {
    const model::Model& model = layout_.model;
    addTest("// Whether every machine has finished.\n", "is_terminal", model.terminal);
    addTest("// Whether every machine is in an accepting state.\n", "is_accepting", model.accepting);
    for (uint32_t index = 0; index < model.machines.size(); ++index) {
      const model::Machine& machine = model.machines[index];
      const std::string owner = model.machines.size() == 1 ? "" : word(machine.name) + '_';
      for (uint32_t state = 0; state < machine.states.size(); ++state) {
        if (machine.isStateless || (machine.chart && machine.chart->nodes[state].isHistory())) continue;
        addTest(index == 0 && state == 0 ? "// Whether a state is active.\n" : "",
                "in_" + owner + word(machine.states[state].name), model::isIn(model, index, state));
      }
    }
  }

  /// Only where some value is more than numbers in an array, which a debugger shows well enough.
  void addShow() {
    const std::vector<model::Variable>& variables = layout_.model.variables;
    const auto isPlain = [](const model::Variable& variable) {
      const model::Type* inner = variable.type.get();
      while (inner->index) inner = inner->element.get();
      return inner->isScalar();
    };
    if (std::all_of(variables.begin(), variables.end(), isPlain)) return;
    std::string body = "text_t whole = {text, size, 0}, *t = &whole;\n";
    for (size_t i = 0; i < variables.size(); ++i) {
      body += fmt::format("add_text(t, {});\n", literal((i == 0 ? "" : ", ") + variables[i].name + " = ")) +
              layout_.types.print(variables[i].type, "m->state." + layout_.variables[i]);
    }
    functions_.push_back(
        {"// Writes the variables as the spec does. Like snprintf, it gives the length of the whole text.\n",
         "size_t",
         layout_.claim("show"),
         {{"char *", "text"}, {"size_t ", "size"}},
         body + "return whole.length;\n",
         true});
  }

 private:
  void addTest(const std::string& comment, const std::string& name, Term condition) {
    Frame frame{layout_, "m->state."};
    const Block block(frame, {&condition, 1}, {});
    const std::string body = block.around(fmt::format("return {};\n", block(condition)));
    functions_.push_back(
        {comment, "bool", layout_.claim(name), {}, condition.isConstant() ? "(void)m;\n" + body : body, true});
  }

  Layout& layout_;
  std::vector<PublicFunction>& functions_;
};

std::string signatureOf(const Layout& layout, const PublicFunction& function) {
  std::string text = fmt::format("{} {}({}{}machine_t *m", function.result, function.name,
                                 function.isConst ? "const " : "", layout.prefix);
  for (const auto& [type, name] : function.parameters) text += fmt::format(", {}{}", type, name);
  return text + ')';
}

std::string classOf(const Layout& layout, const std::vector<PublicFunction>& functions) {
  std::string text = layout.fill("// The same as members. Call init() first.\nstruct $Machine : $machine_t {\n");
  for (const PublicFunction& function : functions) {
    std::vector<std::string> parameters, values = {"this"};
    for (const auto& [type, name] : function.parameters) {
      parameters.push_back(type + name + (name == "hooks" ? " = nullptr" : ""));
      values.push_back(name);
    }
    text += fmt::format("  {} {}({}){} {{ return ::{}::{}({}); }}\n", function.result,
                        function.name.substr(layout.prefix.size()), absl::StrJoin(parameters, ", "),
                        function.isConst ? " const" : "", layout.space, function.name, absl::StrJoin(values, ", "));
  }
  return text + "};\n\n";
}

std::string headerOf(const Layout& layout, const std::vector<PublicFunction>& functions) {
  std::string events, outputs, choices, declarations;
  for (const Layout::Entry& entry : layout.entries) {
    if (!entry.constant.empty()) events += fmt::format("  {},\n", entry.constant);
  }
  for (const std::string& output : layout.outputs) outputs += fmt::format("  {},\n", output);
  for (const Layout::Choice& choice : layout.choices)
    choices += fmt::format("  {},  // {}\n", choice.constant, remark(choice.text));
  for (const PublicFunction& function : functions) {
    if (!function.comment.empty() && !declarations.empty()) declarations += '\n';
    declarations += function.comment + signatureOf(layout, function) + ";\n";
  }
  return layout.fill(
      kHeader,
      {{"%KIND%", layout.isCpp ? "HPP" : "H"},
       {"%OPEN%",
        layout.isCpp ? fmt::format("namespace {} {{\n", layout.space) : "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"},
       {"%CLOSE%", layout.isCpp ? fmt::format("{}}}  // namespace {}\n", classOf(layout, functions), layout.space)
                                : "#ifdef __cplusplus\n}\n#endif\n"},
       {"%ENUMS%", layout.enums + layout.types.declarations},
       {"%MEMBERS%", layout.members},
       {"%EVENTS%", events},
       {"%OUTPUTS%", outputs},
       {"%CHOICES%", choices},
       {"%DECLARATIONS%", declarations}});
}

std::string sourceOf(const Layout& layout, const Steps& steps) {
  std::string events, outputs, code = steps.internals + layout.types.printers;
  for (const Layout::Entry& entry : layout.entries) {
    if (!entry.constant.empty()) events += literal(entry.name) + ", ";
  }
  for (const model::Output& output : layout.model.outputs) outputs += literal(output.name) + ", ";
  for (const PublicFunction& function : steps.functions) {
    code += fmt::format("{} {{\n{}}}\n\n", signatureOf(layout, function), indented(function.body));
  }
  code.pop_back();
  return layout.fill(kSource, {{"%EXTENSION%", layout.isCpp ? "hpp" : "h"},
                               {"%OPEN%", layout.isCpp ? fmt::format("namespace {} {{\n\n", layout.space) : ""},
                               {"%CLOSE%", layout.isCpp ? fmt::format("\n}}  // namespace {}\n", layout.space) : ""},
                               {"%EVENTS%", events},
                               {"%OUTPUTS%", outputs},
                               {"%CODE%", runtimeFor(layout, code) + code}});
}

}  // namespace

std::vector<GeneratedFile> eventDrivenFiles(const std::string& specPath, const model::Model& model,
                                            const System& system, const std::vector<Path>& suite,
                                            const GenOptions& options, Diagnostics& diagnostics) {
  Layout layout(specPath, model, system, options);
  if (!model.freeChoices.empty()) {
    diagnostics.note({}, "the code asks a hook for whatever could not be translated",
                     "answer each CHOICE_ constant of the header in the hook `choose`");
  }
  Steps steps = writeSteps(layout);
  if (system.timing) addTiming(layout, steps);
  Conveniences conveniences(layout, steps.functions);
  conveniences.addAdvance();
  conveniences.addSend();
  conveniences.addStateTests();
  conveniences.addShow();

  std::vector<GeneratedFile> files;
  const auto add = [&](const char* inC, const char* inCpp, const std::string& text) {
    files.push_back(
        wholeFile(options.output + (layout.isCpp ? inCpp : inC), banner(specPath, options, "Do not edit.") + text));
  };
  if (options.header) add(".h", ".hpp", headerOf(layout, steps.functions));
  if (options.source) add(".c", ".cpp", sourceOf(layout, steps));
  if (options.tests) add("_test.c", "_test.cpp", testProgram(layout, suite));
  return files;
}

}  // namespace fsmcheck::gen
