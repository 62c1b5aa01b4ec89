// Saved witnesses and suites: the JSON that the commands print, and ITF (Apalache's ADR-015).
#include <algorithm>
#include <filesystem>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "tools/replay/formats.hpp"

namespace fsmcheck::logs {
namespace {

class DocumentReader {
 public:
  DocumentReader(std::string_view text, const std::string& path, uint64_t firstLine, const FieldNames& names,
                 Judge& judge)
      : path_(path), names_(names), judge_(judge), line_(firstLine), text_(text) {}

  void read() {
    try {
      trimmed(text_).starts_with('[') ? readList(text_, "trace") : readHolder(text_, {});
    } catch (const BadJson& bad) {
      const size_t at = bad.at - text_.data();
      const size_t start = at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
      const std::string_view line = text_.substr(start, text_.find('\n', at) - start);
      throw InputError({aboutLine(path_, lineOf(bad.at), line, bad.at, bad.message)});
    }
  }

 private:
  using Members = absl::flat_hash_map<std::string_view, std::string_view>;

  /// Those that are null are left out.
  Members membersOf(std::string_view object) {
    Members members;
    forEachMember(object, strings_, [&](std::string_view key, std::string_view value) {
      if (value != "null") members[key] = value;
    });
    return members;
  }

  static std::vector<std::string_view> itemsOf(std::string_view array) {
    std::vector<std::string_view> items;
    if (!array.empty()) forEachItem(array, [&](std::string_view item) { items.push_back(item); });
    return items;
  }

  uint64_t lineOf(const char* at) {
    line_ += at < counted_ ? -std::count(at, counted_, '\n') : std::count(counted_, at, '\n');
    counted_ = at;
    return line_;
  }

  /// Of traces, or of one run's records.
  void readList(std::string_view array, std::string_view noun) {
    size_t count = 0;
    forEachItem(array, [&](std::string_view item) {
      const Members members = item.starts_with('{') ? membersOf(item) : Members();
      if (members.contains("steps") && !members.contains(names_.event)) {
        return readHolder(item, fmt::format("{} {}", noun, ++count));
      }
      readStep(item, names_, nullptr);
    });
  }

  /// A trace, or what holds some.
  void readHolder(std::string_view object, const std::string& name) {
    Members members = membersOf(object);
    if (members.contains("results")) return readResults(itemsOf(members["results"]));
    if (members.contains("tests")) return readList(members["tests"], "test");
    if (members.contains("traces")) return readList(members["traces"], "trace");
    if (members.contains("trace")) return readHolder(members["trace"], name);
    if (members.contains("word")) return readList(members["word"], {});
    if (members.contains("vars") && members.contains("states")) return readItf(itemsOf(members["states"]), name);
    if (members["steps"].starts_with('[')) return readTrace(object, members, name);
    if (!members.contains("verdict")) readStep(trimmed(object), names_, nullptr);
  }

  /// Those of a `check` of several specs are left to their own.
  void readResults(const std::vector<std::string_view>& results) {
    const auto fileOf = [&](std::string_view result) {
      return std::filesystem::path(textOf(membersOf(result)["file"], strings_)).filename();
    };
    const std::filesystem::path own = std::filesystem::path(judge_.spec().path).filename();
    const bool hasOwn = std::any_of(results.begin(), results.end(), [&](auto each) { return fileOf(each) == own; });
    for (const std::string_view result : results) {
      Members members = membersOf(result);
      // The trace of a comparison is one of some machines on their own.
      if (!members.contains("trace") || members.contains("comparison") || (hasOwn && fileOf(result) != own)) continue;
      readHolder(members["trace"], std::string(textOf(members["name"], strings_)));
    }
  }

  void readTrace(std::string_view object, Members& members, const std::string& name) {
    const std::vector<std::string_view> states = itemsOf(members["states"]);
    judge_.beginTrace(name, lineOf((states.empty() ? object : states[0]).data()), stateAt(states, 0));
    size_t position = 0;
    forEachItem(members["steps"],
                [&](std::string_view step) { readStep(step, {"event"}, stateAt(states, ++position)); });
    judge_.endTrace();
  }

  void readItf(const std::vector<std::string_view>& states, const std::string& name) {
    if (states.empty()) return;
    judge_.beginTrace(name, lineOf(states[0].data()), stateAt(states, 0));
    for (size_t position = 1; position < states.size(); ++position) {
      readStep(states[position], {kItfEvent}, stateAt(states, position));
    }
    judge_.endTrace();
  }

  void readStep(std::string_view step, const FieldNames& names, const RecordedState* after) {
    record_.reset(lineOf(step.data()), {});
    record_.after = after;
    if (step.starts_with('{')) {
      readObject(step, names, strings_, record_);
    } else {
      record_.event = textOf(step, strings_);
    }
    if (names.event == kItfEvent) {
      if (record_.event == "") record_.event.reset();
      for (ArgumentText& argument : record_.arguments) argument.name = itfName(argument.name);
    }
    judge_.take(record_);
  }

  /// ITF keeps keys that start with `#` for itself, so such a name is written in quotes.
  static std::string_view itfName(std::string_view key) {
    return key.starts_with("\"#") ? key.substr(1, key.size() - 2) : key;
  }

  const RecordedState* stateAt(const std::vector<std::string_view>& states, size_t position) {
    if (position >= states.size()) return nullptr;
    state_.clear();
    forEachMember(states[position], strings_, [&](std::string_view key, std::string_view value) {
      if (key == "#meta" || key.starts_with("mbt::")) return;
      flatten(value, state_.emplace_back(Column{itfName(key), writtenValue(value, strings_)}).values);
    });
    return &state_;
  }

  void flatten(std::string_view value, std::vector<std::string_view>& values) {
    if (value.starts_with('[')) return forEachItem(value, [&](std::string_view item) { flatten(item, values); });
    if (!value.starts_with('{')) return values.push_back(textOf(value, strings_));
    forEachMember(value, strings_, [&](std::string_view, std::string_view inner) { flatten(inner, values); });
  }

  const std::string& path_;
  const FieldNames& names_;
  Judge& judge_;
  uint64_t line_;  // That of `counted_`.
  const std::string_view text_;
  const char* counted_ = text_.data();
  Unescaped strings_;
  Record record_;
  RecordedState state_;
};

}  // namespace

bool beginsDocument(std::string_view line, const FieldNames& names, const EventReader& events) {
  if (line.starts_with('[')) return !events.isDeclared(line);
  if (!line.starts_with('{')) return false;
  bool isRecord = false, isWhole = true, holdsTraces = false;
  try {
    Unescaped strings;
    forEachMember(line, strings, [&](std::string_view key, std::string_view) {
      isRecord |= key == names.event || key == names.fallback;
      for (const char* each : {"results", "tests", "traces", "trace", "word", "states", "steps"})
        holdsTraces |= key == each;
    });
  } catch (const BadJson&) {
    isWhole = false;
  }
  return !isRecord && (holdsTraces || !isWhole);
}

void readDocument(std::string_view text, const std::string& path, uint64_t firstLine, const FieldNames& names,
                  Judge& judge) {
  DocumentReader(text, path, firstLine, names, judge).read();
}

}  // namespace fsmcheck::logs
