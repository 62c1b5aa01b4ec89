// A spec's states and transitions as lines of text, and how those of two versions differ.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fsmcheck/diff.hpp"
#include "tools/diff/pairing.hpp"

namespace fsmcheck::diffs {

/// The old name of each state that has a new one.
using OldNames = std::map<std::string, std::string>;

/// Timeouts and the ends of invocations are named after their state. This is the event's name before any renaming.
std::string oldEventName(const std::string& event, const OldNames& states);

Features featuresOf(const Spec& spec);

struct Edits {
  std::vector<MachineDiff::Edit> list;
  OldNames oldNames;
  /// The states that have one name in both versions; first those that an edit leads into.
  std::vector<std::string> keptStates;
};

Edits editsBetween(const Spec& before, const Spec& after);

}  // namespace fsmcheck::diffs
