// The functions of an event-driven machine's source file.
#pragma once

#include <string>
#include <vector>

#include "tools/gen/events/layout.hpp"

namespace fsmcheck::gen {

/// A function that the header declares. Its first parameter is the machine, `m`.
struct PublicFunction {
  std::string comment;  // Whole lines.
  std::string result;
  std::string name;
  std::vector<std::pair<std::string, std::string>> parameters;  // The others, each as its type and its name.
  std::string body;
  bool isConst = false;
};

struct Steps {
  std::string internals;  // Static functions.
  std::vector<PublicFunction> functions;
};

/// The code that starts the machine and takes its steps.
Steps writeSteps(const Layout& layout);

/// The types and the helpers that `code` needs before it.
std::string runtimeFor(const Layout& layout, const std::string& code);

}  // namespace fsmcheck::gen
