#include "model/build.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "model/builder.hpp"
#include "model/limits.hpp"

namespace fsmcheck::model {
namespace {

Model emptyModel() {
  Model model;
  model.terms = std::make_shared<Terms>();
  return model;
}

/// Puts its machine's name before each name that is not the only one of its kind. `taken` counts other uses of names.
template <class Item>
void qualify(std::vector<Item>& items, const std::vector<Machine>& machines,
             absl::flat_hash_map<std::string, int>&& taken = {}) {
  for (const Item& item : items) ++taken[item.name];
  for (Item& item : items) {
    if (item.machine != kNone && taken[item.name] > 1) item.name = machines[item.machine].name + "." + item.name;
  }
}

uint64_t countStates(const std::vector<syntax::State>& states) {
  uint64_t count = states.size();
  for (const syntax::State& state : states) count += countStates(state.children);
  return count;
}

}  // namespace

Model build(const syntax::File& file, Place whole, Diagnostics& diagnostics) {
  return Builder(file, diagnostics).build(whole);
}

Query buildQuery(const Model& model, const syntax::Query& query, const StateReading& reading) {
  try {
    return Elaborator(model, *model.symbols).query(query, reading);
  } catch (const Undecided& tooLarge) {
    fail(query.name.place, tooLarge.what());
  }
}

Value buildStateValue(const Model& model, const syntax::Expr& expr) {
  return Elaborator(model, *model.symbols).stateValue(expr);
}

bool namesAtom(const Model& model, const std::string& name) {
  return model.symbols->has(name, Symbol::kState | Symbol::kEvent | Symbol::kOutput);
}

Builder::Builder(const syntax::File& file, Diagnostics& diagnostics)
    : file_(file),
      diagnostics_(diagnostics),
      model_(emptyModel()),
      elaborator_(model_, *symbols_, &model_),
      owners_{{&file.body}} {}

Model Builder::build(Place whole) {
  if (file_.machines.empty())
    fail(whole, "the spec has no machine", "declare one with 'machine Name { ... }', or import one");
  declareConstants();
  for (const syntax::Machine& machine : file_.machines) declaring(machine.name, [&] { declareFamily(machine); });
  for (const syntax::Channel& each : file_.channels) declaring(each.name, [&] { declareChannel(each); });
  const auto machines = std::span(owners_).subspan(1);
  for (const Owner& owner : machines) declareStates(owner);
  visitAll(Pass::Declarations, [&](const syntax::Body& body, const Context& context) {
    for (const auto& each : body.events) declaring(each.name, [&] { declareEvent(each, context); });
    for (const auto& each : body.outputs) declaring(each, [&] { declareOutput(each, context); });
    for (const auto& each : body.variables) declaring(each.name, [&] { declareVariable(each, context); });
  });
  for (const Owner& owner : machines) {
    if (charts_.contains(owner.context.machine)) declareChartEvents(owner);
  }
  if (!model_.channels.empty()) declareReceipts();
  qualifyNames();

  std::vector<Term> terminal;
  std::vector<Term> accepting;
  size_t rows = 0;
  size_t rowsWithCode = 0;
  for (const Owner& owner : machines) {
    markStates(owner);
    terminal.push_back(isTerminal(model_, owner.context.machine));
    accepting.push_back(isAccepting(model_, owner.context.machine));
    rows += owner.body->transitions.size() + owner.body->table.rows;
    rowsWithCode += owner.body->table.rowsWithCode;
  }
  model_.terminal = model_.terms->all(terminal);
  model_.accepting = model_.terms->all(accepting);

  model_.transitions.reserve(std::min<size_t>(rows, kMaxTransitions));
  model_.behaviours.reserve(rowsWithCode + std::min(rows - rowsWithCode, model_.outputs.size() + 1));
  visitAll(Pass::Transitions, [&](const syntax::Body& body, const Context& context) {
    for (const auto& each : body.listens) attempt(each.name.place, [&] { addListens(each, context); });
    attemptEach(body, [&](const syntax::Transition& each) { addTransition(each, context); });
    for (const syntax::ExprPtr& each : body.inits) {
      attempt(each->place, [&] {
        model_.startConditions.push_back({elaborator_.startCondition(*each, context), each->place, true});
      });
    }
    addTime(body, context);
    for (const auto& each : body.fairness) {
      attempt(each.item->place, [&] {
        for (const Fairness& item : elaborator_.fairness(each, context)) model_.fairness.push_back(item);
      });
    }
  });
  for (const Owner& owner : machines) {
    if (charts_.contains(owner.context.machine)) finishChart(owner);
  }
  if (!model_.channels.empty()) awaitReceivers();
  if (model_.time.hasClocks) checkClockUses();
  if (file_.isExcerpt) unparameterised_.clear();
  for (const auto& each : unparameterised_)
    attempt(each.second.place, [&] { elaborator_.validate(each.first, each.second); });
  addQueries();

  diagnostics_.throwIfErrors();
  model_.symbols = symbols_;
  return std::move(model_);
}

bool Builder::attempt(const Place& place, absl::FunctionRef<void()> work) {
  if (!failed_.empty() && failed_.contains(&place)) return false;
  try {
    work();
    return true;
  } catch (const LimitError& error) {
    diagnostics_.add(error.diagnostics().front());
    stopped_ = true;
    diagnostics_.throwIfErrors();
  } catch (const InputError& error) {
    if (stopped_ || error.diagnostics().size() > 1) throw;
    diagnostics_.add(error.diagnostics().front());
  } catch (const Undecided& tooLarge) {
    diagnostics_.error(place, tooLarge.what());
  } catch (const Symbols::AlreadyReported&) {
  }
  failed_.insert(&place);
  return false;
}

void Builder::declaring(const syntax::Name& name, absl::FunctionRef<void()> work) {
  if (!attempt(name.place, work)) symbols_->markBroken(name.text);
}

void Builder::attemptEach(const syntax::Body& body, absl::FunctionRef<void(const syntax::Transition&)> work) {
  for (const syntax::Transition& each : body.transitions) attempt(each.place, [&] { work(each); });
  syntax::forEachRow(body.table, [&](const syntax::Transition& row) {
    if (!attempt(row.place, [&] { work(row); })) failed_.erase(&row.place);  // The next row takes its address.
  });
}

uint64_t Builder::declarationsIn(const syntax::Body& body) {
  uint64_t count = countStates(body.states) + body.events.size() + body.outputs.size() + body.variables.size() +
                   body.initial.size() + body.terminal.size() + body.accepting.size();
  for (const syntax::Repetition& loop : body.repetitions) count += declarationsIn(loop.body);
  return count;
}

void Builder::visitAll(Pass pass, Visit visitor) {
  for (const Owner& owner : owners_) visit(*owner.body, owner.context, pass, visitor);
}

void Builder::visit(const syntax::Body& body, const Context& context, Pass pass, Visit visitor) {
  visitor(body, context);
  for (const syntax::Repetition& loop : body.repetitions) {
    if (pass == Pass::Declarations && declarationsIn(loop.body) == 0) continue;
    attempt(loop.variable.place, [&] {
      const Elaborator::Domain domain = elaborator_.constantDomain(loop.range, context);
      const Chart* chart = context.machine == kNone ? nullptr : model_.machines[context.machine].chart.get();
      if (chart && chart->rules != Chart::Rules::Tiers && domain.symmetricPart()) {
        fail(loop.range.place(),
             fmt::format(
                 "this machine takes the first transition in order, and the values of the symmetric type {} have none",
                 domain.symmetricPart()->name),
             "remove its 'priority', or declare the type as a range");
      }
      if (!loop.body.actions.empty())
        fail(loop.body.actions.front().name.place, "'action' cannot stand inside 'for'",
             "move it out, and give it a parameter");
      elaborator_.repeat(loop.variable.text, domain, loop.variable.place, context, [&](const Context& inner, Term) {
        visitTurn(loop, inner, pass, visitor);
        return false;
      });
    });
  }
}

/// A `def` inside a `for` is local to each turn.
void Builder::visitTurn(const syntax::Repetition& loop, const Context& context, Pass pass, Visit visitor) {
  const syntax::Body& body = loop.body;
  elaborator_.spend(body.definitions.size() + (pass == Pass::Declarations ? declarationsIn(body) : 0),
                    loop.variable.place);
  std::vector<Binding> bindings(body.definitions.size());
  const Context inner = bindings.empty() ? context : context.with(bindings.back());
  for (size_t i = 0; i < bindings.size(); ++i) {
    const syntax::Definition& each = body.definitions[i];
    bindings[i] = {
        each.name.text, i == 0 ? context.bindings : &bindings[i - 1], {}, {each.body.get(), each.parameters, inner}};
  }
  visit(body, inner, pass, visitor);
}

void Builder::addQueries() {
  absl::flat_hash_map<std::string, Place> names;
  for (const syntax::Query& query : file_.queries) {
    attempt(query.name.place, [&] {
      const auto [earlier, isNew] = names.try_emplace(query.name.text, query.name.place);
      if (!isNew) {
        const Location at = earlier->second.location();
        fail(query.name.place, fmt::format("'{}' is declared twice", query.name.text),
             fmt::format("it is a query at {}:{}", at.file, at.line));
      }
      model_.queries.push_back(elaborator_.query(query));
    });
  }
}

void Builder::qualifyNames() {
  absl::flat_hash_map<std::string, int> machineNames;
  for (const Machine& machine : model_.machines) ++machineNames[machine.name];
  qualify(model_.events, model_.machines);
  qualify(model_.outputs, model_.machines);
  qualify(model_.variables, model_.machines, std::move(machineNames));
  for (const Variable& variable : model_.variables) {
    uint32_t slot = variable.firstSlot;
    for (Scalar& scalar : scalarsOf(variable.type, variable.name)) model_.slots[slot++].name = std::move(scalar.name);
  }
}

}  // namespace fsmcheck::model
