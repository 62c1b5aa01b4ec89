// A guard or an action as text, without the bookkeeping that a reader added to it.
#pragma once

#include <string>

#include <absl/container/flat_hash_set.h>

#include "syntax/tree.hpp"

namespace fsmcheck::model {

/// The names of the variables that a reader added.
using AddedNames = absl::flat_hash_set<std::string>;

/// Without the conjuncts that test such a variable. Empty if there are no others.
std::string authoredText(const syntax::Expr& guard, const AddedNames& added);
/// Without the statements that set one.
std::string authoredText(const syntax::Block& action, const AddedNames& added);

}  // namespace fsmcheck::model
