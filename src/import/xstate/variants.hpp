// What the files make of a machine away from its definition: other implementations, and other contexts.
#pragma once

#include <string>
#include <vector>

#include "import/xstate/definition.hpp"

namespace fsmcheck::xstate {

/// A `.provide`, `.withConfig` or `.withContext`, the options of a hook such as `useMachine`, or a parent's `data`.
struct Variant {
  Node node;
  ValuePtr implementations;  // Either may be null.
  ValuePtr context;
  bool addsToContext = false;
  bool isSure = false;  // The machine is never used without it.
  std::string flag;     // Otherwise the variable that says whether it applies, once something has asked.
};

struct Variants {
  std::vector<Variant> all;  // A later one overrides an earlier.
  bool isExported = false;   // Files that were not read may have more.
  Node restoring;            // A call that starts a machine from a saved state, or null.
};

Variants findVariants(const Definition& definition, js::Evaluator& evaluator);

}  // namespace fsmcheck::xstate
