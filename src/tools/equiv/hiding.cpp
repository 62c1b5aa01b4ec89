#include "tools/equiv/hiding.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "term/walk.hpp"

namespace fsmcheck::equiv {
namespace {

/// `PUT` for `Phil[2].PUT` and `PUT[0]`, where `Phil[2]` is the machine.
std::string_view bareName(const model::Model& model, std::string_view name, uint32_t machine) {
  if (machine != kNone && name.starts_with(model.machines[machine].name + '.')) {
    name.remove_prefix(model.machines[machine].name.size() + 1);
  }
  return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

/// The signals that `name` stands for in a formula, which evaluates its indices. None if it is anything else.
std::vector<Term> signalsNamed(const LoadedSpec& spec, const std::string& name) {
  try {
    using syntax::ExprKind;
    const model::Query query = spec.compile(name, QueryKind::Run);
    const ExprKind kind = query.written->formulas[0]->kind;
    const bool isName = kind == ExprKind::Name || kind == ExprKind::Member || kind == ExprKind::Index ||
                        kind == ExprKind::EventName || kind == ExprKind::OutputName;
    const Term atom = query.formula.atom;
    if (!isName || query.formula.kind != Formula::Kind::StepAtom || atom.mentions(Role::State)) return {};
    std::vector<Term> signals;
    for (const Role role : {Role::Event, Role::Output, Role::Takes}) {
      for (const Term signal : leaves(atom, role)) signals.push_back(signal);
    }
    return signals;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

void Hidden::add(const std::string& name, std::span<const LoadedSpec* const> specs, Place place) {
  bool isKnown = false;
  std::vector<std::string> candidates;
  for (const LoadedSpec* spec : specs) {
    const model::Model& model = spec->model;
    const auto addNamesakes = [&](const auto& declared, std::set<std::string>& into) {
      for (const auto& each : declared) {
        const std::string& bare = candidates.emplace_back(bareName(model, each.name, each.machine));
        if (each.name != name && bare != name) continue;
        into.insert(each.name);
        isKnown = true;
      }
    };
    addNamesakes(model.events, events);
    addNamesakes(model.outputs, outputs);
    for (const model::Channel& channel : model.channels) {
      isKnown |= candidates.emplace_back(bareName(model, channel.name, kNone)) == name;
    }
    for (const Term signal : signalsNamed(*spec, name)) {
      // Any other is a rendezvous, which is no step of its own.
      if (signal.is(Role::Event)) events.insert(model.events[signal.index()].name);
      if (signal.is(Role::Output)) outputs.insert(model.outputs[signal.index()].name);
      isKnown = true;
    }
  }
  if (isKnown) return;
  const std::string nearest = suggest(name, candidates);
  fail(place, fmt::format("there is no event, channel or output '{}' to hide", name),
       name.ends_with(')') ? "an event is hidden whole: leave out its arguments" : nearest);
}

}  // namespace fsmcheck::equiv
