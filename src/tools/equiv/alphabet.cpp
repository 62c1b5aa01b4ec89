#include "tools/equiv/alphabet.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"
#include "check/event_text.hpp"
#include "term/interval.hpp"
#include "term/walk.hpp"
#include "tools/equiv/hiding.hpp"
#include "tools/runs/numbering.hpp"

namespace fsmcheck::equiv {
namespace {

using model::Parameter;
using Declarations = std::array<const model::Event*, 2>;

[[noreturn]] void refuse(const Declarations& declared, const std::string& cause) {
  const Location at = declared[0]->place.location();
  fail(declared[1]->place, fmt::format("{} {} at {}:{}", declared[1]->name, cause, at.file, at.line),
       "events of one name are compared, so their arguments must correspond");
}

/// For each parameter of `fewer`, the one of `more` that it stands for: by name if that fits, else by position.
std::vector<size_t> correspondence(const Declarations& declared, const model::Event& fewer, const model::Event& more) {
  std::vector<size_t> places;
  for (size_t i = 0; i < fewer.parameters.size(); i += fewer.parameters[i].argument->type->width) {
    const model::Field& argument = *fewer.parameters[i].argument;
    const auto isNamesake = [&](const Parameter& other) { return other.argument->name == argument.name; };
    const auto found = std::find_if(more.parameters.begin(), more.parameters.end(), isNamesake);
    if (found == more.parameters.end()) break;
    if (found->argument->type->width != argument.type->width)
      refuse(declared, fmt::format("has another type for '{}'", argument.name));
    for (size_t k = 0; k < argument.type->width; ++k) places.push_back(found - more.parameters.begin() + k);
  }
  if (places.size() == fewer.parameters.size()) return places;
  if (fewer.parameters.size() != more.parameters.size()) refuse(declared, "is " + signatureOf(*declared[0]));
  for (places.clear(); places.size() < fewer.parameters.size();) places.push_back(places.size());
  return places;
}

/// Widens `common`, whose leaf is made anew in its own store, to take the values of `own` too.
void widen(Parameter& common, const Parameter& own) {
  Interval range = hull(common.term.range(), own.term.range());
  if (common.labels) {
    auto labels = std::make_shared<std::vector<std::string>>(*common.labels);
    for (const std::string& label : *own.labels) {
      if (std::count(labels->begin(), labels->end(), label) == 0) labels->push_back(label);
    }
    range.high = std::ssize(*labels) - 1;
    common.labels = std::move(labels);
  }
  common.term = common.term.store().leaf(Role::Input, common.term.index(), common.term.sort(), range);
}

void read(Alphabet::Reading& reading, const Parameter& own, const Parameter& common) {
  if (!own.labels || std::equal(own.labels->begin(), own.labels->end(), common.labels->begin())) {
    reading.arguments.push_back(common.term);
    if (own.term.sort() != Sort::Bool) reading.fits = reading.fits && within(common.term, own.term.range());
    return;
  }
  Terms& store = common.term.store();
  std::vector<Term> values, known;
  for (const std::string& label : *common.labels) {
    const auto found = std::find(own.labels->begin(), own.labels->end(), label);
    known.push_back(store.boolean(found != own.labels->end()));
    values.push_back(store.integer(found == own.labels->end() ? 0 : found - own.labels->begin()));
  }
  reading.arguments.push_back(select(common.term, values));
  reading.fits = reading.fits && select(common.term, known);
}

void matchParameters(Alphabet& alphabet, Alphabet::Event& event, const Declarations& declared) {
  const auto count = [&](size_t side) { return declared[side] ? declared[side]->parameters.size() : 0; };
  const size_t lead = !declared[0] || count(1) > count(0) ? 1 : 0;
  const model::Event& more = *declared[lead];
  for (Alphabet::Reading& reading : event.readings) reading.fits = alphabet.terms->boolean(true);
  event.parameters = more.parameters;
  for (Parameter& each : event.parameters) {
    each.term = alphabet.terms->leaf(Role::Input, alphabet.inputCount++, each.term.sort(), each.term.range());
  }
  if (const model::Event* fewer = declared[1 - lead]) {
    const std::vector<size_t> places = correspondence(declared, *fewer, more);
    for (size_t i = 0; i < places.size(); ++i) {
      const Parameter& own = fewer->parameters[i];
      Parameter& common = event.parameters[places[i]];
      // The scalars of a record or a collection mean the same only where its type is the same.
      const model::Type &type = *own.argument->type, &other = *common.argument->type;
      const bool matches = type.isScalar() && other.isScalar()
                               ? type.sort() == other.sort() && !own.labels == !common.labels
                               : model::isSame(type, other);
      if (!matches) {
        refuse(declared, fmt::format("has another type for '{}'", own.argument->name));
      }
      widen(common, own);
      read(event.readings[1 - lead], own, common);
    }
  }
  for (size_t i = 0; i < more.parameters.size(); ++i)
    read(event.readings[lead], more.parameters[i], event.parameters[i]);
}

}  // namespace

Alphabet::Alphabet(const LoadedSpec& first, const LoadedSpec& second, const CompareOptions& how, const Renamed& renamed)
    : specs{&first, &second}, how(how), accepting{first.model.accepting, second.model.accepting} {
  if (how.byLanguage && how.byFailures) throw InputError("a comparison is by language or by failures, not both");
  Hidden hidden;
  for (const std::string& name : how.hidden) hidden.add(name, specs);
  Numbering<std::string> eventNames, outputNames;
  std::vector<Declarations> declared;
  for (size_t side = 0; side < 2; ++side) {
    const LoadedSpec& spec = *specs[side];
    for (const Action& action : spec.system.actions) {
      uint32_t& index = eventOfAction[side].emplace_back(kNone);
      if (action.internal) continue;
      if (action.event == kNone || hidden.events.contains(spec.model.events[action.event].name)) {
        silentActions[side].push_back(eventOfAction[side].size() - 1);
        continue;
      }
      const model::Event& own = spec.model.events[action.event];
      const auto alias = side == 1 ? renamed.find(own.name) : renamed.end();
      index = eventNames.add(alias == renamed.end() ? own.name : alias->second);
      if (index == events.size()) {
        events.push_back({own.name});
        declared.emplace_back();
      }
      events[index].readings[side].action = eventOfAction[side].size() - 1;
      declared[index][side] = &own;
    }
    for (const model::Output& output : spec.model.outputs) {
      outputOf[side].push_back(hidden.outputs.contains(output.name) ? kNone : outputNames.add(output.name));
    }
  }
  for (size_t i = 0; i < events.size(); ++i) matchParameters(*this, events[i], declared[i]);
  for (uint32_t i = 0; i < outputNames.size(); ++i) outputs.push_back(outputNames[i]);
}

std::optional<std::vector<Number>> Alphabet::argumentsFor(size_t side, uint32_t event,
                                                          std::span<const Number> values) const {
  const Reading& reading = events[event].readings[side];
  if (reading.action == kNone) return std::nullopt;
  std::vector<Number> own;
  if (values.empty()) return own;
  const auto valueOf = [&](Term leaf) { return values[leaf.index() - events[event].parameters[0].term.index()]; };
  if (!evaluate(reading.fits, valueOf).isTrue()) return std::nullopt;
  for (const Term argument : reading.arguments) own.push_back(evaluate(argument, valueOf));
  return own;
}

std::vector<uint32_t> Alphabet::observed(size_t side, std::span<const uint32_t> own) const {
  std::vector<uint32_t> common;
  if (how.byLanguage) return common;
  for (const uint32_t output : own) common.push_back(outputOf[side][output]);
  std::erase(common, kNone);
  std::sort(common.begin(), common.end());
  return common;
}

TraceStep Alphabet::describe(const Symbol& symbol) const {
  TraceStep step;
  if (symbol.event != kNone) {
    step.event = events[symbol.event].name;
    step.arguments = fsmcheck::describe(symbol.arguments, events[symbol.event].parameters);
  }
  for (const uint32_t output : symbol.outputs) step.outputs.push_back(outputs[output]);
  return step;
}

}  // namespace fsmcheck::equiv
