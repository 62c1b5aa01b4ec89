// What guards and actions have in common: how they are named, and how they are called.
#include "import/xstate/behaviour.hpp"

#include <fmt/core.h>

namespace fsmcheck::xstate {

using js::opaque;

namespace {

/// A function that does nothing but throw stands for one that an importer is to provide.
bool isPlaceholder(const js::Value& implementation) {
  return implementation.is(Kind::Function) && implementation.node.field("body").child(0).is("throw_statement");
}

}  // namespace

Behaviour::Named Behaviour::lookUp(const ValuePtr& reference, std::string_view table) {
  const bool isObject = reference->is(Kind::Object);
  if (isObject && !option(reference, "type"))
    fail(reference->node.place(), fmt::format("an object among the {} needs a 'type'", table));
  Named named{requireText(isObject ? option(reference, "type") : reference, "this name")};
  if (setting_.version == Version::V4) {
    named.params = reference;
  } else if (const ValuePtr params = option(reference, "params")) {
    named.params = apply(params, nullptr);
  }
  const auto within = [&](const ValuePtr& layer) {
    const ValuePtr all = option(layer, table);
    if (ValuePtr own = option(all, named.name)) return own;
    // What cannot be read may hold it.
    const ValuePtr holder = all ? all : layer;
    return holder && !holder->isNullish() && (!holder->is(Kind::Object) || holder->rest) ? opaque(reference->node)
                                                                                         : nullptr;
  };
  for (const ValuePtr& layer : setting_.definition.implementations) {
    if (!named.implementation) named.implementation = within(layer);
  }
  if (named.implementation && setting_.variants.isExported && isPlaceholder(*named.implementation)) {
    const ExprPtr isProvided = js::unknown(named.name + " is provided", reference->node.place());
    named.implementation = js::choose(isProvided, opaque(reference->node), named.implementation, reference->node);
  }
  for (Variant& variant : setting_.variants.all) {
    const ValuePtr provided = within(variant.implementations);
    if (provided && variant.isSure) named.implementation = provided;
    if (!provided || variant.isSure) continue;
    const Place place = variant.node.place();
    if (variant.flag.empty())
      variant.flag = setting_.data.takeUnused(fmt::format("provided.{}", &variant - setting_.variants.all.data() + 1));
    named.implementation =
        js::choose(js::variable(variant.flag, place), provided,
                   named.implementation ? named.implementation : opaque(reference->node), reference->node);
  }
  if (named.implementation && !setting_.trust.replaceable.source) setting_.trust.replaceable = reference->node.place();
  return named;
}

ValuePtr Behaviour::apply(const ValuePtr& function, const ValuePtr& params, std::vector<js::Field> extras) {
  if (function->is(Kind::Choice)) {
    const auto side = [&](size_t index, const ExprPtr& condition) {
      return setting_.evaluator.under(condition, [&] { return apply(function->items[index], params, extras); });
    };
    const ValuePtr then = side(0, function->expr);
    return js::choose(function->expr, then, side(1, js::negation(function->expr)), function->node);
  }
  // Whatever may be a function is called.
  const bool mayBeFunction =
      function->is(Kind::Native) || (function->is(Kind::Opaque) && (function->kinds & js::kObject) != 0);
  if (!function->is(Kind::Function)) return mayBeFunction ? opaque(function->node) : function;
  trust(function->node);
  const Node node = function->node;
  const ValuePtr context = setting_.data.root().reference(snapshot_, node);
  const ValuePtr given = params ? params : js::undefined(node);
  const auto object = [&](std::vector<js::Field> fields) {
    return js::share({.kind = Kind::Object, .node = node, .fields = std::move(fields), .rest = opaque(node)});
  };
  const ValuePtr event = event_ ? event_ : opaque(node);
  if (setting_.version == Version::V4) {
    const ValuePtr meta = given->is(Kind::Object) ? given : opaque(node);
    return setting_.evaluator.call(function, {context, event, object({{"cond", meta}})}, node);
  }
  extras.push_back({"context", context});
  extras.push_back({"event", event});
  return setting_.evaluator.call(function, {object(std::move(extras)), given}, node);
}

void Behaviour::trust(Node function) {
  if (!setting_.called.insert(function.id()).second) return;
  setting_.newlyCalled.push_back(opaque(function));
  const js::Calls::Reach& reach = setting_.evaluator.calls().of(function);
  if (reach.unseen && !setting_.trust.unseenCall.source) setting_.trust.unseenCall = reach.unseen.place();
  function.walk([&](Node node) {
    if (node.field("function").text() == "spawn" && !setting_.trust.spawning.source)
      setting_.trust.spawning = node.place();
    const bool isDeep = node.is("member_expression") && js::unwrap(node.field("object")).is("member_expression");
    if (isDeep && !setting_.trust.unseenRead.source) setting_.trust.unseenRead = node.place();
    return true;
  });
}

js::Fingerprint Behaviour::printOf(const ValuePtr& code, const ValuePtr& params) {
  js::Fingerprint print = setting_.evaluator.fingerprints().of(*code);
  if (params) print.add(setting_.evaluator.fingerprints().of(*params));
  print.add(occasion_);
  return print;
}

ExprPtr Behaviour::identify(const ExprPtr& expr, const ValuePtr& code, const ValuePtr& params) {
  std::optional<js::Fingerprint> whole;
  std::map<const syntax::Expr*, ExprPtr> done;  // One evaluation may stand in several places.
  return js::replaceUnknowns(expr, [&](const ExprPtr& choice) {
    if (!js::identityOf(*choice).empty()) return choice;
    ExprPtr& result = done[choice.get()];
    if (result) return result;
    if (!whole) whole = printOf(code, params);
    js::Fingerprint print{whole->hash};
    print.add(std::to_string(setting_.occurrences[whole->hash]++));
    setting_.fieldsRead[js::identityOf(print)] = whole->fields;
    return result = js::identified(choice, js::identityOf(print));
  });
}

void Behaviour::identify(Block& block, const ValuePtr& code, const ValuePtr& params) {
  for (syntax::Statement& statement : block) {
    statement.value = identify(statement.value, code, params);
    identify(statement.body, code, params);
    identify(statement.otherwise, code, params);
  }
}

void Behaviour::drop(const ValuePtr& code, const ValuePtr& params) {
  setting_.unmodelled.push_back({js::identityOf(printOf(code, params)), code->node.place()});
}

void Behaviour::noteLosses(const ValuePtr& code, const ValuePtr& params) {
  const std::set<std::string> fields = setting_.data.takeLosses();
  if (fields.empty()) return;
  const js::Fingerprint print = printOf(code, params);
  for (const std::string& field : fields) setting_.writers[field].add(print);
  setting_.unmodelled.push_back({js::identityOf(print), code->node.place()});
}

void Behaviour::step(Node node) {
  constexpr size_t kMaxSteps = 500;
  if (++steps_ > kMaxSteps) {
    fail(node.place(), fmt::format("this leads to more than the limit of {} guards and actions", kMaxSteps),
         "does one of them name itself?");
  }
}

}  // namespace fsmcheck::xstate
