// What a model of foreign code takes on trust, because the files cannot show it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace fsmcheck::syntax {

struct Assumption {
  /// Which proofs lean on it.
  enum class Scope : uint8_t {
    All,
    Data,      // Those that depend on one of `variables`, or on an argument of one of `events`.
    Progress,  // Those that a machine's stopping could refute, and those that read one of `variables`.
  };
  std::string text;  // It follows "assumes that".
  Place place;       // The first code that calls for it.
  Scope scope = Scope::All;
  std::vector<std::string> variables;
  std::vector<std::string> events;
};

}  // namespace fsmcheck::syntax
