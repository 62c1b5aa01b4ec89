// The evaluator's chains of properties, subscripts and calls, and the errors that a missing link gives.
#include "import/js/cell.hpp"
#include "import/js/evaluator.hpp"
#include "import/js/lengths.hpp"
#include "import/js/operators.hpp"

namespace fsmcheck::js {
namespace {

bool isLink(Node node) {
  return node.is("member_expression") || node.is("subscript_expression") || node.is("call_expression");
}

bool isOptional(Node link) {
  return link.field("optional_chain") || link.hasToken("?.") || link.hasToken("optional_chain");
}

/// `a!.b` is still one chain, while `(a?.b).c` is two.
Node withoutAssertions(Node node) {
  while (node.is("non_null_expression")) node = node.child(0);
  return node;
}

/// Whether it only names something, as `context.user.name` does.
bool isPath(Node node) {
  node = unwrap(node);
  return node.is("member_expression") ? isPath(node.field("object")) : node.is("identifier");
}

/// As isNullish, but with a free choice wherever that would make a cell learn something.
ExprPtr mayBeAbsent(const ValuePtr& value, Node node) {
  return truthOf(distribute(value, [&](const ValuePtr& branch) {
    if (branch->isNullish()) return boolean(truthValue(true), node);
    const Kinds kinds = kindsOf(*branch);
    const bool isPresent = branch->truthy == true || (kinds & (kNull | kUndefined | kAnything)) == 0;
    return isPresent ? boolean(truthValue(false), node) : opaque(node);
  }));
}

}  // namespace

void Evaluator::requirePresent(const ValuePtr& object, const std::string& key, Node node) {
  const ValuePtr isAbsent = distribute(object, [&](const ValuePtr& value) {
    if (!value->is(Kind::Cell) || value->truthy == true) return boolean(truthValue(value->isNullish()), node);
    Cell& cell = *value->cell;
    ExprPtr absent = cell.isSurelyAbsent(value->snapshot, node);
    if (cell.presence() == Presence::Presumed) cell.presumePresent(node.place());
    if (cell.presence() == Presence::Doubtful &&
        !(cell.role() == Cell::Role::Payload && cell.shape().has("undefined"))) {
      // Where the property has a value, so has its owner.
      ExprPtr may = cell.mayBeUndefined(value->snapshot, node);
      const ValuePtr property = key.empty() ? opaque(node) : memberOf(value, key, node);
      if (property->cell) may = both(may, property->cell->mayBeUndefined(value->snapshot, node));
      absent = either(absent, both(may, unknown(std::string(value->node.text()) + " is missing", node.place())));
    }
    return boolean(absent, node);
  });
  addThrown({truthOf(isAbsent), node});
}

/// What a property is read from. It throws if that is missing, unless `?.` cuts the chain short there.
ValuePtr Evaluator::evaluateOwner(Node link, Frame& frame, ExprPtr& isCut) {
  const Node written = withoutAssertions(link.field("object"));
  ValuePtr owner = isLink(written) ? evaluateChain(written, frame, isCut) : evaluate(written, frame);
  if (isOptional(link)) {
    isCut = either(isCut, mayBeAbsent(owner, link));
  } else if (isFalse(isCut)) {
    // After a `?.` it is not known which link is missing, and its author has thought of it.
    const bool isMethod = link.parent().field("function") == link;
    requirePresent(owner, isMethod ? "" : std::string(link.field("property").text()), link);
  }
  return owner;
}

ValuePtr Evaluator::evaluateChain(Node node, Frame& frame, ExprPtr& isCut) {
  if (node.is("call_expression")) return evaluateCall(node, frame, isCut);
  const ValuePtr object = evaluateOwner(node, frame, isCut);
  if (node.is("subscript_expression"))
    return under(negation(isCut), [&] { return evaluateSubscript(node, object, frame); });
  ValuePtr member = memberOf(object, std::string(node.field("property").text()), node);
  if (!member->is(Kind::Opaque)) return member;
  // A message about it names the whole chain.
  return share({.node = node,
                .grain = member->grain,
                .kinds = member->kinds,
                .isShared = member->isShared,
                .length = member->length});
}

ValuePtr Evaluator::evaluateSubscript(Node node, const ValuePtr& object, Frame& frame) {
  const ValuePtr index = evaluate(node.field("index"), frame);
  if (index->cell && object->is(Kind::Object)) {
    for (const Field& field : object->fields) index->cell->expectLiteral(*memberFor(*string(field.key, node)));
  }
  return distribute(enumerate(index), [&](const ValuePtr& key) {
    const auto text = textOf(*key);
    return text ? memberOf(object, *text, node) : opaque(node);
  });
}

ValuePtr Evaluator::evaluateCall(Node node, Frame& frame, ExprPtr& isCut) {
  const Node callee = unwrap(node.field("function"));
  if (!node.field("arguments").is("arguments")) return giveUp(node, frame);
  const std::string method(callee.field("property").text());
  const ValuePtr receiver = callee.is("member_expression") ? evaluateOwner(callee, frame, isCut) : nullptr;
  // A method of the data is no field of it.
  const ValuePtr function = !receiver ? evaluate(callee, frame)
                            : receiver->is(Kind::Cell) || receiver->is(Kind::Choice)
                                ? opaque(callee)
                                : memberOf(receiver, method, callee);
  if (isOptional(node)) isCut = either(isCut, mayBeAbsent(function, node));
  const bool onArray = receiver && receiver->is(Kind::Array);
  const bool isRequire = callee.text() == "require" && !program_.binding(callee);
  const bool isFollowed = isRequire || (receiver && isArrayOrAbsent(*receiver)) || function->is(Kind::Function) ||
                          function->is(Kind::Native) || function->is(Kind::Library);
  ValuePtr result = under(negation(isCut), [&] {
    const ValuePtr list = isFollowed ? evaluateList(node.field("arguments"), frame) : nullptr;
    if (!list || !list->is(Kind::Array)) return skipCall(node, receiver, frame);
    const Values& arguments = list->items;
    const bool isArrayMethod = receiver && isArrayOrAbsent(*receiver);
    ValuePtr known = isRequire       ? host_.package(argument(arguments, 0)->text, node)
                     : onArray       ? callArrayMethod(*receiver, method, arguments, *this, node)
                     : isArrayMethod ? nullptr
                                     : call(function, arguments, node);
    if (known) return known;
    const ValuePtr skipped = skipCall(node, receiver, frame);
    known = isArrayMethod ? derivedArray(receiver, method, arguments, node) : nullptr;
    return known ? known : skipped;
  });
  if (isFalse(isCut)) return result;
  if (!result->is(Kind::Opaque)) return choose(isCut, undefined(node), result, node);
  return opaque(node, result->kinds | kUndefined, result->grain);
}

ValuePtr Evaluator::skipCall(Node node, const ValuePtr& receiver, Frame& frame) {
  for (const Node given : node.field("arguments").children()) {
    if (isPath(given)) evaluate(given, frame);  // It may throw.
  }
  giveUp(node, frame);
  return receiver ? resultOfMethod(*receiver, unwrap(node.field("function")).field("property").text(), node)
                  : opaque(node);
}

}  // namespace fsmcheck::js
