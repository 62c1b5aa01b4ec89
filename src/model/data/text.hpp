// Stored values as people read and write them: `{0, 2}`, `Vote(1, red)`, `none`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>

#include "fsmcheck/trace.hpp"
#include "model/data/datum.hpp"

namespace fsmcheck::model {

/// The value that the scalars store, from the first of them on.
fsmcheck::Value shownValue(const Type& type, std::span<const Number> scalars);

using Valuation = absl::FunctionRef<Number(Term)>;
/// The same for the value of an expression, which need fit no declared type.
fsmcheck::Value shownValue(const Datum& datum, Valuation valuation);

/// As a spec writes it.
std::string textOf(const fsmcheck::Value& value);

/// Sets the scalars that store the value, or returns false if the text is no value of the type. A record's name may be
/// left out, its fields may be named, and any value may stand in quotes.
bool readValue(std::string_view text, const Type& type, Terms& terms, std::span<Number> scalars);

/// An argument or a field as it is written. One with no name goes by its position.
struct ArgumentText {
  std::string_view name;
  std::string_view value;
};

/// `name = value`, `name: value` or `value`.
ArgumentText splitName(std::string_view text);
/// The parts between the commas that are outside brackets and quotes, trimmed. Blank ones are left out.
void forEachPart(std::string_view list, absl::FunctionRef<void(std::string_view)> visit);
/// Where the parenthesis opens that ends the text, or npos.
size_t startOfArguments(std::string_view text);
std::string_view trimmed(std::string_view text);

}  // namespace fsmcheck::model
