// A diagram with its identifiers settled, and the pieces of code that C and C++ make of it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/gen/functions/functions.hpp"

namespace fsmcheck::gen {

struct Plan {
  struct State {
    std::string id;
    std::string constant;
    std::string function;
    std::vector<uint32_t> next;             // Each once, in the order of the file.
    std::map<uint32_t, std::string> calls;  // The transition function, by next state.
    bool isInterruptible = false;
  };
  struct Function {
    std::string name;
    bool isForState = false;
    std::string comment;      // Whole lines.
    std::string firstChoice;  // For a state, the first value that it may return.
  };

  /// `defined` are the functions of the implementation file, which keep their names even if the C library has them.
  Plan(const Diagram& diagram, const GenOptions& options, const std::set<std::string_view>& defined,
       Diagnostics& diagnostics);

  /// Replaces `$` with the prefix, `@` with it in capitals, `%BASE%`, `%STEM%`, `%SPACE%`, `%INITIAL%` and each key.
  std::string fill(std::string_view text, std::map<std::string, std::string> values = {}) const;
  /// The lines of the enum of states.
  std::string constants() const;
  /// The body of a function that says whether the graph has a transition between `from` and `to`.
  std::string legality() const;
  /// Conditions on a variable called `state`.
  std::string isFinal() const;
  std::string isInterruptible() const;

  const Diagram& diagram;
  const GenOptions& options;
  std::string prefix;
  std::vector<State> states;
  std::vector<Function> functions;  // Those for states first.
  const State* stop = nullptr;
  std::string stopFlag;  // The variable that SIGINT sets.
};

std::string namespaceOf(const GenOptions& options);

std::string cppHeader(const Plan& plan);
std::string cppStubs(const Plan& plan, const std::vector<Plan::Function>& functions);
std::string cppSource(const Plan& plan);

/// The line of a C header below which everything is generated.
constexpr std::string_view kEndOfEditablePart = "// NOTHING SHALL BE CHANGED AFTER THIS LINE!";

/// The editable part of the header, without that line.
std::string cHeaderTop(const Plan& plan);
/// The generated part, which closes whatever `top` opens.
std::string cHeaderRest(const Plan& plan, std::string_view top);
/// The definitions of `state_names`, `state_table` and `transition_table`.
std::string cTables(const Plan& plan);
/// The lines by which one source file takes the tables and `run_state` from the header.
std::string cTableRequest(const Plan& plan);
std::string cStubs(const Plan& plan, const std::vector<Plan::Function>& functions);
std::string cSource(const Plan& plan);

}  // namespace fsmcheck::gen
