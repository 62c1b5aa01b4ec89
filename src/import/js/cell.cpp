#include "import/js/cell.hpp"

#include <algorithm>

#include "import/js/data.hpp"
#include "import/js/operators.hpp"
#include "import/js/snapshot.hpp"

namespace fsmcheck::js {
namespace {

/// Bounds the cells that code such as `list = list.next` would ask for.
constexpr size_t kMaxFieldDepth = 4;

bool isAbsence(const std::string& member) { return member == "null" || member == "undefined" || member == "NaN"; }

bool isTextMember(const std::string& member) { return valueOfMember(member, {})->is(Kind::String); }

}  // namespace

std::optional<std::string> memberFor(const Value& value) {
  if (value.is(Kind::Number)) return std::nullopt;
  if (!value.is(Kind::String)) return textOf(value);
  const bool needsQuotes = value.text.empty() || value.text[0] == '\'' || !isTextMember(value.text);
  return needsQuotes ? "'" + value.text + "'" : value.text;
}

ValuePtr valueOfMember(const std::string& member, Node node) {
  if (member == "null") return share({.kind = Kind::Null, .node = node});
  if (member == "undefined") return undefined(node);
  if (member == "NaN") return notANumber(node);
  if (member == "true" || member == "false") return boolean(truthValue(member == "true"), node);
  if (member == kNumberMember || member == kOtherMember || member == kFalsyMember) return opaque(node);
  return string(member[0] == '\'' ? member.substr(1, member.size() - 2) : member, node);
}

void forEachCell(Cell& cell, const std::function<void(Cell&)>& visit) {
  visit(cell);
  for (Cell& child : cell.children()) forEachCell(child, visit);
}

bool Shape::has(const std::string& member) const {
  return std::find(members.begin(), members.end(), member) != members.end();
}

Cell::Cell(Data& data, Role role, Cell* parent, std::string key, Place place)
    : data_(data), role_(role), parent_(parent), key_(std::move(key)), place_(place) {}

Cell& Cell::child(const std::string& key, Place place) {
  for (Cell& each : children_) {
    if (each.key_ == key) return each;
  }
  data_.usesChanged();
  return children_.emplace_back(data_, role_, this, key, place);
}

void Cell::learn(bool& use) {
  if (!std::exchange(use, true)) data_.usesChanged();
}

void Cell::expectLiteral(const std::string& member) {
  expectComparison();
  if (uses_.literals.insert(member).second) data_.usesChanged();
}

const Contents& Cell::contents() const {
  static const Contents kAnything{.open = true};
  if (role_ != Role::Payload) return written_;
  return declared_ ? *declared_ : kAnything;
}

Shape Cell::shape() const {
  const Contents& holds = contents();
  std::set<std::string> literals = holds.literals;
  for (const std::string& member : uses_.literals) {
    if (holds.open || (holds.anyText && isTextMember(member))) literals.insert(member);
  }
  if (holds.anyText && uses_.truth) literals.insert("''");

  Shape shape;
  shape.number = holds.number || (holds.open && uses_.number);
  shape.grain = std::max(holds.grain, holds.open && shape.number ? Grain::Exact : Grain::Whole);
  const bool onlyTested =
      uses_.truth && !uses_.compared && !uses_.value && !shape.number && literals.empty() && !holds.other;
  const bool isBoolean = holds.boolean || (holds.open && uses_.boolean);
  const bool boolean = isBoolean || holds.truth || (holds.open && onlyTested);
  const bool keepsType = (shape.number || boolean) && std::all_of(literals.begin(), literals.end(), isAbsence);
  const bool other = holds.other || holds.anyText || (holds.open && !keepsType);
  if (literals.empty() && !other && !(shape.number && boolean)) {
    shape.flag = boolean;
    shape.isOnlyTested = boolean && !isBoolean;
    return shape;
  }
  if (boolean) literals.insert({"false", "true"});
  shape.members.assign(literals.begin(), literals.end());
  if (shape.number) shape.members.push_back(kNumberMember);
  if (other) shape.members.push_back(kOtherMember);
  if (holds.falsy || (other && holds.open && uses_.truth)) shape.members.push_back(kFalsyMember);
  return shape;
}

bool Cell::isModelled() const {
  if (isRoot() || !isTracked()) return false;
  const Shape own = shape();
  if (own.has(kOtherMember)) return uses_.number || uses_.boolean || uses_.truth || uses_.compared;
  return own.number || own.flag || (!own.members.empty() && own.members != std::vector<std::string>{"undefined"});
}

Node Cell::mutation() const { return role_ == Role::State && !isRoot() ? data_.mutationOf(key_) : Node(); }

std::string Cell::path() const {
  return isRoot() || (parent_->isRoot() && role_ != Role::Scratch) ? key_ : parent_->path() + "." + key_;
}

std::string Cell::variable() const {
  // Beside a value of its own enum, a name would mean the member.
  return data_.distinctName(path(), role_, shape().has(path()));
}

std::string Cell::enumVariable() const { return shape().number ? variable() + ".type" : variable(); }

ExprPtr Cell::enumMember(const std::string& member) const { return data_.enumMember(*this, member); }

ValuePtr Cell::reference(unsigned snapshot, Node node) {
  return share({.kind = Kind::Cell, .node = node, .cell = this, .snapshot = snapshot});
}

ValuePtr Cell::member(const std::string& key, unsigned snapshot, Node node) {
  const bool isNew =
      std::none_of(children_.begin(), children_.end(), [&](const Cell& each) { return each.key_ == key; });
  const bool isBuiltIn = !isRoot() && isNew && (key == "length" || key == "size");
  if (contents().foreign || isBuiltIn || depth() == kMaxFieldDepth) return opaque(node);
  return child(key, node.place()).reference(snapshot, node);
}

ValuePtr Cell::read(unsigned snapshot, Node node) {
  const Shape own = shape();
  if (isRoot() || !isTracked() || mutation()) return opaque(node);
  if (own.members.size() == 1 && !own.has(kOtherMember)) return valueOfMember(own.members[0], node);
  if (!isModelled()) return opaque(node);
  const auto load = [&](const std::string& name) { return readAt(snapshot, name, node.place()); };
  if (own.flag) return boolean(load(variable()), node);
  if (own.members.empty()) return number(load(variable()), own.grain, node);
  ValuePtr symbol = share({.kind = Kind::Symbol, .node = node, .expr = load(enumVariable()), .cell = this});
  if (!own.number) return symbol;
  return choose(binary(ExprKind::Equal, symbol->expr, enumMember(kNumberMember)),
                number(load(variable()), own.grain, node), symbol, node);
}

/// Whatever is asked of a copy is asked of the original.
void Cell::askOf(Cell& source) {
  const Contents& holds = contents();
  const bool isScalar = !holds.other && std::all_of(holds.literals.begin(), holds.literals.end(), isAbsence);
  if (uses_.number || (holds.number && isScalar)) source.expectNumber();
  if (uses_.boolean || (holds.boolean && isScalar)) source.expectBoolean();
  if (uses_.truth) source.expectTruth();
  // What replaces a `null` and is then tested is more likely an object than a Boolean.
  if (uses_.truth && isScalar && !holds.number && !holds.boolean) {
    for (const std::string& member : std::set(holds.literals)) source.expectLiteral(member);
  }
  if (uses_.compared) source.expectComparison();
  if (uses_.value) source.expectValue();
  for (const std::string& member : std::set(uses_.literals)) source.expectLiteral(member);
}

void Cell::absorb(const ValuePtr& value) {
  switch (value->kind) {
    case Kind::Choice: absorb(value->items[0]); return absorb(value->items[1]);
    case Kind::Bool: written_.boolean = true; return;
    case Kind::Number:
      written_.number = true;
      written_.grain = std::max(written_.grain, value->grain);
      return;
    case Kind::Undefined:
    case Kind::Null:
    case Kind::NotANumber:
    case Kind::String:
      written_.literals.insert(*memberFor(*value));
      written_.foreign |= value->is(Kind::String);
      return;
    case Kind::Object:
      written_.other = true;
      written_.foreign |= value->isShared;
      return;
    case Kind::Cell:
    case Kind::Symbol: break;
    case Kind::Opaque: written_.open = written_.foreign = true; return;
    default: written_.other = written_.foreign = true; return;
  }
  Cell& source = *value->cell;
  if (source.isRoot() || !source.isTracked()) return absorb(opaque(value->node));
  askOf(source);
  const Shape from = source.shape();
  written_.inferred |= !source.isCertain();
  written_.foreign |= source.role_ == Role::Payload ? role_ == Role::State : source.contents().foreign;
  (from.isOnlyTested ? written_.truth : written_.boolean) |= from.flag;
  written_.number |= from.number;
  written_.grain = std::max(written_.grain, from.grain);
  written_.other |= from.has(kOtherMember);
  written_.falsy |= from.has(kFalsyMember);
  for (const std::string& member : from.members) {
    if (!valueOfMember(member, {})->is(Kind::Opaque)) written_.literals.insert(member);
  }
}

Block Cell::write(const ValuePtr& value, Writer writer) {
  if (value->is(Kind::Cell) && value->cell == this && value->snapshot == writer.snapshot) return {};
  if (value->is(Kind::Cell) && !value->cell->children_.empty()) data_.noteSharing();
  Block block;
  if (value->is(Kind::Choice)) {
    Block then = write(value->items[0], writer);
    appendIf(block, value->expr, std::move(then), write(value->items[1], writer), writer.place);
    return block;
  }
  if (writer.merges && value->isNullish()) return block;
  if (!isRoot()) {
    const Contents before = written_;
    absorb(value);
    if (mutation()) absorb(opaque(mutation()));
    if (written_ != before) data_.contentsChanged();
    if (isModelled() && (!mutation() || value->node == mutation())) block = writeOwn(force(value), writer.place);
    if (written_.foreign) return block;
  }
  if (role_ == Role::State && depth() < kMaxFieldDepth) {
    for (const Field& field : value->fields) child(field.key, field.node.place());
  }
  // Another cell that is merged in may lack any field.
  const ValuePtr spread = value->is(Kind::Object) ? value->rest : value;
  const bool isPartial = writer.merges && spread && spread->is(Kind::Cell) && spread->cell != this;
  for (Cell& each : children_) {
    if (writer.merges && value->is(Kind::Object) && !value->rest && !value->field(each.key_)) continue;
    const ValuePtr part =
        isPartial && !value->field(each.key_) ? opaque(value->node) : memberOf(value, each.key_, value->node);
    append(block, each.write(part, {writer.place, writer.snapshot}));
  }
  return block;
}

Block Cell::writeOwn(const ValuePtr& value, Place place) const {
  const Shape own = shape();
  Block block;
  const auto set = [&](const std::string& name, ExprPtr expr) {
    block.push_back(assignment(name, std::move(expr), place));
  };
  const auto branch = [&](const ExprPtr& condition, const ValuePtr& then, const ValuePtr& otherwise) {
    appendIf(block, condition, writeOwn(then, place), writeOwn(otherwise, place), place);
  };
  if (value->is(Kind::Choice)) {
    branch(value->expr, value->items[0], value->items[1]);
  } else if (value->is(Kind::Opaque)) {
    if (!own.members.empty()) set(enumVariable(), unknown(value->node));
    if (own.number || own.flag) set(variable(), unknown(value->node));
  } else if (own.members.empty()) {
    if (value->expr) set(variable(), value->expr);
  } else if (value->is(Kind::Bool) && !memberFor(*value)) {
    branch(value->expr, valueOfMember("true", value->node), valueOfMember("false", value->node));
  } else {
    const bool isNumber = value->is(Kind::Number);
    const std::string member = isNumber ? kNumberMember : memberFor(*value).value_or(kOtherMember);
    set(enumVariable(), value->is(Kind::Symbol) ? translateMember(*value) : enumMember(member));
    if (own.number) set(variable(), isNumber ? value->expr : numeral(0));
  }
  return block;
}

/// This cell's member for the one that another cell holds.
ExprPtr Cell::translateMember(const Value& symbol) const {
  const std::vector<std::string> members = symbol.cell->shape().members;
  if (members == shape().members) return symbol.expr;
  ExprPtr result;
  for (auto member = members.rbegin(); member != members.rend(); ++member) {
    if (*member == kNumberMember) continue;
    const ExprPtr same = binary(ExprKind::Equal, symbol.expr, symbol.cell->enumMember(*member));
    result = result ? conditional(same, enumMember(*member), result) : enumMember(*member);
  }
  return result;
}

}  // namespace fsmcheck::js
