// What a reader has to tell `lint`, in its format's own words.
#pragma once

#include <string>

#include "syntax/expression.hpp"

namespace fsmcheck::syntax {

struct Remark {
  std::string rule;  // One that docs/lint.md lists.
  Place place;
  std::string message;
  std::string hint;
  /// Null if the text alone shows it. Otherwise a formula, as for `reach`: it is a finding only if a trace leads there,
  /// and then that trace is its evidence.
  ExprPtr when;
  /// May be null. Holds in the states that it leaves a machine in, such as after a crash, which no other rule reports.
  /// If it is an event, those are all the states after one.
  ExprPtr aftermath;
  bool sure = true;  // False if it rests on code that was not translated, in a way that no free choice shows.
};

}  // namespace fsmcheck::syntax
