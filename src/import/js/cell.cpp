#include "import/js/cell.hpp"

#include <algorithm>
#include <cmath>

#include "import/js/data.hpp"
#include "import/js/lengths.hpp"
#include "import/js/operators.hpp"
#include "import/js/snapshot.hpp"

namespace fsmcheck::js {
namespace {

/// Bounds the cells that code such as `list = list.next` would ask for.
constexpr size_t kMaxFieldDepth = 4;

/// What a field that is meant for a number or a Boolean commonly holds in its place.
bool isAbsence(const std::string& member) {
  return (kindsOf(*valueOfMember(member, {})) & (kNull | kUndefined | kNaN | kInfinite)) != 0;
}

bool isTextMember(const std::string& member) { return valueOfMember(member, {})->is(Kind::String); }

bool isTag(const std::string& member) { return member == kNumberMember || member == kFlagMember; }

Kinds kindsOfMember(const std::string& member) {
  if (isTag(member)) return member == kNumberMember ? kFinite : kBoolean;
  return kindsOf(*valueOfMember(member, {}));
}

/// Whether it may have fields that the text does not name, and that are not the data's own.
bool isOpenEnded(const Value& value) {
  if (value.is(Kind::Object)) return value.rest && isOpenEnded(*value.rest);
  return !value.is(Kind::Cell) || value.cell->role() != Cell::Role::State || !value.cell->path().empty();
}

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
  if (member == "Infinity" || member == "-Infinity") return number(member[0] == '-' ? -HUGE_VAL : HUGE_VAL, node);
  if (isTag(member) || member == kOtherMember || member == kFalsyMember) return opaque(node);
  return string(member[0] == '\'' ? member.substr(1, member.size() - 2) : member, node);
}

void forEachCell(Cell& cell, const std::function<void(Cell&)>& visit) {
  visit(cell);
  for (Cell& child : cell.children()) forEachCell(child, visit);
}

bool Shape::has(const std::string& member) const {
  return std::find(members.begin(), members.end(), member) != members.end();
}

void Contents::include(const Contents& more) {
  number |= more.number;
  grain = std::max(grain, more.grain);
  boolean |= more.boolean;
  anyText |= more.anyText;
  unnamed |= more.unnamed;
  literals.insert(more.literals.begin(), more.literals.end());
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

void Cell::presumePresent(Place use) { data_.presumePresent(use); }

void Cell::expectTypeTest() {
  learn(uses_.typeTest);
  expectValue();
}

const Contents& Cell::contents() const {
  static const Contents kOpen{.open = true};
  static const Contents kCount{.number = true};
  if (role_ != Role::Payload) return isLength() ? kCount : written_;
  return declared_ ? *declared_ : kOpen;
}

Shape Cell::shape() const {
  if (isLength() && !uses_.number && !uses_.value && !uses_.compared) return {.flag = true, .isOnlyTested = true};
  const Contents& holds = contents();
  std::set<std::string> literals = holds.literals;
  for (const std::string& member : uses_.literals) {
    if (holds.open || (holds.anyText && isTextMember(member))) literals.insert(member);
  }
  if (holds.anyText && uses_.truth) literals.insert("''");

  Shape shape;
  shape.number = holds.number || (holds.open && uses_.number);
  shape.grain = std::max(holds.grain, holds.open && shape.number ? Grain::Exact : Grain::Whole);
  if (uses_.fraction && role_ == Role::Payload && shape.grain == Grain::Exact) shape.grain = Grain::Nearest;
  const bool isOnlyTested = !uses_.compared && !uses_.value && !shape.number && literals.empty() && holds.unnamed == 0;
  const bool isBoolean = holds.boolean || (holds.open && uses_.boolean);
  const bool boolean = isBoolean || holds.truth || (holds.open && isOnlyTested && uses_.truth);
  const bool keepsType =
      (shape.number || boolean) && !uses_.typeTest && std::all_of(literals.begin(), literals.end(), isAbsence);
  const bool other = holds.unnamed != 0 || holds.anyText || (holds.open && !keepsType);
  shape.flag = boolean && literals.empty() && !other && !shape.number;
  const bool mayLack = holds.mayLack || (holds.open && (shape.number || boolean));
  if (shape.flag && isOnlyTested) return {.flag = true, .isOnlyTested = mayLack || holds.truth};
  shape.isPresumed = holds.open && !other;
  if (mayLack) literals.insert("undefined");
  if (literals.empty() && !other && !(shape.number && boolean)) return shape;

  if (boolean && !shape.flag) literals.insert({"false", "true"});
  if (holds.open && shape.number && role_ != Role::Payload) literals.insert("NaN");
  if (holds.open && shape.number && uses_.typeTest) literals.insert({"NaN", "Infinity", "-Infinity"});
  if (shape.number || shape.flag) shape.members.push_back(shape.number ? kNumberMember : kFlagMember);
  shape.members.insert(shape.members.end(), literals.begin(), literals.end());
  if (other) shape.members.push_back(kOtherMember);
  if (holds.falsy || (other && holds.open && uses_.truth)) shape.members.push_back(kFalsyMember);
  return shape;
}

Kinds Cell::kinds() const {
  const Contents& holds = contents();
  if (isRoot()) return kObject;
  if (!isTracked()) return kAnything;
  Kinds all = holds.unnamed | (holds.open || holds.truth ? kAnything : 0) | (holds.mayLack ? kUndefined : 0) |
              (holds.number ? kFinite : 0) | (holds.boolean ? kBoolean : 0) | (holds.anyText ? kText : 0);
  for (const std::string& member : holds.literals) all |= kindsOfMember(member);
  return all;
}

Presence Cell::presence() const {
  if (role_ != Role::Payload) return written_.presence;
  if (isRoot() || declared_) return Presence::Known;
  const Cell* root = parent_;
  while (!root->isRoot()) root = root->parent_;
  return root == parent_ ? root->presences_.first : root->presences_.second;
}

bool Cell::hasLength() const {
  return role_ == Role::State && (kinds() & ~(kNull | kUndefined)) == kArray && !contents().isShared && !mutation() &&
         !data_.mutationOf("length");
}

bool Cell::isModelled() const {
  if (isRoot() || !isTracked()) return false;
  const Shape own = shape();
  if (own.has(kOtherMember) && !own.number)
    return uses_.number || uses_.boolean || uses_.truth || uses_.compared || uses_.presence || uses_.typeTest;
  return own.number || own.flag || (!own.members.empty() && own.members != std::vector<std::string>{"undefined"});
}

Node Cell::mutation() const { return role_ == Role::State && !isRoot() ? data_.mutationOf(key_) : Node(); }

std::string Cell::path() const {
  return isRoot() || (parent_->isRoot() && role_ != Role::Scratch) ? key_ : parent_->path() + "." + key_;
}

std::string Cell::variable() const {
  if (isLength() && shape().flag) return data_.distinctName(parent_->path() + ".nonempty", role_, false);
  // Beside a value of its own enum, a name would mean the member.
  return data_.distinctName(path(), role_, shape().has(path()));
}

std::string Cell::enumVariable() const { return shape().isTagged() ? variable() + ".type" : variable(); }

ExprPtr Cell::enumMember(const std::string& member) const { return data_.enumMember(*this, member); }

ValuePtr Cell::reference(unsigned snapshot, Node node) {
  return share({.kind = Kind::Cell, .node = node, .cell = this, .snapshot = snapshot});
}

ValuePtr Cell::member(const std::string& key, unsigned snapshot, Node node) {
  const bool isNew =
      std::none_of(children_.begin(), children_.end(), [&](const Cell& each) { return each.key_ == key; });
  const bool isBuiltIn = !isRoot() && isNew && (key == "length" || key == "size");
  if (key == "length" && hasLength()) {
    const ValuePtr length = child(key, node.place()).reference(snapshot, node);
    return choose(isSurelyAbsent(snapshot, node), undefined(node), length, node);
  }
  if (key == "length" && (kinds() & ~(kArray | kText | kNull | kUndefined)) == 0) {
    if (declared_) data_.trustType(*this);
    return opaque(node, kFinite | (kinds() & (kNull | kUndefined) ? kUndefined : 0), Grain::Whole);
  }
  if (contents().foreign || isBuiltIn || depth() == kMaxFieldDepth) return opaque(node);
  return child(key, node.place()).reference(snapshot, node);
}

ValuePtr Cell::unmodelled(Node node) const {
  return opaque(node, kinds(), std::max(contents().grain, kinds() & kAnything ? Grain::Exact : Grain::Whole));
}

ValuePtr Cell::read(unsigned snapshot, Node node) {
  const Shape own = shape();
  if (declared_ && role_ == Role::Payload) data_.trustType(*this);
  if (isRoot() || !isTracked() || mutation()) return unmodelled(node);
  if (own.isPresumed) data_.presume(*this);
  if (own.members.size() == 1 && !own.has(kOtherMember)) return valueOfMember(own.members[0], node);
  if (!isModelled()) return unmodelled(node);
  const auto load = [&](const std::string& name) { return readAt(snapshot, name, node.place()); };
  const auto plain = [&] {
    return own.flag ? boolean(load(variable()), node) : number(load(variable()), own.grain, node);
  };
  if (own.members.empty()) return plain();
  ValuePtr symbol = share({.kind = Kind::Symbol, .node = node, .expr = load(enumVariable()), .cell = this});
  if (!own.isTagged()) return symbol;
  return choose(binary(ExprKind::Equal, symbol->expr, enumMember(own.members[0])), plain(), symbol, node);
}

ExprPtr Cell::isSurelyAbsent(unsigned snapshot, Node node) {
  ExprPtr absent = truthValue(false);
  if (isRoot() || !isTracked()) return absent;
  if (mutation())
    return kinds() & (kNull | kUndefined) ? unknown(std::string(node.text()) + " throws", node.place()) : absent;
  const Shape own = shape();
  for (const char* member : {"null", "undefined"}) {
    if (!own.has(member)) continue;
    if (own.members.size() == 1) return truthValue(true);
    learn(uses_.presence);
    absent =
        either(absent, binary(ExprKind::Equal, readAt(snapshot, enumVariable(), node.place()), enumMember(member)));
  }
  return absent;
}

ExprPtr Cell::mayBeUndefined(unsigned snapshot, Node node) {
  if (!isModelled()) return truthValue(true);
  const Shape own = shape();
  if (own.members.empty())
    return own.isOnlyTested ? negation(readAt(snapshot, variable(), node.place())) : truthValue(false);
  for (const std::string& member : {std::string("undefined"), kFalsyMember, kOtherMember}) {
    if (!own.has(member)) continue;
    if (own.members.size() == 1) return truthValue(true);
    return binary(ExprKind::Equal, readAt(snapshot, enumVariable(), node.place()), enumMember(member));
  }
  return truthValue(false);
}

/// Whatever is asked of a copy is asked of the original.
void Cell::askOf(Cell& source) {
  const Contents& holds = contents();
  const bool isScalar = holds.unnamed == 0 && std::all_of(holds.literals.begin(), holds.literals.end(), isAbsence);
  if (uses_.number || (holds.number && isScalar)) source.expectNumber();
  if (uses_.boolean || (holds.boolean && isScalar)) source.expectBoolean();
  if (uses_.truth) source.expectTruth();
  // What replaces a `null` and is then tested is more likely an object than a Boolean.
  if (uses_.truth && isScalar && !holds.number && !holds.boolean) {
    for (const std::string& member : std::set(holds.literals)) source.expectLiteral(member);
  }
  if (uses_.compared) source.expectComparison();
  if (uses_.value) source.expectValue();
  if (uses_.fraction) source.expectFraction();
  if (uses_.typeTest) source.expectTypeTest();
  for (const std::string& member : std::set(uses_.literals)) source.expectLiteral(member);
  // A formula may ask for any member, so the source's `other` must stand for none of them.
  if (!isModelled() || (source.kinds() & (kAnything | kText)) == 0) return;
  const bool isMixed = !isScalar && source.contents().open;
  for (const std::string& member : shape().members) {
    if (isMixed ? !valueOfMember(member, {})->is(Kind::Opaque) : isTextMember(member)) source.expectLiteral(member);
  }
  if (isMixed || !shape().members.empty()) source.expectValue();
  if (!isMixed) return;
  if (holds.number) source.expectNumber();
  if (holds.boolean) source.expectBoolean();
  if (holds.number || holds.boolean) source.expectTypeTest();
}

void Cell::absorbOpaque(const Value& value) {
  const auto mayBe = [&](Kinds kinds) { return (value.kinds & kinds) != 0; };
  Contents given{.number = mayBe(kFinite),
                 .grain = mayBe(kFinite) ? value.grain : Grain::Whole,
                 .boolean = mayBe(kBoolean),
                 .anyText = mayBe(kText),
                 .unnamed = static_cast<Kinds>(value.kinds & (kArray | kObject))};
  for (const char* member : {"NaN", "Infinity", "-Infinity", "null", "undefined"}) {
    if (mayBe(kindsOfMember(member))) given.literals.insert(member);
  }
  written_.include(given);
  written_.foreign |= mayBe(kAnything | kText | kArray | kObject);
  written_.isShared |= value.isShared || mayBe(kAnything);
  if (!mayBe(kAnything)) return;
  if (!declared_) return void(written_.open = true);
  written_.include(*declared_);
  data_.trustType(*this);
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
    case Kind::Infinite:
    case Kind::String:
      written_.literals.insert(*memberFor(*value));
      written_.foreign |= value->is(Kind::String);
      return;
    case Kind::Object:
      written_.unnamed |= kObject;
      written_.foreign |= value->isShared;
      return;
    case Kind::Cell:
    case Kind::Symbol: break;
    case Kind::Opaque: return absorbOpaque(*value);
    case Kind::Library:
      if (!value->called) return absorb(opaque(value->node));
      [[fallthrough]];
    default:
      written_.unnamed |= value->is(Kind::Array) ? kArray : kObject;
      written_.foreign = true;
      return;
  }
  Cell& source = *value->cell;
  if (source.isRoot() || !source.isTracked()) return absorb(opaque(value->node));
  if (source.declared_ && source.role_ == Role::Payload) data_.trustType(source);
  askOf(source);
  if (source.isLength()) source.expectNumber();
  written_.isShared |= source.contents().isShared || source.mutation();
  const Shape from = source.shape();
  written_.foreign |= source.role_ == Role::Payload ? role_ == Role::State : source.contents().foreign;
  (from.isOnlyTested ? written_.truth : written_.boolean) |= from.flag;
  written_.number |= from.number;
  written_.grain = std::max(written_.grain, from.grain);
  written_.mayLack |= from.flag && from.isTagged();
  if (from.isPresumed) data_.presume(source);
  if (from.has(kOtherMember)) written_.unnamed |= source.kinds() & (kAnything | kText | kArray | kObject);
  written_.presence = std::max(written_.presence, source.presence());
  written_.falsy |= from.has(kFalsyMember);
  for (const std::string& member : from.members) {
    if (!from.flag && !valueOfMember(member, {})->is(Kind::Opaque)) written_.literals.insert(member);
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
    if (role_ == Role::State && isModelled() && shape().isPresumed) data_.presume(*this);  // A formula may read it.
    if (isModelled() && (!mutation() || value->node == mutation())) block = writeOwn(force(value), writer.place);
    if (role_ == Role::State && depth() == 1 && data_.isWatched(key_))
      block.push_back(mark(kAssigned + key_, truthValue(true), writer.place));
    if (role_ == Role::State && (written_.foreign || textOf(*value))) data_.noteLoss(rootField());
    append(block, writeLength(value, writer.place));
    if (written_.foreign) return block;
  } else if (role_ == Role::State && isOpenEnded(*value) && data_.watchesAny()) {
    block.push_back(mark(kAssigned, truthValue(true), writer.place));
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

Block Cell::writeLength(const ValuePtr& value, Place place) {
  const auto length = std::find_if(children_.begin(), children_.end(), std::mem_fn(&Cell::isLength));
  if (length == children_.end()) return {};
  if (value->cell && value->cell->role_ != Role::State) data_.trustUnchanged(*length);
  return storeLength(length->variable(), value, length->shape().flag ? Measure::Presence : Measure::Count, place);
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
    block = writeOpaque(*value, place);
  } else if (own.members.empty()) {
    if (own.isOnlyTested || value->expr) set(variable(), own.isOnlyTested ? truthOf(value) : value->expr);
  } else if (value->is(Kind::Bool) && !own.flag && !memberFor(*value)) {
    branch(value->expr, valueOfMember("true", value->node), valueOfMember("false", value->node));
  } else if (value->is(Kind::Library) && !value->called) {
    block = writeOpaque(*opaque(value->node), place);
  } else {
    const bool isPlain = value->is(own.flag ? Kind::Bool : Kind::Number) && own.isTagged();
    const std::string member = isPlain ? own.members[0] : memberFor(*value).value_or(kOtherMember);
    const ExprPtr tag = value->is(Kind::Symbol) ? translateMember(*value) : enumMember(member);
    set(enumVariable(), tag);
    if (own.isTagged()) set(variable(), isPlain ? value->expr : own.flag ? truthValue(false) : numeral(0));
  }
  return block;
}

Block Cell::writeOpaque(const Value& value, Place place) const {
  const Shape own = shape();
  const auto fits = [&](const std::string& member) {
    const bool isUnnamed = member == kOtherMember || member == kFalsyMember;
    const Kinds kinds = isUnnamed ? kText | kArray | kObject : kindsOfMember(member);
    return (value.kinds & (kAnything | kinds)) != 0;
  };
  std::vector<std::string> fitting;
  std::copy_if(own.members.begin(), own.members.end(), std::back_inserter(fitting), fits);
  const ExprPtr blank = own.flag ? truthValue(false) : numeral(0);
  Block block;
  if (own.number || own.flag) {
    const bool isSet = own.members.empty() || fits(own.members[0]);
    block.push_back(assignment(variable(), isSet ? unknown(value.node) : blank, place));
  }
  if (fitting.empty()) return block;
  block.push_back(
      assignment(enumVariable(), fitting.size() == 1 ? enumMember(fitting[0]) : unknown(value.node), place));
  ExprPtr isMisfit = truthValue(false);
  for (const std::string& member : fitting.size() > 1 ? own.members : std::vector<std::string>()) {
    if (!fits(member))
      isMisfit = either(isMisfit, binary(ExprKind::Equal, js::variable(enumVariable(), place), enumMember(member)));
  }
  appendIf(block, isMisfit, {assignment(enumVariable(), enumMember(fitting[0]), place)}, {}, place);
  return block;
}

/// This cell's member for the one that another cell holds.
ExprPtr Cell::translateMember(const Value& symbol) const {
  const std::vector<std::string> members = symbol.cell->shape().members;
  if (members == shape().members) return symbol.expr;
  ExprPtr result;
  for (auto member = members.rbegin(); member != members.rend(); ++member) {
    if (isTag(*member)) continue;
    const ExprPtr same = binary(ExprKind::Equal, symbol.expr, symbol.cell->enumMember(*member));
    result = result ? conditional(same, enumMember(*member), result) : enumMember(*member);
  }
  return result;
}

}  // namespace fsmcheck::js
