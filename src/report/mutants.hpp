// The changes that no query notices, as text and as JSON.
#pragma once

#include <span>
#include <string>

#include "fsmcheck/mutate.hpp"
#include "report/answer.hpp"
#include "report/json_writer.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

struct Mutation {
  std::string file;
  Sweep sweep;
  std::vector<Mutant> mutants;
};

/// "guard [n < 3] becomes [n <= 3]"
std::string changeText(const Mutant& mutant);
/// A line of totals, then one for each change that was not noticed.
std::string mutationText(const Mutation& mutation, const Style& style);
/// Every mutant of each, in one list.
void write(JsonWriter& json, std::span<const Mutation> mutations);

}  // namespace fsmcheck::report
