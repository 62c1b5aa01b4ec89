// The C of state functions. The tables and `run_state` stand in the header, so that the source file is the user's
// alone.
#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "tools/gen/functions/plan.hpp"
#include "tools/gen/scan.hpp"
#include "tools/gen/text.hpp"

namespace fsmcheck::gen {
namespace {

constexpr std::string_view kTop = R"(#ifndef %STEM%_H
#define %STEM%_H
#include <stdlib.h>

// The data that every function is given. Change this type and add includes here; generating again keeps them.
typedef void $state_data_t;

)";

constexpr std::string_view kDeclarations = R"(
#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
%CONSTANTS%  @NUM_STATES,
  @NO_CHANGE  // Stay in this state.
} $state_t;

#define @INITIAL_STATE %INITIAL%

typedef $state_t $state_func_t($state_data_t *data);
typedef void $transition_func_t($state_data_t *data);
%ALIASES%%PROTOTYPES%
extern const char *$state_names[];
extern $state_func_t *const $state_table[@NUM_STATES];
extern $transition_func_t *const $transition_table[@NUM_STATES][@NUM_STATES];

// One step: the state's function, then the transition's. Gives the new state.
$state_t $run_state($state_t cur_state, $state_data_t *data);

// Whether no transition leaves the state.
static inline int $is_final_state($state_t state) { return %IS_FINAL%; }

#ifdef __cplusplus
}
#endif
%CLOSE%
// One source file asks for what follows.
#ifdef %STEM%_DEFINE_TABLES
#undef %STEM%_DEFINE_TABLES
%INCLUDES%
// Called with the two states' names if the graph has no such transition. If it returns, the machine stays where it is.
#ifndef %STEM%_ON_ILLEGAL
#define %STEM%_ON_ILLEGAL(from, to) %ON_ILLEGAL%
#endif

%TABLES%
static int $is_legal_move($state_t from, $state_t to) {
%LEGALITY%}
%HANDLER%
$state_t $run_state($state_t state, $state_data_t *data) {
%BEFORE%  $state_t next = $state_table[state](data);
  if (next == @NO_CHANGE) next = state;
  %INTERRUPT%if (!$is_legal_move(state, next)) {
    %STEM%_ON_ILLEGAL($state_names[state], (unsigned)next < @NUM_STATES ? $state_names[next] : "no state");
    return state;
  }
  if ($transition_table[state][next]) {
%LOG_TRANSITION%    $transition_table[state][next](data);
  }
  return next;
}
#endif  // %STEM%_DEFINE_TABLES
)";

// gv2fsm gives these two no prefix, so of several machines only the first can have them.
constexpr std::string_view kAliases = R"(#ifndef FSM_FUNC_TYPES
#define FSM_FUNC_TYPES
typedef $state_func_t state_func_t;
typedef $transition_func_t transition_func_t;
#endif
)";

// It sets itself again, since in strict ISO C a handler lasts for one signal.
constexpr std::string_view kHandler = R"(
static volatile sig_atomic_t _exit_request = 0;

static void $on_sigint(int number) {
  signal(number, $on_sigint);
  _exit_request = 1;
}
)";

constexpr std::string_view kInstall = R"(  static int listening = 0;
  if (!listening) signal(SIGINT, $on_sigint);
  listening = 1;
)";

constexpr std::string_view kStateStub = R"($state_t %NAME%($state_data_t *data) {
  $state_t next_state = %FIRST%;
  (void)data;
  /* Your Code Here */

  return next_state;
}
)";

constexpr std::string_view kTransitionStub = R"(void %NAME%($state_data_t *data) {
  (void)data;
  /* Your Code Here */
}
)";

constexpr std::string_view kMain = R"(// To run the machine, compile this file with -DTEST_MAIN.
#ifdef TEST_MAIN
int usleep(unsigned microseconds);  // Not from unistd.h, whose names a graph may use, such as pause.

int main(void) {
  $state_t cur_state = @INITIAL_STATE;
  while (!$is_final_state(cur_state)) {
    printf("State: %s\n", $state_names[cur_state]);
    cur_state = $run_state(cur_state, NULL);
    usleep(100000);
  }
  $run_state(cur_state, NULL);
  return 0;
}
#endif  // TEST_MAIN
)";

constexpr std::string_view kSketch = R"(// In the sketch:
//   void loop() {
//     static $state_t cur_state = @INITIAL_STATE;
//     cur_state = $run_state(cur_state, NULL);
//   }
)";

bool isArduino(const Plan& plan) { return plan.options.language == GenOptions::Language::Arduino; }

/// Logs `text` and a state's name, if the options ask for it.
std::string logLine(const Plan& plan, std::string_view text, std::string_view state) {
  if (!plan.options.log) return "";
  const std::string name = fmt::format("{}state_names[{}]", plan.prefix, state);
  return isArduino(plan) ? fmt::format("  Serial.print(\"[FSM] {} \");\n  Serial.println({});\n", text, name)
                         : fmt::format("  syslog(LOG_INFO, \"[FSM] {} %s\", {});\n", text, name);
}

}  // namespace

std::string cHeaderTop(const Plan& plan) { return plan.fill(kTop); }

std::string cTables(const Plan& plan) {
  std::vector<std::string> names, functions, rows;
  for (const Plan::State& state : plan.states) {
    names.push_back(literal(state.id));
    functions.push_back(state.function);
    // A row stops after its last function, so that a large graph does not give a huge file.
    std::vector<std::string> row(state.calls.empty() ? 1 : state.calls.rbegin()->first + 1, "NULL");
    for (const auto& [next, function] : state.calls) row[next] = function;
    rows.push_back(fmt::format("    {{{}}},  // From {}\n", absl::StrJoin(row, ", "), state.constant));
  }
  return plan.fill(
      "const char *$state_names[] = {%NAMES%};\n\n"
      "$state_func_t *const $state_table[@NUM_STATES] = {%FUNCTIONS%};\n\n"
      "$transition_func_t *const $transition_table[@NUM_STATES][@NUM_STATES] = {\n%ROWS%};\n",
      {{"%NAMES%", absl::StrJoin(names, ", ")},
       {"%FUNCTIONS%", absl::StrJoin(functions, ", ")},
       {"%ROWS%", absl::StrJoin(rows, "")}});
}

std::string cHeaderRest(const Plan& plan, std::string_view top) {
  const std::vector<std::string_view> above = tokens(top);
  const auto count = [&](std::string_view start) {
    return std::count_if(above.begin(), above.end(), [&](std::string_view token) { return token.starts_with(start); });
  };
  std::map<std::string, std::string> parts = {
      {"%CONSTANTS%", plan.constants()},
      {"%ALIASES%", plan.prefix.empty() ? "" : plan.fill(kAliases)},
      {"%IS_FINAL%", plan.isFinal()},
      // gv2fsm's top leaves `extern "C" {` open.
      {"%CLOSE%", count("{") > count("}") ? "#ifdef __cplusplus\n}\n#endif\n" : ""},
      {"%INCLUDES%", isArduino(plan) ? "#include <Arduino.h>\n" : "#include <stdio.h>\n"},
      {"%ON_ILLEGAL%",
       isArduino(plan) ? R"((Serial.print("Illegal transition from "), Serial.print(from), Serial.print(" to "), \
    Serial.println(to), Serial.flush(), abort()))"
                       : R"((fprintf(stderr, "Illegal transition from %s to %s\n", from, to), exit(EXIT_FAILURE)))"},
      {"%TABLES%", cTables(plan)},
      {"%LEGALITY%", plan.legality()},
      {"%HANDLER%", ""},
      {"%BEFORE%", logLine(plan, "In state", "state")},
      {"%INTERRUPT%", ""},
      {"%LOG_TRANSITION%", indented(logLine(plan, "Transition to", "next"))}};
  if (count("#if") > count("#endif")) parts["%CLOSE%"] += plan.fill("#endif  // %STEM%_H\n");
  if (plan.options.log && !isArduino(plan)) parts["%INCLUDES%"] += "#include <syslog.h>\n";
  if (plan.stop != nullptr) {
    parts["%INCLUDES%"] += "#include <signal.h>\n";
    parts["%HANDLER%"] = plan.fill(kHandler);
    parts["%BEFORE%"].insert(0, plan.fill(kInstall));
    parts["%INTERRUPT%"] =
        fmt::format("if (_exit_request && ({})) {{\n{}    next = {};\n  }} else ", plan.isInterruptible(),
                    plan.stop->next.empty() ? "" : "    _exit_request = 0;\n", plan.stop->constant);
  }
  for (const Plan::Function& function : plan.functions) {
    parts["%PROTOTYPES%"] +=
        fmt::format("\n{}{} {}({}state_data_t *data);\n", function.comment,
                    function.isForState ? plan.prefix + "state_t" : "void", function.name, plan.prefix);
  }
  return banner(plan.diagram.path, plan.options, "Do not edit.") + plan.fill(kDeclarations, parts);
}

std::string cTableRequest(const Plan& plan) {
  return plan.fill("#define %STEM%_DEFINE_TABLES\n#include \"%BASE%.h\"\n");
}

std::string cStubs(const Plan& plan, const std::vector<Plan::Function>& functions) {
  std::string text;
  for (const Plan::Function& function : functions) {
    text += function.comment;
    text += plan.fill(function.isForState ? kStateStub : kTransitionStub,
                      {{"%NAME%", function.name}, {"%FIRST%", function.firstChoice}});
    text += '\n';
  }
  return text;
}

std::string cSource(const Plan& plan) {
  return banner(plan.diagram.path, plan.options, "Write your code here; generating again keeps it.") +
         cTableRequest(plan) + '\n' + cStubs(plan, plan.functions) + plan.fill(isArduino(plan) ? kSketch : kMain);
}

}  // namespace fsmcheck::gen
