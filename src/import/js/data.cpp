#include "import/js/data.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::js {
namespace {

using syntax::Type;

/// A free choice that stands for the first part of the expression that is no constant. Null if all are.
ExprPtr firstVarying(const ExprPtr& expr) {
  if (expr->kind == ExprKind::Unknown) return expr;
  if (expr->kind == ExprKind::Name) return unknown(expr->text, expr->place);
  if (expr->kind == ExprKind::Member) return nullptr;
  for (const ExprPtr& operand : std::span(expr->operands).subspan(expr->kind == ExprKind::Call ? 1 : 0)) {
    if (ExprPtr found = firstVarying(operand)) return found;
  }
  return nullptr;
}

}  // namespace

Data::Data(const syntax::Name& machine, std::string prefix)
    : machine_(machine.text),
      prefix_(std::move(prefix)),
      taken_{"", machine.text},
      root_(*this, Cell::Role::State, nullptr, {}, machine.place) {}

std::string Data::takeUnused(std::string name) {
  const std::list<Cell>& fields = root_.children();
  const auto isField = [&](const Cell& field) { return field.key() == name.substr(0, name.find('.')); };
  while (taken_.contains(name) || std::any_of(fields.begin(), fields.end(), isField)) name.insert(name.begin(), '_');
  take(name);
  return name;
}

Cell& Data::payload(const std::string& event) {
  return payloads_.try_emplace(event, *this, Cell::Role::Payload, nullptr, event, root_.place()).first->second;
}

Cell& Data::scratch(const std::string& name) {
  return scratches_.try_emplace(name, *this, Cell::Role::Scratch, nullptr, name, root_.place()).first->second;
}

void Data::addMutations(const Mutations& mutations) {
  for (const auto& each : mutations) usesChanged_ |= mutations_.insert(each).second;
}

Node Data::mutationOf(std::string_view key) const {
  const auto found = mutations_.find(key);
  return found == mutations_.end() ? Node() : found->second;
}

Block Data::mutate() {
  Block changes;
  forEachCell(root_, [&](Cell& cell) {
    if (cell.mutation() && cell.isModelled()) append(changes, havoc(cell, cell.mutation()));
  });
  return changes;
}

std::set<std::string, std::less<>> Data::nullableKeys() {
  std::set<std::string, std::less<>> keys;
  forEachCell(root_, [&](Cell& cell) {
    if ((cell.kinds() & (kNull | kUndefined)) != 0 || cell.presence() == Presence::Doubtful) keys.insert(cell.key());
  });
  return keys;
}

void Data::settle(const std::function<void()>& translate) {
  constexpr int kMaxRounds = 1000;
  for (int round = 0; round < kMaxRounds; ++round) {
    usesChanged_ = contentsChanged_ = false;
    trusted_.clear();
    presumed_.clear();
    presumedPresent_ = {};
    lent_.clear();
    initial_.clear();
    originals_.clear();
    enums_.clear();
    translate();
    if (!usesChanged_ && !contentsChanged_) return;
    if (!usesChanged_) continue;
    // A new use can narrow what an open cell is taken to hold, and so what was copied from it.
    forEachCell(root_, &Cell::clear);
    for (auto& entry : scratches_) forEachCell(entry.second, &Cell::clear);
  }
  fail(root_.place(), fmt::format("the types of the data are not settled after the limit of {} rounds", kMaxRounds));
}

void Data::start(const Block& block) {
  // Nothing is known before the start, so a variable is free unless every branch gives it the one constant.
  std::map<std::string, ExprPtr> values;
  const std::function<void(const Block&, const ExprPtr&)> read = [&](const Block& statements, const ExprPtr& cause) {
    for (const syntax::Statement& statement : statements) {
      const ExprPtr varying = firstVarying(statement.value);
      if (!statement.target) {
        for (const Block* side : {&statement.body, &statement.otherwise}) read(*side, cause ? cause : varying);
        continue;
      }
      const ExprPtr value = varying ? varying : statement.value;
      const auto [entry, isNew] = values.try_emplace(statement.target->text, value);
      if (isNew || (cause && entry->second->kind == ExprKind::Unknown)) continue;
      entry->second = !cause || syntax::print(*entry->second) == syntax::print(*value) ? value : cause;
    }
  };
  read(block, nullptr);
  for (auto& [name, value] : values) initial_[name] = std::move(value);
}

Block Data::rest(Cell& cell, Place place) {
  Block block;
  for (const Part& part : partsOf(cell))
    block.push_back(assignment(part.variable.name.text, part.variable.initial, place));
  return block;
}

Block Data::havoc(Cell& cell, Node cause) { return cell.write(opaque(cause), {cause.place()}); }

std::string Data::distinctName(const std::string& path, Cell::Role role, bool clashes) {
  const std::string head = path.substr(0, path.find('.'));
  const std::list<Cell>& fields = root_.children();
  const bool hidesField =
      role != Cell::Role::State &&
      std::any_of(fields.begin(), fields.end(), [&](const Cell& field) { return field.key() == head; });
  if (!clashes && !hidesField && !taken_.contains(path)) return path;
  return (role == Cell::Role::State ? prefix_ : "event") + "." + path;
}

const std::string& Data::enumName(const Cell& cell) {
  const auto [entry, isNew] = enums_.try_emplace(cell.shape().members);
  if (isNew) {
    std::string name = machine_ + "_" + cell.key();
    const auto clashes = [&](const auto& other) { return other.second == name; };
    while (taken_.contains(name) || std::any_of(enums_.begin(), enums_.end(), clashes)) name += '_';
    entry->second = std::move(name);
  }
  return entry->second;
}

ExprPtr Data::enumMember(const Cell& cell, const std::string& member) {
  const ExprPtr type = syntax::leaf(ExprKind::Name, enumName(cell), cell.place());
  return std::make_shared<const syntax::Expr>(syntax::Expr{ExprKind::Member, member, {type}, cell.place()});
}

std::string Data::copyOf(const std::string& variable, const std::string& snapshot) {
  std::string copy = variable + ".old" + snapshot;
  originals_[copy] = variable;
  return copy;
}

ExprPtr Data::restingValue(const std::string& variable) {
  for (const Part& part : allVariables()) {
    if (part.variable.name.text == variable) return part.variable.initial;
  }
  return numeral(0);  // Its type has changed in this round, whose result is therefore dropped.
}

std::vector<Data::Part> Data::partsOf(Cell& top) {
  std::vector<Part> parts;
  forEachCell(top, [&](Cell& cell) {
    if (!cell.isModelled()) return;
    const Shape shape = cell.shape();
    const Place place = cell.place();
    const auto add = [&](std::string name, Type type, ExprPtr resting) {
      type.place = place;
      parts.push_back({{{std::move(name), place}, std::move(type), std::move(resting)}, &cell});
    };
    if (shape.flag) add(cell.variable(), {Type::Kind::Bool}, truthValue(false));
    if (shape.number)
      add(cell.variable(), {shape.grain == Grain::Whole ? Type::Kind::Int : Type::Kind::Real}, numeral(0));
    if (shape.members.empty()) return;
    add(cell.enumVariable(), {.kind = Type::Kind::Enum, .enumeration = {enumName(cell), place}},
        enumMember(cell, shape.members[0]));
  });
  return parts;
}

std::vector<Data::Part> Data::allVariables() {
  std::vector<Part> all = partsOf(root_);
  for (auto& entry : scratches_) {
    for (Part& part : partsOf(entry.second)) all.push_back(std::move(part));
  }
  return all;
}

void Data::declare(syntax::File& file) {
  syntax::Body& body = file.machines.front().body;
  std::set<std::string> declaredEnums;
  const auto declareType = [&](const Part& part) {
    const Type& type = part.variable.type;
    if (type.kind != Type::Kind::Enum || !declaredEnums.insert(type.enumeration.text).second) return;
    syntax::Enumeration& enumeration = file.enumerations.emplace_back(syntax::Enumeration{type.enumeration});
    for (const std::string& member : part.cell->shape().members) enumeration.members.push_back({member, type.place});
  };

  for (const Part& part : allVariables()) {
    const std::string& name = part.variable.name.text;
    declareType(part);
    body.variables.emplace_back(part.variable).added = part.cell->role() == Cell::Role::Scratch;
    if (initial_.contains(name)) body.variables.back().initial = initial_[name];
    if (part.cell->isLength() && part.cell->shape().number && body.variables.back().initial->kind == ExprKind::Unknown)
      body.inits.push_back(binary(ExprKind::GreaterEqual, variable(name, part.cell->place()), numeral(0)));
    for (const auto& [copy, original] : originals_) {
      if (original == name)
        body.variables.push_back({{copy, part.variable.name.place}, part.variable.type, part.variable.initial, true});
    }
  }

  std::map<std::string, std::set<std::string>> readByEvent;
  for (const syntax::Transition& transition : body.transitions) {
    if (transition.triggers.size() != 1) continue;
    const auto note = [&](const syntax::Expr& expr) {
      if (expr.kind == ExprKind::Name) readByEvent[transition.triggers[0].name.text].insert(expr.text);
    };
    forEachNode(transition.guard, note);
    forEachNode(transition.action, note);
  }
  for (syntax::Event& event : body.events) {
    for (const Part& part : partsOf(payload(event.name.text))) {
      // A log gives the value with its type, so the one never comes without the other.
      const std::set<std::string>& read = readByEvent[event.name.text];
      if (!read.contains(part.variable.name.text) && !read.contains(part.cell->enumVariable())) continue;
      declareType(part);
      event.parameters.push_back({part.variable.name, part.variable.type});
    }
  }
}

}  // namespace fsmcheck::js
