// What the names after `hiding` stand for.
#pragma once

#include <set>
#include <span>
#include <string>

#include "check/loaded_spec.hpp"

namespace fsmcheck::equiv {

/// By their full names, so what is hidden on one side is hidden on the other.
struct Hidden {
  std::set<std::string> events;
  std::set<std::string> outputs;

  /// Adds an event, a family of them, a channel, a message or an output. Throws InputError if no spec has one.
  void add(const std::string& name, std::span<const LoadedSpec* const> specs, Place place = {});
};

}  // namespace fsmcheck::equiv
