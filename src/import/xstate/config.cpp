#include "import/xstate/config.hpp"

#include <deque>
#include <set>

namespace fsmcheck::xstate {
namespace {

using Role = Part::Role;

void addAlternatives(const ValuePtr& value, const js::ExprPtr& when, std::vector<Alternative>& all) {
  if (!value->is(Kind::Choice)) return all.push_back({when, value});
  addAlternatives(value->items[0], js::both(when, value->expr), all);
  addAlternatives(value->items[1], js::both(when, js::negation(value->expr)), all);
}

ValuePtr mergeObjects(const js::Value& choice, const ValuePtr& then, const ValuePtr& otherwise) {
  js::Value object{.kind = Kind::Object, .node = choice.node, .rest = then->rest ? then->rest : otherwise->rest};
  for (const ValuePtr& side : {then, otherwise}) {
    for (const js::Field& field : side->fields) {
      if (object.field(field.key)) continue;
      const auto valueIn = [&](const ValuePtr& owner) {
        const ValuePtr own = owner->field(field.key);
        return own ? own : owner->rest ? js::opaque(owner->rest->node) : js::undefined(field.node);
      };
      const ValuePtr first = valueIn(then);
      const ValuePtr second = valueIn(otherwise);
      const bool isSame = first->is(Kind::String) && second->is(Kind::String) && first->text == second->text;
      object.fields.push_back(
          {field.key, isSame ? first : js::choose(choice.expr, first, second, choice.node), field.node});
    }
  }
  return js::share(std::move(object));
}

class PartFinder {
 public:
  void run(const ValuePtr& config, const std::function<void(const Part&)>& visit) {
    for (add({Role::Machine, config}); !pending_.empty(); pending_.pop_front()) {
      const Part& part = pending_.front();
      visit(part);
      if (part.role == Role::Transition) continue;
      for (const char* key : {"onDone", "onError", "onSnapshot", "always"})
        add({Role::Transition, option(part.value, key)});
      if (part.role == Role::Invoke) continue;
      add({Role::Invoke, option(part.value, "invoke")});
      addTable({Role::Transition, option(part.value, "on"), {}, true});
      addTable({Role::Transition, option(part.value, "after")});
      addTable({Role::State, option(part.value, "states")});
    }
  }

 private:
  void add(const Part& part) {
    for (const Alternative& each : alternativesOf(part.value)) {
      if (isAbsent(each.value) || !seen_.insert(each.value.get()).second) continue;
      pending_.push_back({part.role, each.value, part.event, part.isInOn});
      if (!each.value->is(Kind::Array) || part.role == Role::Machine || part.role == Role::State) continue;
      pending_.pop_back();
      for (const ValuePtr& item : each.value->items) add({part.role, item, part.event, part.isInOn});
    }
  }

  void addTable(const Part& table) {
    for (const Alternative& each : alternativesOf(table.value)) {
      if (each.value->is(Kind::Array)) add({table.role, each.value});
      for (const js::Field& row : each.value->fields) add({table.role, row.value, row.key, table.isInOn});
    }
  }

  std::deque<Part> pending_;
  std::set<const js::Value*> seen_;
};

}  // namespace

std::vector<Alternative> alternativesOf(const ValuePtr& value) {
  std::vector<Alternative> all;
  if (value) addAlternatives(value, js::truthValue(true), all);
  return all;
}

bool isUnknown(const ValuePtr& value) {
  const bool isComputed = value->is(Kind::Bool) ? !js::textOf(*value) : value->is(Kind::Opaque);
  return isComputed && !isAbsent(value);
}

bool isAbsent(const ValuePtr& value) {
  return value->isNullish() || value->truthy == false || (value->is(Kind::Bool) && js::isFalse(value->expr));
}

ValuePtr asObject(const ValuePtr& value, std::initializer_list<const char*> unlisted) {
  if (value->is(Kind::Choice)) {
    const ValuePtr then = asObject(value->items[0], unlisted);
    const ValuePtr otherwise = asObject(value->items[1], unlisted);
    return then && otherwise ? mergeObjects(*value, then, otherwise) : nullptr;
  }
  if (isAbsent(value)) return js::share({.kind = Kind::Object, .node = value->node});
  if (!value->is(Kind::Object) && !isUnknown(value)) return nullptr;
  if (value->is(Kind::Object) && !value->rest) return value;
  js::Value object{
      .kind = Kind::Object, .node = value->node, .fields = value->fields, .rest = value->rest ? value->rest : value};
  for (const char* key : unlisted) {
    if (!object.field(key)) object.fields.push_back({key, js::opaque(object.rest->node), object.rest->node});
  }
  return js::share(std::move(object));
}

void forEachPart(const ValuePtr& config, const std::function<void(const Part&)>& visit) {
  PartFinder().run(config, visit);
}

}  // namespace fsmcheck::xstate
