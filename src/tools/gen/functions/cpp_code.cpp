// The C++ of state functions: a header with the machine's class, and an implementation file of function templates.
#include <fmt/core.h>

#include "tools/gen/functions/plan.hpp"
#include "tools/gen/text.hpp"

namespace fsmcheck::gen {
namespace {

// Implementation files written for gv2fsm count on these includes and on the string literals.
constexpr std::string_view kHeader = R"(#ifndef %STEM%_HPP
#define %STEM%_HPP

#include <csignal>
#include <functional>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
%SYSLOG%
using namespace std::string_literals;

namespace %SPACE% {

enum $state_t : int {
%CONSTANTS%  @NUM_STATES,
  @NO_CHANGE,     // Stay in this state.
  @UNIMPLEMENTED  // What a stub returns. The machine throws.
};

inline std::map<$state_t, const char *> state_names = {
%NAMES%    {@NUM_STATES, "NUM_STATES"},
    {@NO_CHANGE, "NO_CHANGE"},
    {@UNIMPLEMENTED, "UNIMPLEMENTED"},
};
%FLAG%%DECLARATIONS%
inline bool $is_legal_move($state_t from, $state_t to) {
%LEGALITY%}

// Whether no transition leaves the state.
inline bool $is_final_state($state_t state) { return %IS_FINAL%; }

template <typename DATA_T>
class FiniteStateMachine {
 public:
  using state_fun = std::function<$state_t(DATA_T &)>;
  using transition_fun = std::function<void(DATA_T &)>;
  using operation_fun = std::function<void(DATA_T &)>;

  FiniteStateMachine(DATA_T *data) : data_(data) { install_functions(); }

  $state_t state() const { return current_; }
  $state_t prev_state() const { return previous_; }
  std::string state_name() const { return name_of(current_); }

  // run() calls this after each step, to wait for the next.
  void set_timing_function(std::function<void()> wait) { wait_ = std::move(wait); }

  void setup($state_t state) {
%CLEAR%    previous_ = current_ = state;
  }

  // One step: the state's function, then the transition's. Gives the new state.
  $state_t eval_state() {
    const $state_t next = (*this)(current_);
    previous_ = std::exchange(current_, next);
    (*this)(previous_, current_);
    return current_;
  }

  // Steps until it comes to a final state, whose function then runs once. `operation` runs before each step.
  void run($state_t state, operation_fun operation = nullptr) {
    setup(state);
%HANDLER%    while (!$is_final_state(current_)) {
      if (operation) operation(*data_);
      eval_state();
      if (wait_) wait_();
    }
    (*this)(current_);
  }
  void run(operation_fun operation = nullptr) { run(%INITIAL%, std::move(operation)); }

  // Runs a state's function and gives the next state. Throws std::runtime_error if the graph does not allow it.
  $state_t operator()($state_t state) {
    if (states_.count(state) == 0) throw std::runtime_error("State not found: " + name_of(state));
%LOG_STATE%    $state_t next = states_[state](*data_);
    if (next == @UNIMPLEMENTED) throw std::runtime_error("State function not fully implemented: " + name_of(state));
    if (next == @NO_CHANGE) next = state;
%INTERRUPT%    if (!$is_legal_move(state, next)) {
      throw std::runtime_error("Illegal transition from " + name_of(state) + " to " + name_of(next));
    }
    return next;
  }

  // Runs a transition's function, if it has one.
  void operator()($state_t from, $state_t to) {
    const auto found = transitions_.find({from, to});
    if (found == transitions_.end()) return;
%LOG_TRANSITION%    found->second(*data_);
  }

  // Each replaces the function that the graph names.
  void add_state($state_t state, state_fun function) { states_[state] = std::move(function); }
  void add_transition($state_t from, $state_t to, transition_fun function) {
    transitions_[{from, to}] = std::move(function);
  }

  void install_functions() {
%INSTALL%  }

 private:
  static std::string name_of($state_t state) {
    return state_names.count(state) != 0 ? state_names[state] : std::to_string(state);
  }

  DATA_T *data_;
  $state_t current_ = %INITIAL%;
  $state_t previous_ = %INITIAL%;
  std::map<$state_t, state_fun> states_;
  std::map<std::pair<$state_t, $state_t>, transition_fun> transitions_;
  std::function<void()> wait_;
};

}  // namespace %SPACE%

#include "%BASE%_impl.hpp"

#endif  // %STEM%_HPP
)";

constexpr std::string_view kCppHandler = R"(    struct Handler {
      void (*before)(int) = std::signal(SIGINT, [](int) { %FLAG% = 1; });
      ~Handler() { std::signal(SIGINT, before); }
    } handler;
)";

constexpr std::string_view kInterrupt = R"(    if (%FLAG% && (%CONDITION%)) {
%LOG%%CLEAR%      return %STOP%;
    }
)";

constexpr std::string_view kCppStateStub = R"(template <class T>
$state_t %NAME%([[maybe_unused]] T &data) {
  $state_t next_state = %SPACE%::@UNIMPLEMENTED;
  /* Your Code Here */

  return next_state;
}
)";

constexpr std::string_view kCppTransitionStub = R"(template <class T>
void %NAME%([[maybe_unused]] T &data) {
  /* Your Code Here */
}
)";

constexpr std::string_view kSource = R"(#ifndef %STEM%_IMPL_HPP
#define %STEM%_IMPL_HPP

#include "%BASE%.hpp"

using namespace std;

%STUBS%// To run the machine, define TEST_MAIN in a source file that includes %BASE%.hpp.
#ifdef TEST_MAIN
#include <chrono>
#include <thread>

struct Data {
  int count;
};

int main() {
  ::Data data = {0};
  %SPACE%::FiniteStateMachine<::Data> machine(&data);
  machine.set_timing_function([] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); });
  try {
    machine.run([&](::Data &) { std::cout << "State: " << machine.state_name() << std::endl; });
  } catch (const std::exception &error) {
    std::cerr << error.what() << std::endl;
    return 1;
  }
  return 0;
}
#endif  // TEST_MAIN

#endif  // %STEM%_IMPL_HPP
)";

void addInterrupts(const Plan& plan, std::map<std::string, std::string>& parts) {
  const std::string flag = "::" + namespaceOf(plan.options) + "::" + plan.stopFlag;
  parts["%FLAG%"] = fmt::format("\n// Set by SIGINT.\ninline volatile std::sig_atomic_t {} = 0;\n", plan.stopFlag);
  parts["%CLEAR%"] = fmt::format("    {} = 0;\n", flag);
  parts["%HANDLER%"] = plan.fill(kCppHandler, {{"%FLAG%", flag}});
  parts["%INTERRUPT%"] =
      plan.fill(kInterrupt, {{"%FLAG%", flag},
                             {"%CONDITION%", plan.isInterruptible()},
                             {"%LOG%", plan.options.log ? "      ::syslog(LOG_WARNING, \"[FSM] SIGINT\");\n" : ""},
                             {"%CLEAR%", plan.stop->next.empty() ? "" : indented(parts["%CLEAR%"])},
                             {"%STOP%", plan.stop->constant}});
}

}  // namespace

std::string cppHeader(const Plan& plan) {
  std::map<std::string, std::string> parts = {
      {"%CONSTANTS%", plan.constants()}, {"%LEGALITY%", plan.legality()}, {"%IS_FINAL%", plan.isFinal()}};
  for (const char* optional :
       {"%SYSLOG%", "%LOG_STATE%", "%LOG_TRANSITION%", "%FLAG%", "%CLEAR%", "%HANDLER%", "%INTERRUPT%"}) {
    parts[optional] = "";
  }
  if (plan.stop != nullptr) addInterrupts(plan, parts);
  if (plan.options.log) {
    parts["%SYSLOG%"] = "\n#include <syslog.h>\n";
    parts["%LOG_STATE%"] = "    ::syslog(LOG_INFO, \"[FSM] In state %s\", state_names[state]);\n";
    parts["%LOG_TRANSITION%"] =
        "    ::syslog(LOG_INFO, \"[FSM] Transition from %s to %s\", state_names[from], state_names[to]);\n";
  }
  for (const Plan::Function& function : plan.functions) {
    parts["%DECLARATIONS%"] += fmt::format("\n{}template <class T>\n{} {}(T &data);\n", function.comment,
                                           function.isForState ? plan.prefix + "state_t" : "void", function.name);
  }
  // Calls are qualified, since a function may share its name with a member of the class.
  const std::string space = namespaceOf(plan.options);
  for (const Plan::State& state : plan.states) {
    parts["%NAMES%"] += fmt::format("    {{{}, {}}},\n", state.constant, literal(upper(state.id)));
    parts["%INSTALL%"] += fmt::format("    add_state({}, [](DATA_T &data) {{ return ::{}::{}(data); }});\n",
                                      state.constant, space, state.function);
    for (const auto& [next, function] : state.calls) {
      parts["%INSTALL%"] += fmt::format("    add_transition({}, {}, [](DATA_T &data) {{ ::{}::{}(data); }});\n",
                                        state.constant, plan.states[next].constant, space, function);
    }
  }
  return banner(plan.diagram.path, plan.options, "Do not edit.") + plan.fill(kHeader, parts);
}

std::string cppStubs(const Plan& plan, const std::vector<Plan::Function>& functions) {
  std::string text = plan.fill("namespace %SPACE% {\n\n");
  for (const Plan::Function& function : functions) {
    text += function.comment;
    text += plan.fill(function.isForState ? kCppStateStub : kCppTransitionStub, {{"%NAME%", function.name}}) + '\n';
  }
  return text + plan.fill("}  // namespace %SPACE%\n\n");
}

std::string cppSource(const Plan& plan) {
  return banner(plan.diagram.path, plan.options, "Write your code here; generating again keeps it.") +
         plan.fill(kSource, {{"%STUBS%", cppStubs(plan, plan.functions)}});
}

}  // namespace fsmcheck::gen
