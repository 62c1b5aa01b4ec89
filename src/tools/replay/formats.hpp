// The formats of logs. Each reader gives the judge every record, and throws InputError for text that it cannot read.
#pragma once

#include "tools/replay/json_text.hpp"
#include "tools/replay/json_values.hpp"
#include "tools/replay/judge.hpp"
#include "tools/replay/lines.hpp"

namespace fsmcheck::logs {

/// The variable of an ITF state that names the step into it.
constexpr const char* kItfEvent = "mbt::actionTaken";

/// What the fields of a record are called.
struct FieldNames {
  std::string event;
  std::string fallback;  // Names the event where the record has no such field. It may be empty, as may `run`.
  std::string run;
  std::vector<std::string> time;  // Any of these. None where time stamps are not read.
  bool skipsStamps = false;       // Those at the start of a line are then passed over, and are no part of its event.
};

/// A record for each line, which is a JSON object or an event as `sim` takes it.
void readLines(Lines& lines, const FieldNames& names, Judge& judge);

void readCsv(Lines& lines, const FieldNames& names, Judge& judge);

/// Whether a log that begins with this line is one JSON value.
bool beginsDocument(std::string_view line, const FieldNames& names, const EventReader& events);

/// One JSON value: the output of a command, a trace, an ITF trace, or an array of traces or of records.
void readDocument(std::string_view text, const std::string& path, uint64_t firstLine, const FieldNames& names,
                  Judge& judge);

/// Adds an object's fields to `record`. Throws BadJson.
void readObject(std::string_view object, const FieldNames& names, Unescaped& strings, Record& record);

}  // namespace fsmcheck::logs
