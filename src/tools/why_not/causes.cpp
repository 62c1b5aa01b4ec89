#include "tools/why_not/causes.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/distances.hpp"
#include "model/chart.hpp"
#include "term/walk.hpp"
#include "tools/cover/blame.hpp"

namespace fsmcheck {
namespace {

using model::Transition;

using Items = std::vector<std::pair<Place, std::string>>;

constexpr size_t kMostSubjects = 3;
constexpr size_t kMostListed = 4;

Diagnostic note(Place place, std::string message) {
  return diagnose(Diagnostic::Severity::Note, place, std::move(message));
}

void collectAtoms(const Formula& formula, std::vector<Term>& atoms) {
  if (!formula.atom.isNull()) atoms.push_back(formula.atom);
  for (const Formula& operand : formula.operands) collectAtoms(operand, atoms);
}

bool assigns(const std::vector<model::Statement>& action, uint32_t variable) {
  using Kind = model::Statement::Kind;
  return std::any_of(action.begin(), action.end(), [&](const model::Statement& each) {
    if (each.kind == Kind::If) return assigns(each.body, variable) || assigns(each.otherwise, variable);
    return each.kind == Kind::Assign && each.index == variable;
  });
}

class Causes {
 public:
  explicit Causes(const model::Model& model) : model_(model) {}

  void ofState(uint32_t index, uint32_t state) {
    const model::Machine& machine = model_.machines[index];
    const model::State& named = machine.states[state];
    const std::vector<Number>& initial = model_.slots[machine.control].initial;
    if (std::find(initial.begin(), initial.end(), state) != initial.end()) return;
    const std::string heading =
        isConnected(index, state)
            ? fmt::format("only these transitions enter '{}':", named.name)
            : fmt::format("no chain of transitions leads from the start to '{}'; it is entered only by:", named.name);
    list(heading, note(named.place, fmt::format("no transition enters '{}'", named.name)),
         transitionsThat([&](const Transition& row) {
           return row.machine == index && row.target == state && row.source != state;
         }));
  }

  /// A statechart's state may also be entered by default or from a history, so this claims no more than it lists.
  void ofChartState(uint32_t index, uint32_t state) {
    const std::string& name = model_.machines[index].states[state].name;
    const model::Chart& chart = *model_.machines[index].chart;
    const auto touches = [&](const Transition& row) {
      const auto isInside = [&](uint32_t end) { return end < chart.root() && chart.contains(state, end); };
      return row.machine == index && row.target != Transition::kStay && isInside(row.source) != isInside(row.target);
    };
    list(fmt::format("these transitions lead into and out of '{}':", name), std::nullopt, transitionsThat(touches));
  }

  void ofVariable(uint32_t index) {
    const model::Variable& variable = model_.variables[index];
    Items items =
        transitionsThat([&](const Transition& row) { return assigns(model_.behaviours[row.behaviour].action, index); });
    for (const model::Machine& machine : model_.machines) {
      for (uint32_t state = 0; machine.chart && state < machine.states.size(); ++state) {
        const model::Chart::Node& node = machine.chart->nodes[state];
        const auto add = [&](const std::vector<model::Statement>& action, const char* when) {
          if (assigns(action, index))
            items.emplace_back(action[0].place, fmt::format("{} '{}'", when, machine.states[state].name));
        };
        add(node.entry, "entering");
        add(node.initialAction, "the default start of");
        add(node.exit, "leaving");
      }
    }
    list(fmt::format("only these change '{}':", variable.name),
         note(variable.place, fmt::format("nothing changes '{}'", variable.name)), items);
  }

  void ofEvent(uint32_t index) {
    const model::Event& event = model_.events[index];
    list(fmt::format("only these transitions can take '{}':", event.name),
         note(event.place, fmt::format("no transition takes '{}'", event.name)),
         transitionsThat([&](const Transition& row) { return row.event == index || row.event == Transition::kElse; }));
  }

  std::vector<Diagnostic> notes;

 private:
  /// One for each that is written, up to one more than can be listed.
  Items transitionsThat(absl::FunctionRef<bool(const Transition&)> isWanted) const {
    Items items;
    std::set<std::pair<const Source*, uint32_t>> seen;
    for (const Transition& row : model_.transitions) {
      if (items.size() > kMostListed || !isWanted(row) || !seen.emplace(row.place.source, row.place.offset).second)
        continue;
      const std::string& action = model_.behaviours[row.behaviour].actionText;
      items.emplace_back(row.place, transitionText(model_, row) + (action.empty() ? "" : " { " + action + " }"));
    }
    return items;
  }

  /// A long list explains nothing, so it is left out.
  void list(std::string heading, std::optional<Diagnostic> ifNone, const Items& items) {
    if (subjects_ == kMostSubjects || items.size() > kMostListed || (items.empty() && !ifNone)) return;
    ++subjects_;
    notes.push_back(items.empty() ? std::move(*ifNone) : note({}, std::move(heading)));
    for (const auto& [place, text] : items) notes.push_back(note(place, text));
  }

  /// Whether the machine's diagram has a way there, whatever the guards say.
  bool isConnected(uint32_t index, uint32_t goal) const {
    const model::Machine& machine = model_.machines[index];
    std::vector<std::vector<uint32_t>> next(machine.states.size());
    std::vector<uint32_t> seeds;
    for (const Number& state : model_.slots[machine.control].initial) seeds.push_back(state.small());
    for (const Transition& row : model_.transitions) {
      if (row.machine != index || row.target == Transition::kStay) continue;
      (row.source == Transition::kEverySource ? seeds : next[row.source]).push_back(row.target);
    }
    const auto follow = [&](uint32_t state, const auto& visit) {
      std::for_each(next[state].begin(), next[state].end(), visit);
    };
    return distancesFrom(seeds, next.size(), follow)[goal] != kUnreachable;
  }

  const model::Model& model_;
  size_t subjects_ = 0;
};

}  // namespace

std::vector<Diagnostic> causesOf(const model::Model& model, const Formula& formula) {
  std::vector<Term> atoms;
  collectAtoms(formula, atoms);
  Causes causes(model);
  const std::vector<Term> terms = subterms(atoms);
  for (const Term term : terms) {
    if (term.is(Role::Event)) causes.ofEvent(term.index());
    if (term.op() != Op::Equal || !term[0].is(Role::State) || !term[1].isConstant()) continue;
    for (uint32_t machine = 0; machine < model.machines.size(); ++machine) {
      if (!model.machines[machine].chart && model.machines[machine].control == term[0].index())
        causes.ofState(machine, term[1].value().small());
    }
  }
  const auto occurs = [&](Term term) { return std::find(terms.begin(), terms.end(), term) != terms.end(); };
  for (uint32_t index = 0; index < model.machines.size(); ++index) {
    const model::Machine& machine = model.machines[index];
    for (uint32_t state = 0; machine.chart && state < machine.states.size(); ++state) {
      const std::vector<Term> tests = split(Op::And, model::isActive(model, machine, state));
      if (machine.chart->nodes[state].children.empty() && std::all_of(tests.begin(), tests.end(), occurs))
        causes.ofChartState(index, state);
    }
  }
  const std::vector<Term> read = leaves(atoms, Role::State);
  for (uint32_t index = 0; index < model.variables.size(); ++index) {
    const model::Variable& variable = model.variables[index];
    const auto isPart = [&](Term leaf) { return leaf.index() - variable.firstSlot < variable.size(); };
    if (std::any_of(read.begin(), read.end(), isPart)) causes.ofVariable(index);
  }
  return std::move(causes.notes);
}

}  // namespace fsmcheck
