// How much a spec's queries pin down: which small changes to its machines they would let through.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

/// The spec with one guard, target or assignment changed.
struct Mutant {
  enum class Status : uint8_t {
    Noticed,    ///< A query that passed now fails.
    Unnoticed,  ///< They all still pass.
    Unknown,    ///< None fails, but some are undecided.
  };
  Location location;
  std::string part;  ///< `guard`, `target`, `assignment`, or `statement` for a send.
  std::string before;
  std::string after;  ///< Empty if the part is removed.
  Status status = Status::Unknown;
  std::string noticedBy;  ///< The query's name.
};

/// Only the questions that pass on the spec itself count. With no timeout in `options`, each gets a few times as long
/// as it took there. A change that is not a valid spec is left out.
std::vector<Mutant> mutate(const Spec& spec, const std::vector<Question>& questions, const SolveOptions& options = {});

}  // namespace fsmcheck
