// From a syntax tree to a model.
#pragma once

#include <functional>
#include <optional>

#include "base/diagnostics.hpp"
#include "model/model.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::model {

/// `file` has no imports left. Every error is recorded in `diagnostics`, then thrown as an InputError. `whole` is where
/// to report what is wrong with the file as a whole.
Model build(const syntax::File& file, Place whole, Diagnostics& diagnostics);

/// Is told of each state that a query names, and may give a formula to stand in its place.
using StateReading = std::function<std::optional<Formula>(uint32_t machine, uint32_t state, Place)>;

/// One more query about a model. It may be called from any thread. Throws InputError.
Query buildQuery(const Model& model, const syntax::Query& query, const StateReading& reading = {});

struct Value;
/// The same for an expression of any type that reads one state.
Value buildStateValue(const Model& model, const syntax::Expr& expr);

/// Whether some state, event or output has exactly this name.
bool namesAtom(const Model& model, const std::string& name);

}  // namespace fsmcheck::model
