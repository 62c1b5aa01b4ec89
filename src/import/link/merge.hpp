// Joins an imported file's declarations to those of the file that imports it.
#pragma once

#include <string>

#include "syntax/tree.hpp"

namespace fsmcheck {

/// Renames a machine of `file`, and every mention of it there.
void renameMachine(syntax::File& file, syntax::Machine& machine, const syntax::Name& name);

/// Moves a foreign machine's events to the top level of `into`, where those of one name are one event.
void shareEvents(syntax::Machine& machine, syntax::File& into);

/// Moves everything of `file` but its machines, queries and imports into `into`.
void mergeDeclarations(syntax::File& file, syntax::File& into);

}  // namespace fsmcheck
