#include "check/loaded_spec.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "import/link/import.hpp"
#include "lower/lower.hpp"
#include "model/build.hpp"
#include "syntax/parser.hpp"

namespace fsmcheck {
namespace {

void overrideConstants(LoadedSpec& spec, Diagnostics& diagnostics) {
  for (const auto& [name, text] : spec.options.constants) {
    std::vector<std::string> declared;
    for (const syntax::Constant& each : spec.tree.constants) declared.push_back(each.name.text);
    const size_t index = std::find(declared.begin(), declared.end(), name) - declared.begin();
    if (index == declared.size()) {
      throw InputError(fmt::format("{} has no constant '{}'", spec.path, name), suggest(name, declared));
    }
    spec.tree.constants[index].value = syntax::parseExpression(spec.sources->add("-D " + name, text), diagnostics);
  }
}

Spec finish(LoadedSpec spec, Place whole, Diagnostics& diagnostics) {
  spec.model = model::build(spec.tree, whole, diagnostics);
  spec.system = lower(spec.model);
  spec.warnings = diagnostics.all();
  return Spec(std::make_shared<const LoadedSpec>(std::move(spec)));
}

Spec read(const Source& source, std::shared_ptr<Sources> sources, const LoadOptions& options) {
  Diagnostics diagnostics;
  Imported imported = readSpec(source, options, *sources, diagnostics);
  LoadedSpec spec{source.path(), std::move(imported.format), options, std::move(sources), {}, std::move(imported.tree)};
  overrideConstants(spec, diagnostics);
  return finish(std::move(spec), source.place(0), diagnostics);
}

/// What `load` held has been freed by the time that the message is made.
Spec withinMemory(const std::string& path, absl::FunctionRef<Spec()> load) {
  try {
    return load();
  } catch (const std::bad_alloc&) {
    throw Undecided(fmt::format("out of memory while loading {}", path));
  }
}

}  // namespace

Spec specFromTree(syntax::File tree, std::string path, std::shared_ptr<Sources> sources) {
  Diagnostics diagnostics;
  return finish({std::move(path), "fsm", {}, std::move(sources), {}, std::move(tree)}, {}, diagnostics);
}

model::Query LoadedSpec::compile(const std::string& formula, QueryKind kind) const {
  static std::mutex adding;  // Copies of a spec share their sources, and may be asked from several threads.
  const std::lock_guard lock(adding);
  const Source& source = sources->add("formula", formula);
  const Place whole = source.place(0, source.text().size());
  Diagnostics diagnostics;
  try {
    return model::buildQuery(model, {kind, {formula, whole}, {syntax::parseExpression(source, diagnostics)}});
  } catch (const InputError&) {
    // On a command line, the quotes around a name such as "Logged out" are the shell's.
    if (!model::namesAtom(model, formula)) throw;
    return model::buildQuery(model, {kind, {formula, whole}, {syntax::leaf(syntax::ExprKind::Name, formula, whole)}});
  }
}

Spec Spec::load(const std::string& path, const LoadOptions& options) {
  const auto sources = std::make_shared<Sources>();
  return withinMemory(path, [&] { return read(sources->read(path), sources, options); });
}

Spec Spec::parse(std::string text, const std::string& path, const LoadOptions& options) {
  const auto sources = std::make_shared<Sources>();
  return withinMemory(path, [&] { return read(sources->add(path, std::move(text)), sources, options); });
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
