// Finds the machines of both versions, and which of the old ones became which of the new.
#include "fsmcheck/diff.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/internal_error.hpp"
#include "check/loaded_spec.hpp"
#include "fsmcheck/files.hpp"
#include "fsmcheck/formats.hpp"
#include "tools/diff/behaviour.hpp"
#include "tools/diff/outline.hpp"
#include "tools/diff/revision.hpp"

namespace fsmcheck {
namespace diffs {
namespace {

/// One version of a machine.
struct Found {
  std::string path;
  std::string name;
  std::optional<Spec> spec;
  std::vector<Diagnostic> errors;  // Where there is no spec.
};

/// The two versions of a file. Either path may be empty.
using FilePair = std::array<std::string, 2>;

bool haveSameText(const FilePair& paths) {
  try {
    Sources sources;
    return sources.read(paths[0]).text() == sources.read(paths[1]).text();
  } catch (const InputError&) {
    return false;
  }
}

class Differ {
 public:
  Differ(const LoadOptions& load, const SolveOptions& options, const Revision* revision)
      : load_(load), options_(options), revision_(revision) {
    if (!options.timeoutSeconds || options.deadline) return;
    const std::chrono::duration<double> allowed(std::min(*options.timeoutSeconds, 1e9));
    options_.deadline = Budget::Clock::now() + std::chrono::duration_cast<Budget::Clock::duration>(allowed);
  }

  /// A file that was named must hold a machine, and must load.
  void addFile(const FilePair& paths, bool isNamed) {
    try {
      std::vector<Found> now = machinesIn(paths[1], isNamed);
      for (const Found& each : now) {
        if (revision_ && each.spec) revision_->lend(each.spec->files());
      }
      addMachines(machinesIn(paths[0], isNamed), std::move(now));
    } catch (const Undecided& stop) {
      results_.push_back(
          {.status = MachineDiff::Status::Unknown, .before = {paths[0]}, .after = {paths[1]}, .reason = stop.what()});
    } catch (const std::logic_error& bug) {
      results_.push_back({.status = MachineDiff::Status::Unreadable,
                          .before = {paths[0]},
                          .after = {paths[1]},
                          .errors = internalError(bug, paths[paths[1].empty() ? 0 : 1]).diagnostics()});
    }
  }

  std::vector<MachineDiff> finish() {
    const std::array<std::vector<Found>, 2> strays = std::move(strays_);
    const auto features = [&](size_t side) {
      std::vector<Features> all;
      for (const Found& each : strays[side]) all.push_back(each.spec ? featuresOf(*each.spec) : Features());
      return all;
    };
    std::array isPaired = {std::vector<bool>(strays[0].size()), std::vector<bool>(strays[1].size())};
    for (const auto& [i, k] : pairByLikeness(features(0), features(1))) {
      isPaired[0][i] = isPaired[1][k] = true;
      addPair(strays[0][i], strays[1][k]);
      results_.back().isRenamed = true;
    }
    for (size_t side = 0; side < 2; ++side) {
      for (size_t i = 0; i < strays[side].size(); ++i) {
        if (!isPaired[side][i]) addAlone(side, strays[side][i]);
      }
    }
    for (const auto& [name, value] : load_.constants) {
      if (!declared_.contains(name)) throw InputError(fmt::format("no file has a constant '{}'", name));
    }
    const auto order = [](const MachineDiff& each) {
      return std::pair(each.after.file.empty(),
                       std::string_view(each.after.file.empty() ? each.before.file : each.after.file));
    };
    std::stable_sort(results_.begin(), results_.end(),
                     [&](const auto& a, const auto& b) { return order(a) < order(b); });
    if (revision_) std::for_each(results_.begin(), results_.end(), [&](MachineDiff& each) { nameOldFiles(each); });
    return std::move(results_);
  }

 private:
  std::vector<Found> machinesIn(const std::string& path, bool isNamed) {
    if (path.empty()) return {};
    const Budget budget(options_);
    budget.check();
    std::vector<MachineInFile> listed;
    try {
      listed = budget.enforce([&] { return listMachines(path); });
    } catch (const InputError& error) {
      if (isNamed) throw;
      return {{.path = path, .errors = error.diagnostics()}};
    }
    std::erase_if(listed, [](const MachineInFile& machine) { return machine.isBare; });
    if (isNamed && (listed.empty() || !load_.machine.empty()))
      listed = {{.name = load_.machine, .selector = load_.machine}};

    std::vector<Found> found;
    for (const MachineInFile& machine : listed) {
      const bool isNameless = machine.name == std::filesystem::path(path).stem() && listed.size() == 1;
      Found& each = found.emplace_back(Found{path, isNameless ? "" : machine.name});
      LoadOptions options = load_;
      options.machine = machine.selector;
      try {
        const Spec& spec = each.spec.emplace(budget.enforce([&] { return loadWithSharedConstants(path, options); }));
        for (const syntax::Constant& constant : spec.loaded().tree.constants) declared_.insert(constant.name.text);
      } catch (const InputError& error) {
        if (isNamed && listed.size() == 1) throw;
        each.errors = error.diagnostics();
      }
    }
    return found;
  }

  void addMachines(std::vector<Found> old, std::vector<Found> now) {
    // Where a file does not parse, nothing is known of its machines, so none of them was added or removed.
    const auto isUnparsed = [](const std::vector<Found>& all) {
      return all.size() == 1 && !all[0].spec && all[0].name.empty();
    };
    if (!old.empty() && !now.empty() && (isUnparsed(old) || isUnparsed(now))) {
      for (const Found& each : now) addPair(old[0], each);
      return;
    }
    for (auto each = now.begin(); each != now.end();) {
      const auto twin =
          std::find_if(old.begin(), old.end(), [&](const Found& other) { return other.name == each->name; });
      if (twin == old.end()) {
        ++each;
        continue;
      }
      addPair(*twin, *each);
      old.erase(twin);
      each = now.erase(each);
    }
    if (old.size() == 1 && now.size() == 1) return addPair(old[0], now[0]);
    std::move(old.begin(), old.end(), std::back_inserter(strays_[0]));
    std::move(now.begin(), now.end(), std::back_inserter(strays_[1]));
  }

  void addPair(const Found& old, const Found& now) {
    MachineDiff& result =
        results_.emplace_back(MachineDiff{.before = {old.path, old.name}, .after = {now.path, now.name}});
    result.isRenamed = old.spec && now.spec && old.name != now.name;
    if (!now.spec) {
      const bool isAsItWas = !old.spec && haveSameText({old.path, now.path});
      result.status = isAsItWas ? MachineDiff::Status::Skipped : MachineDiff::Status::Unreadable;
      result.errors = now.errors;
    } else if (!old.spec) {
      result.status = MachineDiff::Status::Unknown;
      result.reason = "the old version cannot be read";
      result.errors = old.errors;
    } else if (old.spec->loaded().system.timing || now.spec->loaded().system.timing) {
      refuseClocks(*old.spec, *now.spec, result);
    } else {
      try {
        compareVersions(*old.spec, *now.spec, options_, result);
      } catch (const std::logic_error& bug) {
        result.status = MachineDiff::Status::Unreadable;
        result.errors = internalError(bug, now.path).diagnostics();
      }
    }
  }

  /// One whose files are as they were must not fail the check of a whole folder.
  static void refuseClocks(const Spec& old, const Spec& now, MachineDiff& result) {
    const auto isAsItWas = [](const std::string& a, const std::string& b) { return haveSameText({a, b}); };
    if (std::ranges::equal(old.files(), now.files(), isAsItWas)) {
      result.status = MachineDiff::Status::Same;
      result.reason = "its files have not changed";
      return;
    }
    try {
      for (const Spec* spec : {&now, &old}) requireNoClocks(spec->loaded(), "diff");
    } catch (const InputError& error) {
      result.status = MachineDiff::Status::Unknown;
      result.reason = error.diagnostics().front().message;
    }
  }

  void addAlone(size_t side, const Found& found) {
    MachineDiff& result = results_.emplace_back();
    (side == 0 ? result.before : result.after) = {found.path, found.name};
    result.status = side == 0    ? MachineDiff::Status::Removed
                    : found.spec ? MachineDiff::Status::Added
                                 : MachineDiff::Status::Unreadable;
    if (side == 1) result.errors = found.errors;
  }

  void nameOldFiles(MachineDiff& result) const {
    const auto rename = [&](std::string& text) { text = revision_->shown(text); };
    const auto renameIn = [&](std::vector<Diagnostic>& diagnostics) {
      for (Diagnostic& each : diagnostics) {
        for (std::string* text : {&each.location.file, &each.message, &each.hint}) rename(*text);
      }
    };
    rename(result.before.file);
    rename(result.reason);
    renameIn(result.errors);
    for (MachineDiff::Edit& edit : result.edits) rename(edit.location.file);
    for (Comparison& word : result.words) {
      rename(word.method);
      Trace& trace = word.sides[0].trace;
      renameIn(trace.assumptions);
      if (trace.fault) rename(trace.fault->location.file);
      for (std::vector<TraceStep>* steps : {&trace.steps, &word.word}) {
        for (TraceStep& step : *steps) {
          renameIn(step.assumptions);
          for (TakenTransition& taken : step.by) rename(taken.location.file);
        }
      }
    }
  }

  const LoadOptions& load_;
  SolveOptions options_;
  const Revision* revision_;
  std::array<std::vector<Found>, 2> strays_;  // With no counterpart in their own file.
  std::set<std::string> declared_;
  std::vector<MachineDiff> results_;
};

}  // namespace
}  // namespace diffs

std::vector<MachineDiff> diff(const std::string& before, const std::string& after, const LoadOptions& load,
                              const SolveOptions& options) {
  std::error_code unreadable;
  const diffs::FilePair roots = {before, after};
  const std::array isFolder = {std::filesystem::is_directory(before, unreadable),
                               std::filesystem::is_directory(after, unreadable)};
  diffs::Differ differ(load, options, nullptr);
  if (isFolder[0] != isFolder[1]) {
    throw InputError(
        fmt::format("{} is a folder, and {} is not", roots[isFolder[0] ? 0 : 1], roots[isFolder[0] ? 1 : 0]),
        "give two files or two folders");
  }
  if (!isFolder[0]) differ.addFile(roots, true);
  std::map<std::string, diffs::FilePair> files;
  for (size_t side = 0; side < 2 && isFolder[0]; ++side) {
    for (const std::string& file : filesUnder(roots[side])) {
      files[std::filesystem::path(file).lexically_relative(std::filesystem::path(roots[side]).lexically_normal())]
           [side] = file;
    }
  }
  for (const auto& [name, paths] : files) differ.addFile(paths, false);
  return differ.finish();
}

std::vector<MachineDiff> diffWithRevision(const std::string& revision, const std::vector<std::string>& paths,
                                          const LoadOptions& load, const SolveOptions& options) {
  const diffs::Revision old(revision);
  diffs::Differ differ(load, options, &old);
  std::map<std::string, diffs::FilePair> files;
  for (const std::string& path : paths.empty() ? std::vector<std::string>{"."} : paths) {
    const std::vector<std::string> before = old.oldFiles(path), after = old.newFiles(path);
    if (before.empty() && after.empty() && !paths.empty()) {
      throw InputError(fmt::format("git has no file under {}, now or at {}", path, revision));
    }
    for (const std::string& file : before) files[file][0] = old.pathOf(file);
    for (const std::string& file : after) files[file][1] = file;
  }
  for (const auto& [name, pair] : files) {
    if (hasSpecExtension(name) && ('/' + name).find("/node_modules/") == std::string::npos) differ.addFile(pair, false);
  }
  return differ.finish();
}

}  // namespace fsmcheck
