#include "import/link/import.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "import/core/choose.hpp"
#include "import/link/formats.hpp"
#include "import/link/merge.hpp"
#include "syntax/table.hpp"

namespace fsmcheck {
namespace {

using namespace syntax;
namespace fs = std::filesystem;

constexpr size_t kMaxImportDepth = 64;
constexpr size_t kMaxImports = 10'000;

/// The same text for every path to one file.
std::string identity(const std::string& path) {
  std::error_code unresolved;  // Text that was handed in has a path that need not exist.
  const fs::path canonical = fs::weakly_canonical(path, unresolved);
  return unresolved ? path : canonical.string();
}

std::vector<std::string> textsOf(const std::vector<Name>& names) {
  std::vector<std::string> texts;
  texts.reserve(names.size());
  for (const Name& name : names) texts.push_back(name.text);
  return texts;
}

void collectStates(const std::vector<State>& states, std::vector<std::string>& names) {
  for (const State& state : states) {
    names.push_back(state.name.text);
    collectStates(state.children, names);
  }
}

/// The states that an option lists. They have no place, so a wrong one is reported here, by its option.
std::vector<Name> statesOfOption(const Machine& machine, std::string_view option,
                                 const std::vector<std::string>& texts) {
  std::vector<std::string> states;
  collectStates(machine.body.states, states);
  std::vector<Name> names;
  for (const std::string& text : texts) {
    if (std::find(states.begin(), states.end(), text) == states.end()) {
      throw InputError(fmt::format("{} names '{}', which is not a state of {}", option, text, machine.name.text),
                       suggest(text, states));
    }
    names.push_back({text, machine.name.place});
  }
  return names;
}

Machine& chosenMachine(File& file, const std::string& wanted, Place wantedAt) {
  if (file.machines.empty()) fail(wantedAt, "there is no machine to choose, rename or give states to");
  std::vector<Name> names;
  for (const Machine& machine : file.machines) names.push_back(machine.name);
  return file.machines[chooseMachine(names, wanted)];
}

/// Reads imports depth first into the root's tree, so that a file that is reached twice is declared once.
class Linker {
 public:
  Linker(File& root, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics)
      : root_(root), options_(options), sources_(sources), diagnostics_(diagnostics) {}

  void link(const Source& source) {
    const size_t own = root_.machines.size();
    readImports(source, std::exchange(root_.imports, {}));
    for (Machine& machine : root_.machines) {
      if (foreign_.contains(machine.name.text)) shareEvents(machine, root_);
    }
    std::rotate(root_.machines.begin(), root_.machines.begin() + own, root_.machines.end());

    for (const auto& swap : options_.imports) {
      if (std::find(importNames_.begin(), importNames_.end(), swap.first) != importNames_.end()) continue;
      throw InputError(fmt::format("--import names '{}', which {} does not import", swap.first, source.path()),
                       suggest(swap.first, importNames_));
    }
  }

  /// Of the files that were imported.
  const std::vector<syntax::Origin>& origins() const { return origins_; }

 private:
  /// What an import stands for, once the options have had their say.
  struct Target {
    Name name;
    std::string path;
    std::string id;
    std::string wanted;  // Which of the file's machines.
    bool swapped = false;

    std::array<std::string, 3> instance() const { return {id, name.text, wanted}; }
  };

  void readImports(const Source& source, const std::vector<Import>& imports) {
    if (imports.empty()) return;
    // The limits come first, so that no time goes into a spec that is past them.
    std::vector<Target> targets;
    for (const Import& import : imports) count(targets.emplace_back(targetOf(source, import)), import.path.place);
    open_.push_back(identity(source.path()));
    for (size_t i = 0; i < imports.size(); ++i) readImport(imports[i], targets[i]);
    open_.pop_back();
  }

  Target targetOf(const Source& importer, const Import& import) const {
    const Name name = import.alias.value_or(Name{nameFromPath(import.path.text), import.path.place});
    const auto swap = options_.imports.find(name.text);
    const bool swapped = swap != options_.imports.end();
    const std::string path = swapped ? swap->second : pathBeside(importer, import.path.text);
    return {name, path, identity(path), swapped && !options_.machine.empty() ? options_.machine : import.machine,
            swapped};
  }

  void count(const Target& target, Place place) {
    importNames_.push_back(target.name.text);
    if (!counted_.insert(target.instance()).second) return;
    if (counted_.size() > kMaxImports) fail(place, fmt::format("a spec can have at most {} imports", kMaxImports));
    std::error_code readingWillSay;
    if (const uintmax_t size = fs::file_size(target.path, readingWillSay); !readingWillSay) bytes_ += size;
    if (bytes_ > Sources::kMaxFileBytes) {
      fail(place, fmt::format("a spec can import at most {} MiB in all", Sources::kMaxFileBytes >> 20));
    }
  }

  void readImport(const Import& import, const Target& target) {
    const auto& [name, path, id, wanted, swapped] = target;
    if (std::find(open_.begin(), open_.end(), id) != open_.end()) {
      fail(import.path.place, fmt::format("{} imports itself by way of this import", path),
           "move what both files need into a third");
    }
    if (open_.size() >= kMaxImportDepth) {
      fail(import.path.place, fmt::format("imports are nested more than {} deep", kMaxImportDepth));
    }
    const bool setsStates = !import.initial.empty() || !import.accepting.empty();
    if (!instances_.insert(target.instance()).second) {
      if (setsStates) fail(import.path.place, fmt::format("{} is already imported", path), "name this copy with `as`");
      return;
    }

    LoadOptions options = options_;
    options.machine = wanted;
    if (!import.initial.empty()) options.initial = textsOf(import.initial);
    const Source& source = sources_.read(path, import.path.place);
    const bool native = isNative(path);
    Imported imported = readFormat(source, options, sources_, diagnostics_);
    origins_.push_back(std::move(imported.origin));
    File& file = imported.tree;
    readTables(file);  // Linking looks into them.
    if (!declared_.contains(id)) readImports(source, file.imports);

    // The importing file knows a foreign machine by the import's name and listens to its events, so a machine that is
    // swapped in for one, or is one, has both.
    const bool asForeign =
        !native || (!isNative(import.path.text) && file.machines.size() == 1 && !file.machines[0].index);
    const bool renames = (import.alias || (swapped && asForeign)) && (file.machines.size() == 1 || !wanted.empty());
    if (setsStates || renames || !wanted.empty()) {
      Machine& machine = chosenMachine(file, native ? wanted : "", import.path.place);
      if (!import.initial.empty()) machine.body.initial = import.initial;
      if (!import.accepting.empty()) machine.body.accepting = import.accepting;
      if (renames) renameMachine(file, machine, name);
      if (native && !wanted.empty()) file.machines = {Machine(std::move(machine))};
    }
    if (declared_.insert(id).second || !native) mergeDeclarations(file, root_);
    for (Machine& machine : file.machines) {
      if (!machines_.insert({id, machine.name.text}).second) continue;
      if (asForeign) foreign_.insert(machine.name.text);
      root_.machines.push_back(std::move(machine));
    }
  }

  static std::string pathBeside(const Source& importer, const std::string& path) {
    return (fs::path(importer.path()).parent_path() / path).string();
  }

  File& root_;
  const LoadOptions& options_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  std::vector<std::string> open_;  // The files whose imports are being read.
  std::vector<std::string> importNames_;
  std::vector<syntax::Origin> origins_;
  std::set<std::array<std::string, 3>> counted_;    // File, name and chosen machine of each import that has been met,
  std::set<std::array<std::string, 3>> instances_;  // and of each that has been read.
  uintmax_t bytes_ = 0;                             // Of those that have been met.
  std::set<std::string> declared_;                  // The files whose top level is merged.
  std::set<std::pair<std::string, std::string>> machines_;  // File and name of each merged machine.
  std::set<std::string> foreign_;                           // The names of the foreign ones.
};

/// `origins` are those of the spec and its imports.
void warnOfIdleOptions(const Source& source, const std::vector<Origin>& origins, const LoadOptions& options,
                       Diagnostics& diagnostics) {
  const auto any = [&](bool Origin::*reads) { return std::any_of(origins.begin(), origins.end(), std::mem_fn(reads)); };
  const auto warn = [&](std::string_view option, std::string hint) {
    diagnostics.warning({}, fmt::format("{} has no effect on {}", option, source.path()), std::move(hint));
  };
  if (!options.stopState.empty() && !any(&Origin::readsStopState)) warn("-k", "it is for DOT graphs");
  if (!options.dialect.empty() && !any(&Origin::readsDialect)) warn("--dialect", "it is for DOT and XState");
  if (!options.machine.empty() && isNative(source.path()) && options.imports.empty() && options.initial.empty() &&
      options.accepting.empty()) {
    warn("--machine", "it is for a foreign file, or for one that --import swaps in");
  }
}

}  // namespace

Imported readSpec(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics) {
  return linkSpec(readFormat(source, options, sources, diagnostics), source, options, sources, diagnostics);
}

Imported linkSpec(Imported imported, const Source& source, const LoadOptions& options, Sources& sources,
                  Diagnostics& diagnostics) {
  File& file = imported.tree;
  Linker linker(file, options, sources, diagnostics);
  linker.link(source);
  std::vector<Origin> origins = linker.origins();
  origins.push_back(imported.origin);
  for (const Origin& origin : origins) {
    if (origin.xstate) imported.origin.allXstate.push_back(origin.xstate);
  }
  if (imported.origin.allXstate.size() == 1) imported.origin.xstate = imported.origin.allXstate[0];
  warnOfIdleOptions(source, origins, options, diagnostics);

  if (!options.initial.empty() || !options.accepting.empty()) {
    Machine& machine = chosenMachine(file, file.machines.size() > 1 ? options.machine : "", source.place(0));
    if (!options.initial.empty()) machine.body.initial = statesOfOption(machine, "--initial", options.initial);
    if (!options.accepting.empty()) machine.body.accepting = statesOfOption(machine, "--accepting", options.accepting);
  }
  return imported;
}

}  // namespace fsmcheck
