#include "cli/overwriting.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <tuple>

#include <absl/strings/match.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/source.hpp"
#include "cli/lookup.hpp"
#include "fsmcheck/formats.hpp"

namespace fsmcheck::cli {
namespace {

std::vector<std::string> filesRead;

bool isAmong(const std::string& path, const std::vector<std::string>& files) {
  return std::any_of(files.begin(), files.end(), [&](const std::string& file) {
    std::error_code isMissing;
    return std::filesystem::equivalent(file, path, isMissing);
  });
}

/// Whether a JSON or XML file is a machine, sound or not, rather than an earlier report.
bool holdsMachine(const std::string& path) {
  if (std::error_code isMissing; !std::filesystem::is_regular_file(path, isMissing)) return false;
  if (absl::EndsWithIgnoreCase(path, ".xml")) return !listMachines(path).empty();
  using Json = nlohmann::json;
  bool found = false;
  Json key;
  const auto look = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) key = parsed;
    found |= depth == 1 && event == Json::parse_event_t::object_start && (key == "states" || key == "on");
    return depth == 0 || event == Json::parse_event_t::key;
  };
  std::ignore = Json::parse(std::ifstream(path), look, false, true);
  return found;
}

/// As the file of properties beside a diagram does. A file that cannot be loaded does not.
bool imports(const std::string& path, const Spec& spec) {
  try {
    Sources sources;
    const std::string& text = sources.read(path).text();
    return absl::StrContains(text, "import") && isAmong(spec.path(), Spec::parse(text, path).files());
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

bool checkReportPaths(const Command& command, const Arguments& arguments) {
  std::vector<std::string> inputs;
  std::vector<Option> reports;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (option.isPositional()) {
        for (const std::string& word : arguments.all(option)) inputs.push_back(findFile(word));
      } else if (option.value.starts_with("F.") && !option.isRequired() && arguments.has(option)) {
        reports.push_back(option);
      }
    }
  }
  std::map<std::filesystem::path, std::string_view> writers;
  for (const Option& option : reports) {
    const std::string path = arguments.text(option);
    const bool mayBeReport = absl::EndsWithIgnoreCase(path, ".json") || absl::EndsWithIgnoreCase(path, ".xml");
    const bool namesSpec = mayBeReport ? holdsMachine(path) : hasSpecExtension(path);
    if (path.empty() || namesSpec || isAmong(path, inputs)) {
      refuse(option, fmt::format("a report's file, such as one that ends in {}", option.value.substr(1)), path);
    }
    // Streams and devices take one report after another.
    std::error_code ignored;
    if (path == "-" || std::filesystem::is_other(path, ignored)) continue;
    const std::filesystem::path file = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
    if (const auto [first, isNew] = writers.emplace(file.empty() ? path : file.string(), option.names); !isNew) {
      throw InputError(fmt::format("{} and {} would both write {}", first->second, option.names, path),
                       "give each report a file of its own");
    }
  }
  return !writers.empty();
}

void checkConvertedPath(const Spec& spec, const std::string& path) {
  if (std::error_code isMissing; !std::filesystem::is_regular_file(path, isMissing)) return;
  const char* cause = isAmong(path, {spec.path()}) ? "is the spec itself, and would lose its comments"
                      : imports(path, spec)        ? "imports the spec, and would lose its queries"
                                                   : nullptr;
  if (cause) throw InputError(fmt::format("{} {}", path, cause), "name another file");
}

void protectFiles(const std::vector<std::string>& files) {
  filesRead.insert(filesRead.end(), files.begin(), files.end());
}

void checkUnprotected(const std::string& path) {
  if (!isAmong(path, filesRead)) return;
  throw InputError(fmt::format("{} is a spec or is imported by one, so it is not written over", path),
                   "name another file");
}

}  // namespace fsmcheck::cli
