#include "tools/gen/events/layout.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "model/data/layout.hpp"

namespace fsmcheck::gen {
namespace {

void requireFit(const Interval& range, const std::string& name, Place place) {
  if ((range.low && !fits(*range.low)) || (range.high && !fits(*range.high))) {
    fail(place, fmt::format("the values of '{}' do not fit the 64 bits of generated code", name));
  }
}

}  // namespace

bool fits(const Number& value) {
  const Number top = value.numerator();
  return top.isSmall() && top.small() != INT64_MIN && value.denominator().isSmall();
}

bool fits(const Interval& range) { return range.low && range.high && fits(*range.low) && fits(*range.high); }

std::vector<Term> termsOf(const System& system, const Part& part) {
  std::vector<Term> terms;
  for (const Move& move : part.moves) {
    terms.push_back(move.guard);
    for (const Term term : termsOf(system.effects[move.effect], Reports::Without)) terms.push_back(term);
  }
  return terms;
}

std::string memberName(Scope& scope, const std::string& wanted) {
  // In C++ a member would hide the type of that name.
  return scope.claim(word(wanted).ends_with("_t") ? word(wanted) + '_' : wanted);
}

std::string shortPlace(Place place) {
  const Location location = place.location();
  return fmt::format("{}:{}", std::filesystem::path(location.file).filename().string(), location.line);
}

Layout::Layout(const std::string& specPath, const model::Model& model, const System& system, const GenOptions& options)
    : specPath(specPath),
      model(model),
      system(system),
      options(options),
      isCpp(options.language == GenOptions::Language::Cpp),
      space(namespaceOf(options, baseName(options))) {
  const std::string stem = !options.prefix.empty() || isCpp ? options.prefix : baseName(options);
  if (!stem.empty()) prefix = Scope().claim(word(stem) + '_');
  if (prefix == "_") prefix = "fsm_";
  addFields();
  for (const model::Output& output : model.outputs) {
    outputs.push_back(globals_.claim(upper(prefix + "OUTPUT_" + word(output.name))));
  }
  addEntries();
  findUnknownGuards();
  addChoices();
}

std::string Layout::fill(std::string_view text, std::map<std::string, std::string> values) const {
  values.insert({{"$", prefix}, {"@", upper(prefix)}, {"%BASE%", baseName(options)}, {"%STEM%", macroStem(options)}});
  return absl::StrReplaceAll(std::string(text), values);
}

std::string Layout::typeOf(Sort sort) const {
  return sort == Sort::Bool ? "bool" : sort == Sort::Int ? "int64_t" : prefix + "real_t";
}

std::string Layout::storageOf(Sort sort, const Interval& range) const {
  const auto within = [&](int64_t low, int64_t high) {
    return sort == Sort::Int && range.low && range.high && *range.low >= low && *range.high <= high;
  };
  if (within(0, UINT8_MAX)) return "uint8_t";
  if (within(INT16_MIN, INT16_MAX)) return "int16_t";
  return within(INT32_MIN, INT32_MAX) ? "int32_t" : typeOf(sort);
}

std::string Layout::constant(const Number& value, Sort sort, Place place) const {
  if (!fits(value)) {
    fail(place, fmt::format("the number {} does not fit the 64 bits of generated code", value.toString()));
  }
  if (sort == Sort::Bool) return value.isTrue() ? "true" : "false";
  if (sort == Sort::Int) return value.toString();
  return fmt::format("{}real({}, {})", prefix, value.numerator().small(), value.denominator().small());
}

std::string Layout::valueOf(Term leaf, const Number& value, Place place) const {
  if (const auto none = nones_.find(leaf); none != nones_.end() && value == *leaf.range().low) return none->second;
  const auto names = valueNames_.find(leaf);
  const bool isNamed = names != valueNames_.end() && value >= 0 && value < std::ssize(*names->second);
  return isNamed ? (*names->second)[value.small()] : constant(value, leaf.sort(), place);
}

std::vector<std::string> Layout::describe(const Move& move) const {
  std::vector<uint32_t> taken;
  if (move.transition != kNone) taken.push_back(move.transition);
  for (const Mark& mark : system.effects[move.effect].transitions) {
    if (!mark.isEntry()) taken.push_back(mark.index);
  }
  std::vector<std::string> lines;
  for (const uint32_t index : taken) {
    const model::Transition& transition = model.transitions[index];
    const std::vector<model::State>& states = model.machines[transition.machine].states;
    const std::string& guard = model.behaviours[transition.behaviour].guardText;
    std::string line = transition.source < states.size() ? states[transition.source].name : "*";
    if (transition.event != model::Transition::kSilent) {
      line += " + " + (transition.event == model::Transition::kElse ? "else" : model.events[transition.event].name);
    }
    if (!guard.empty()) line += " [" + guard + "]";
    if (transition.target < states.size()) line += " -> " + states[transition.target].name;
    lines.push_back(fmt::format("{} ({})", line, shortPlace(transition.place)));
  }
  return lines;
}

Place Layout::placeOf(const Move& move) const {
  const std::vector<Mark>& others = system.effects[move.effect].transitions;
  if (move.transition != kNone) return model.transitions[move.transition].place;
  const auto first = std::find_if(others.begin(), others.end(), [](const Mark& mark) { return !mark.isEntry(); });
  return first == others.end() ? model.machines.front().place : model.transitions[first->index].place;
}

void Layout::nameValues(Term leaf, const model::Labels& labels, const std::string& stem) {
  if (!labels) return;
  const auto [entry, isNew] = namesOfLabels_.try_emplace(labels);
  valueNames_[leaf] = &entry->second;
  if (!isNew) return;
  enums += "enum {\n";
  for (const std::string& label : *labels) {
    enums +=
        fmt::format("  {},\n", entry->second.emplace_back(globals_.claim(upper(prefix + stem + '_' + word(label)))));
  }
  enums += "};\n\n";
}

void Layout::nameValues(Term leaf, const model::Type& scalar) {
  if (scalar.isPacked()) nones_[leaf] = types.noneOf(scalar);
  nameValues(leaf, scalar.isPacked() ? scalar.element->labels : scalar.labels, "VALUE");
}

void Layout::addField(Scope& scope, const std::string& name, uint32_t slot, std::string_view comment) {
  fields[slot] = memberName(scope, name);
  members += fmt::format("  {} {};{}{}\n", storageOf(system.variables[slot].term), fields[slot],
                         comment.empty() ? "" : "  // ", comment);
}

void Layout::addControl(const model::Machine& machine, Scope& scope) {
  const auto add = [&](const std::string& name, uint32_t slot, const std::vector<uint32_t>& states) {
    std::vector<std::string> labels;
    labels.reserve(states.size());
    for (const uint32_t state : states)
      labels.push_back(state < machine.states.size() ? machine.states[state].name : name);
    nameValues(system.variables[slot].term, std::make_shared<const std::vector<std::string>>(std::move(labels)),
               model.machines.size() == 1 ? "STATE" : "STATE_" + word(machine.name));
    addField(scope, name, slot, slot == machine.control ? "" : "Meaningful while this region is active.");
  };
  if (machine.isStateless) return;
  if (!machine.chart) {
    std::vector<uint32_t> states(machine.states.size());
    std::iota(states.begin(), states.end(), 0);
    return add(machine.name, machine.control, states);
  }
  for (const model::Chart::Region& region : machine.chart->regions) {
    if (region.slot == kNone) continue;
    add(region.slot == machine.control ? machine.name : machine.states[region.top].name, region.slot, region.leaves);
  }
}

void Layout::addFields() {
  Scope scope;
  for (const char* guard : {"%STEM%_H", "%STEM%_HPP"}) scope.claim(globals_.claim(fill(guard)));
  fields.resize(system.variables.size());
  for (const model::Machine& machine : model.machines) addControl(machine, scope);
  for (const model::Variable& variable : model.variables) {
    for (const model::Slot& slot : std::span(model.slots).subspan(variable.firstSlot, variable.size())) {
      nameValues(slot.term, *slot.type);
      requireFit(slot.term.range(), variable.name, variable.place);
      for (const Number& value : system.variables[slot.term.index()].initial)
        requireFit({value, value}, variable.name, variable.place);
    }
    variables.push_back(memberName(scope, variable.name));
    members += "  " + types.declare(variable.type, variables.back()) + ";\n";
    uint32_t slot = variable.firstSlot;
    for (DataTypes::Member& each : types.membersOf(*variable.type, variables.back()))
      fields[slot++] = std::move(each.path);
  }
  for (uint32_t index = 0; index < fields.size(); ++index) {
    if (fields[index].empty()) addField(scope, system.variables[index].name.substr(0, 48), index, "Private.");
  }
}

void Layout::addArguments(const model::Event& event, Entry& entry) {
  Scope scope;
  for (const model::Field& field : model::argumentsOf(event)) {
    const bool isWhole = !field.type->isScalar() && !field.type->isPacked();
    Argument argument{isWhole ? "const " + types.nameOf(field.type) : typeOf(field.type->sort()),
                      scope.claim("arg_" + word(field.name)), field.type};
    if (isWhole) argument.members = types.membersOf(*field.type, argument.name);
    for (const model::Scalar& scalar : model::scalarsOf(field.type, field.name)) {
      const Term leaf = entry.arguments.emplace_back(event.parameters[entry.arguments.size()].term);
      requireFit(leaf.range(), field.name, event.place);
      nameValues(leaf, *scalar.type);
      arguments[leaf] = isWhole ? scope.claim("arg_" + word(scalar.name) + "_") : argument.name;
    }
    entry.parameters.push_back(std::move(argument));
  }
}

void Layout::addEntries() {
  std::vector<uint32_t> actionOf(model.events.size(), kNone);
  for (uint32_t action = 0; action < system.actions.size(); ++action) {
    if (system.actions[action].event != kNone) actionOf[system.actions[action].event] = action;
  }
  for (uint32_t index = 0; index < model.events.size(); ++index) {
    const model::Event& event = model.events[index];
    if (event.internal || model.isRendezvous(event)) continue;
    Entry entry{event.name, claim("on_" + word(event.name)),
                globals_.claim(upper(prefix + "EVENT_" + word(event.name))), actionOf[index]};
    addArguments(event, entry);
    entries.push_back(std::move(entry));
  }
  for (uint32_t index = 0; index < system.actions.size(); ++index) {
    const Action& action = system.actions[index];
    if (action.event != kNone || action.internal) continue;
    const std::string& machine = model.machines[action.parts.front().machine].name;
    entries.push_back({machine, claim("advance_" + word(machine)), "", index});
  }
}

}  // namespace fsmcheck::gen
