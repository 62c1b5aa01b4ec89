#include "tools/lint/codebase/baseline.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "base/plain_text.hpp"
#include "tools/lint/codebase/config.hpp"
#include "tools/lint/codebase/json_file.hpp"

namespace fsmcheck {
namespace {

constexpr const char* kVersionKey = "fsmcheck_baseline";
constexpr int kBaselineVersion = 1;

bool isThere(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

}  // namespace

Baseline::Baseline(const std::string& path) : folder_(wholePath(path).parent_path()) {}

Baseline Baseline::read(const std::string& path) {
  Sources sources;
  const Source& source = sources.read(path);
  const nlohmann::json json = parseJson(source);
  Baseline baseline(path);
  try {
    if (json.at(kVersionKey) != kBaselineVersion)
      fail(placeOfString(source, kVersionKey), "this baseline is of a later release of fsmcheck");
    if (!json.at("findings").is_array()) fail(placeOfString(source, "findings"), "'findings' must be a list");
    for (const nlohmann::json& each : json.at("findings")) {
      const auto text = [&](const char* key) { return each.at(key).get<std::string>(); };
      baseline.entries_.insert({text("file"), text("rule"), text("subject"), text("status")});
    }
  } catch (const nlohmann::json::exception&) {
    fail(source.place(0), "this is not a baseline", "'fsmcheck lint --write-baseline' writes one");
  }
  return baseline;
}

std::string Baseline::nameOf(const std::string& file) const {
  return asUtf8(wholePath(file).lexically_relative(folder_).generic_string());
}

Baseline::Entry Baseline::entryOf(const Finding& finding, bool isUndecided) const {
  return {nameOf(finding.diagnostic.location.file), finding.rule, asUtf8(finding.subject),
          isUndecided    ? "undecided"
          : finding.sure ? "sure"
                         : "possible"};
}

/// What was sure may have become only possible, but not the reverse. A file that is gone may have been moved.
bool Baseline::take(Entry wanted) {
  // Which of a rule's questions stay open depends on the time that they get, so one entry stands for them all.
  if (wanted.status == "undecided") return entries_.contains(wanted);
  const auto fits = [&](const Entry& entry) {
    return entry.rule == wanted.rule && entry.subject == wanted.subject &&
           (entry.status == wanted.status || entry.status == "sure") &&
           (entry.file == wanted.file || !isThere(folder_ / entry.file));
  };
  auto found = entries_.find(wanted);
  if (found == entries_.end()) found = std::ranges::find_if(entries_, fits);
  if (found == entries_.end()) return false;
  entries_.erase(found);
  return true;
}

size_t Baseline::dropSuperseded(const CodebaseLint& found) {
  std::set<std::string> searched;
  for (const std::string& file : found.filesSearched) searched.insert(nameOf(file));
  for (const LintedMachine& machine : found.machines) {
    for (const Finding& finding : machine.lint.findings) searched.insert(nameOf(finding.diagnostic.location.file));
  }
  size_t findings = 0;
  std::erase_if(entries_, [&](const Entry& entry) {
    const bool isSuperseded = searched.contains(entry.file) || !isThere(folder_ / entry.file);
    findings += isSuperseded && entry.status != "undecided" ? 1 : 0;
    return isSuperseded;
  });
  return findings;
}

void Baseline::applyTo(CodebaseLint& found) && {
  for (LintedMachine& machine : found.machines) {
    found.known +=
        std::erase_if(machine.lint.findings, [&](const Finding& each) { return take(entryOf(each, false)); });
    found.known +=
        std::erase_if(machine.lint.undecided, [&](const Finding& each) { return take(entryOf(each, true)); });
  }
  if (found.unvisited == 0) found.gone = dropSuperseded(found);
}

void Baseline::record(const CodebaseLint& found) {
  dropSuperseded(found);
  for (const LintedMachine& machine : found.machines) {
    for (const Finding& each : machine.lint.findings) entries_.insert(entryOf(each, false));
    for (const Finding& each : machine.lint.undecided) {
      if (Entry entry = entryOf(each, true); !entries_.contains(entry)) entries_.insert(std::move(entry));
    }
  }
}

/// An entry to a line, in order, so that the file's own changes read well in a review.
std::string Baseline::text() const {
  std::vector<std::string> lines;
  for (const auto& [file, rule, subject, status] : entries_) {
    const auto quoted = [](const std::string& text) { return nlohmann::json(text).dump(); };
    lines.push_back(fmt::format("\n    {{\"file\": {}, \"rule\": {}, \"subject\": {}, \"status\": {}}}", quoted(file),
                                quoted(rule), quoted(subject), quoted(status)));
  }
  return fmt::format("{{\n  \"{}\": {},\n  \"findings\": [{}\n  ]\n}}\n", kVersionKey, kBaselineVersion,
                     fmt::join(lines, ","));
}

std::string baselineText(const CodebaseLint& found, const std::string& path) {
  std::error_code isMissing;
  const bool exists =
      std::filesystem::is_regular_file(path, isMissing) && std::filesystem::file_size(path, isMissing) > 0;
  Baseline baseline = exists ? Baseline::read(path) : Baseline(path);
  baseline.record(found);
  return baseline.text();
}

}  // namespace fsmcheck
