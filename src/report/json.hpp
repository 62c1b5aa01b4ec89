// Traces and results as JSON. docs/cli.md lists the keys.
#pragma once

#include <span>
#include <string>

#include "fsmcheck/trace.hpp"
#include "report/answer.hpp"
#include "report/json_writer.hpp"
#include "report/mutants.hpp"

namespace fsmcheck::report {

/// Each writes one JSON value.
void write(JsonWriter& json, const Value& value);
void write(JsonWriter& json, const Diagnostic& diagnostic);
void write(JsonWriter& json, const TraceStep& step);
void write(JsonWriter& json, const Trace& trace);
void write(JsonWriter& json, const Answer& answer);

/// The member `assumptions`, if there are any.
void writeAssumptions(JsonWriter& json, const std::vector<Diagnostic>& assumptions);
/// The member `constants`, if any is swept.
void writeConstants(JsonWriter& json, const Sweep& sweep);

/// The whole document of `run`, `assert`, `reach` and `check`.
std::string resultsJson(std::span<const Answer> answers, std::span<const Mutation> mutations = {});

}  // namespace fsmcheck::report
