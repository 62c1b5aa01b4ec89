// Lists and counts the traces of a spec, and finds several instances of a query.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

/// The traces of some number of steps, with the shorter ones that end. Two are one if they show the same states,
/// events, arguments and outputs.
struct Paths {
  std::optional<std::string> count;  ///< In decimal. Empty after a fault, or if not every trace was seen.
  std::string endingEarly;           ///< How many of those are shorter.
  std::optional<Trace> fault;        ///< A trace into one within the bound.
  std::string whyUnknown;
};

/// It lists none, so its time follows the states and not the traces.
Paths countPaths(const Spec& spec, uint64_t steps, const SolveOptions& options = {});

/// Gives `onTrace` each in turn, until that answers false. An argument with too many values to list takes a few.
Paths listPaths(const Spec& spec, uint64_t steps, const std::function<bool(const Trace&)>& onTrace,
                const SolveOptions& options = {});

struct InstanceOptions {
  uint64_t count = 1;
  std::optional<uint64_t> seed;  ///< The same one gives the same instances.
};

/// Different instances of a `run`, fewer only if there are no more. If there is none, the one result says so; if the
/// work stops early, the last is Unknown. Throws InputError for another kind of query.
std::vector<Result> findInstances(const Spec& spec, const Question& question, const InstanceOptions& wanted,
                                  const SolveOptions& options = {});

}  // namespace fsmcheck
