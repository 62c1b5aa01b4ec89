#include "cli/lookup.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/source.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/overwriting.hpp"

namespace fsmcheck::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSpecsFolder = "specs";

bool exists(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

bool isFolder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

/// In order of name. A folder that cannot be read is an error, or its queries would be skipped in silence.
std::vector<std::string> specsIn(const fs::path& folder, bool descend) {
  std::vector<std::string> found;
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
      const std::string name = entry->path().filename();
      const bool isSkipped = name.starts_with('.') || name == "node_modules";
      if (isSkipped || !descend) entry.disable_recursion_pending();
      if (!isSkipped && absl::EndsWithIgnoreCase(name, ".fsm") && !isFolder(entry->path())) {
        found.push_back(entry->path().lexically_normal());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot read everything under {}: {}", folder.string(), error.code().message()));
  }
  std::sort(found.begin(), found.end());
  return found;
}

/// Those that declare the query. A spec that mentions its name but cannot be loaded may be one of them: its errors are
/// thrown if no other is.
std::vector<std::string> declaring(const std::vector<std::string>& paths, const std::string& query,
                                   const LoadOptions& options) {
  std::vector<std::string> found;
  std::vector<Diagnostic> errors;
  for (const std::string& path : paths) {
    try {
      Sources sources;
      const std::string& text = sources.read(path).text();
      if (text.find(query) == std::string::npos) continue;
      const std::vector<std::string> names = queryNames(Spec::parse(text, path, options, loadingLimits()));
      if (std::find(names.begin(), names.end(), query) != names.end()) found.push_back(path);
    } catch (const InputError& error) {
      if (errors.empty()) errors = error.diagnostics();
    }
  }
  if (found.empty() && !errors.empty()) throw InputError(std::move(errors));
  return found;
}

}  // namespace

std::string findFile(const std::string& path) {
  const fs::path inSpecs = fs::path(kSpecsFolder) / path;
  const bool isBare = !path.empty() && !fs::path(path).has_parent_path();
  return isBare && !cli::exists(path) && cli::exists(inSpecs) ? inSpecs.string() : path;
}

void showFromLoading(const Spec& spec, Diagnostic::Severity severity) {
  for (const Diagnostic& each : spec.warnings()) {
    if (each.severity == severity) show({each});
  }
}

Spec loadSpec(const std::string& path, const LoadOptions& options) {
  // Held here so that the process can leave without taking a large spec apart.
  static std::optional<Spec> latest;
  latest.reset();
  latest = Spec::load(findFile(path), options, loadingLimits());
  protectFilesOf(*latest);
  showFromLoading(*latest, Diagnostic::Severity::Warning);
  return *latest;
}

Spec loadSpec(const Arguments& arguments) { return loadSpec(arguments.text(kFile), loadOptions(arguments)); }

std::string findSpecWith(const std::string& query, const LoadOptions& options) {
  std::vector<std::string> searched;
  for (const char* folder : {".", kSpecsFolder}) {
    if (!isFolder(folder)) continue;
    const std::vector<std::string> specs = specsIn(folder, false);
    const std::vector<std::string> found = declaring(specs, query, options);
    if (found.size() == 1) return found.front();
    if (!found.empty()) {
      throw InputError(fmt::format("several specs have a query '{}': {}", query, report::joined(found)),
                       "name one of them after the query");
    }
    searched.insert(searched.end(), specs.begin(), specs.end());
  }
  if (searched.size() == 1) return searched.front();
  throw InputError(searched.empty() ? "there is no .fsm file in this folder or in specs/"
                                    : fmt::format("no spec declares a query '{}': {}", query, report::joined(searched)),
                   "name the file after the query");
}

std::vector<std::string> findSpecsUnder(const std::vector<std::string>& paths) {
  std::vector<std::string> found;
  std::set<fs::path> seen;
  for (const std::string& given : paths) {
    const std::string path = findFile(given);
    for (std::string& spec : isFolder(path) ? specsIn(path, true) : std::vector{path}) {
      std::error_code unreadable;  // Loading it will say why.
      const fs::path identity = fs::canonical(spec, unreadable);
      if (unreadable || seen.insert(identity).second) found.push_back(std::move(spec));
    }
  }
  return found;
}

std::vector<std::string> queryNames(const Spec& spec) {
  std::vector<std::string> names;
  for (const Question& question : spec.questions()) names.push_back(question.name);
  return names;
}

Question questionFor(const Spec& spec, const std::string& text, QueryKind kind) {
  return {.name = text, .kind = kind, .formula = spec.hasQuery(text) ? std::nullopt : std::optional(text)};
}

}  // namespace fsmcheck::cli
