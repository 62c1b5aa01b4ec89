#include "tools/cover/authored.hpp"

#include <algorithm>

namespace fsmcheck {

void dropAddedColumns(const model::Model& model, Trace& trace) {
  for (const model::Variable& variable : model.variables) {
    if (!variable.added) continue;
    const auto column = std::ranges::find(trace.columns, variable.name, &Trace::Column::name);
    if (column == trace.columns.end()) continue;
    for (std::vector<Value>& state : trace.states) state.erase(state.begin() + (column - trace.columns.begin()));
    trace.columns.erase(column);
  }
}

}  // namespace fsmcheck
