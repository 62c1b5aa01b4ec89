#include "check/loaded_spec.hpp"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <new>
#include <utility>

#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "check/sides.hpp"
#include "check/starts.hpp"
#include "import/link/import.hpp"
#include "lower/lower.hpp"
#include "model/build.hpp"
#include "syntax/parser.hpp"

namespace fsmcheck {
namespace {

/// What to do with a given constant that the spec does not have.
enum class Undeclared : uint8_t { Refuse, Ignore };

/// Whether a file that one of the spec's `equiv` queries compares with has this constant.
bool comparedFileDeclares(const LoadedSpec& spec, const std::string& name) {
  for (const syntax::Query& query : spec.tree.queries) {
    if (!query.comparison) continue;
    for (const syntax::Compared& side : query.comparison->sides) {
      if (side.kind == syntax::Compared::Kind::File && spec.comparedFile(side.names[0]).loaded().declares(name)) {
        return true;
      }
    }
  }
  return false;
}

void overrideConstants(LoadedSpec& spec, Undeclared undeclared, Diagnostics& diagnostics) {
  for (const auto& [name, text] : spec.options.constants) {
    std::vector<std::string> declared;
    for (const syntax::Constant& each : spec.tree.constants) declared.push_back(each.name.text);
    const size_t index = std::find(declared.begin(), declared.end(), name) - declared.begin();
    if (index < declared.size()) {
      spec.tree.constants[index].value = syntax::parseExpression(spec.sources->add("-D " + name, text), diagnostics);
    } else if (undeclared == Undeclared::Refuse && !comparedFileDeclares(spec, name)) {
      throw InputError(fmt::format("{} has no constant '{}'", spec.path, name), suggest(name, declared));
    }
  }
}

/// The model of the machines that run together. The whole tree has been checked, so what fails here needs a reference.
model::Model buildWithout(const syntax::File& tree, const std::vector<syntax::Name>& references, Place whole) {
  try {
    Diagnostics repeated;
    return model::build(withoutMachines(tree, references), whole, repeated);
  } catch (const InputError& error) {
    std::vector<Diagnostic> errors = error.diagnostics();
    for (const syntax::Name& name : references) {
      errors.push_back(
          diagnose(Diagnostic::Severity::Note, name.place,
                   fmt::format("{} is the reference of this query, so nothing else sees it", name.text),
                   "to ask about a reference, keep it in a file of its own and compare with 'file \"PATH\"'"));
    }
    throw InputError(std::move(errors));
  }
}

Spec finish(LoadedSpec spec, Place whole, Diagnostics& diagnostics) {
  spec.model = model::build(spec.tree, whole, diagnostics);
  if (const auto references = referenceMachines(spec.tree); !references.empty()) {
    spec.model = buildWithout(spec.tree, references, whole);
  }
  spec.system = lower(spec.model);
  requireStart(spec.model, spec.system);
  spec.warnings = diagnostics.all();
  return Spec(std::make_shared<const LoadedSpec>(std::move(spec)));
}

Spec read(const Source& source, std::shared_ptr<Sources> sources, const LoadOptions& options,
          Undeclared undeclared = Undeclared::Refuse) {
  Diagnostics diagnostics;
  Imported imported = readSpec(source, options, *sources, diagnostics);
  LoadedSpec spec{source.path(), std::move(imported.format), options, std::move(sources), {}, std::move(imported.tree)};
  spec.origin = std::move(imported.origin);
  overrideConstants(spec, undeclared, diagnostics);
  return finish(std::move(spec), source.place(0), diagnostics);
}

/// What `load` held has been freed by the time that the message is made.
Spec withinLimits(const std::string& path, const SolveOptions& limits, absl::FunctionRef<Spec()> load) {
  try {
    return Budget(limits).enforce(load);
  } catch (const Undecided& reason) {
    if (std::string_view(reason.what()).find(" while loading ") != std::string_view::npos) throw;
    throw Undecided(fmt::format("{} while loading {}", reason.what(), path));
  }
}

}  // namespace

std::unique_ptr<const LoadedSpec> trackingTime(const LoadedSpec& spec) {
  return std::make_unique<const LoadedSpec>(LoadedSpec{spec.path,
                                                       spec.format,
                                                       spec.options,
                                                       spec.sources,
                                                       {},
                                                       spec.tree,
                                                       spec.origin,
                                                       spec.model,
                                                       lowerWithTime(spec.model)});
}

void requireNoClocks(const LoadedSpec& spec, std::string_view what) {
  if (!spec.system.timing) return;
  const model::Model& model = spec.model;
  const auto clock = std::find_if(model.variables.begin(), model.variables.end(), [&](const model::Variable& each) {
    return model.slots[each.firstSlot].term.isClock();
  });
  const auto& timeouts = model.time.timeouts;
  const auto timeout = std::max_element(timeouts.begin(), timeouts.end(), [](const auto& a, const auto& b) {
    return std::pair(a.latest, a.earliest) < std::pair(b.latest, b.earliest);
  });
  const bool isDeclared = clock != model.variables.end();
  fail(isDeclared         ? clock->place
       : timeouts.empty() ? model.time.delays.front().place
                          : timeout->place,
       fmt::format("{} cannot handle clocks, and {}", what,
                   isDeclared ? fmt::format("'{}' is one", clock->name) : "this timeout needs one"));
}

Spec specFromTree(syntax::File tree, std::string path, std::shared_ptr<Sources> sources, LoadOptions options) {
  Diagnostics diagnostics;
  return finish({std::move(path), "fsm", std::move(options), std::move(sources), {}, std::move(tree)}, {}, diagnostics);
}

Spec loadWithSharedConstants(const std::string& path, const LoadOptions& options, Place namedAt) {
  const auto sources = std::make_shared<Sources>(options.unsaved);
  return withinLimits(path, {},
                      [&] { return read(sources->read(path, namedAt), sources, options, Undeclared::Ignore); });
}

bool LoadedSpec::declares(const std::string& constant) const {
  return std::any_of(tree.constants.begin(), tree.constants.end(),
                     [&](const syntax::Constant& each) { return each.name.text == constant; });
}

Spec LoadedSpec::comparedFile(const syntax::Name& file) const {
  const std::string beside = (std::filesystem::path(path).parent_path() / file.text).string();
  return loadWithSharedConstants(beside, {.constants = options.constants}, file.place);
}

Place LoadedSpec::addText(const std::string& name, const std::string& text) const {
  static std::mutex adding;  // Copies of a spec share their sources, and may be asked from several threads.
  const std::lock_guard lock(adding);
  const Source& source = sources->add(name, text);
  return source.place(0, source.text().size());
}

model::Query LoadedSpec::compile(const std::string& formula, QueryKind kind) const {
  const Place whole = addText("formula", formula);
  Diagnostics diagnostics;
  try {
    return model::buildQuery(model, {kind, {formula, whole}, {syntax::parseExpression(*whole.source, diagnostics)}});
  } catch (const InputError&) {
    // On a command line, the quotes around a name such as "Logged out" are the shell's.
    if (!model::namesAtom(model, formula)) throw;
    return model::buildQuery(model, {kind, {formula, whole}, {syntax::leaf(syntax::ExprKind::Name, formula, whole)}});
  }
}

Spec Spec::load(const std::string& path, const LoadOptions& options, const SolveOptions& limits) {
  const auto sources = std::make_shared<Sources>(options.unsaved);
  return withinLimits(path, limits, [&] { return read(sources->read(path), sources, options); });
}

Spec Spec::parse(std::string text, const std::string& path, const LoadOptions& options, const SolveOptions& limits) {
  const auto sources = std::make_shared<Sources>(options.unsaved);
  return withinLimits(path, limits, [&] { return read(sources->add(path, std::move(text)), sources, options); });
}

const std::string& Spec::path() const { return loaded_->path; }

const std::vector<std::string>& Spec::files() const { return loaded_->sources->files(); }

const std::vector<Diagnostic>& Spec::warnings() const { return loaded_->warnings; }

std::vector<Question> Spec::questions() const {
  std::vector<Question> questions;
  for (const model::Query& query : loaded_->model.queries) questions.push_back({query.name, query.kind});
  return questions;
}

bool Spec::hasQuery(const std::string& name) const {
  const auto& queries = loaded_->model.queries;
  return name == "trace" ||
         std::any_of(queries.begin(), queries.end(), [&](const auto& each) { return each.name == name; });
}

}  // namespace fsmcheck
