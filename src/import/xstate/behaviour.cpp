// What guards and actions have in common: how they are named, and how they are called.
#include "import/xstate/behaviour.hpp"

#include <fmt/core.h>

namespace fsmcheck::xstate {

using js::opaque;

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
  for (const ValuePtr& layer : setting_.definition.implementations) {
    const ValuePtr all = option(layer, table);
    named.implementation = option(all, named.name);
    // What cannot be read may hold it.
    const ValuePtr holder = all ? all : layer;
    if (!named.implementation && !holder->isNullish() && (!holder->is(Kind::Object) || holder->rest)) {
      named.implementation = opaque(reference->node);
    }
    if (named.implementation) break;
  }
  return named;
}

ValuePtr Behaviour::apply(const ValuePtr& function, const ValuePtr& params, std::vector<js::Field> extras) {
  if (!function->is(Kind::Function)) return function;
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

void Behaviour::step(Node node) {
  constexpr size_t kMaxSteps = 500;
  if (++steps_ > kMaxSteps) {
    fail(node.place(), fmt::format("this leads to more than the limit of {} guards and actions", kMaxSteps),
         "does one of them name itself?");
  }
}

}  // namespace fsmcheck::xstate
