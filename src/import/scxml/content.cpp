#include "import/scxml/content.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "import/js/snapshot.hpp"

namespace fsmcheck::scxml {
namespace {

using js::append;
using js::appendIf;
using js::assignment;
using js::Kind;
using js::truthValue;

constexpr size_t kMaxUnrolled = 10'000;
const std::string kFailed = "failed";

}  // namespace

Content::Content(const Document& document, const Events& events, const Timers& timers, Code& code, DataModel& model,
                 js::Data& data, Diagnostics& diagnostics)
    : document_(document),
      events_(events),
      timers_(timers),
      code_(code),
      model_(model),
      data_(data),
      diagnostics_(diagnostics),
      awaitsErrors_(events.isAwaited(kExecutionError)) {}

void Content::start() {
  unrolled_ = 0;
  model_.start();
  for (const Element datum : document_.elements("data")) {
    const Node value = code_.expression(datum, "expr");
    const bool mayFail =
        value ? value.text().find('(') != std::string_view::npos : datum.attribute("expr") || datum.attribute("src");
    if (awaitsErrors_ && mayFail) noteLooseError();
  }
}

Place Content::firstTrustedCode() const {
  Place first;
  const auto look = [&](Node node) {
    const bool isCall = node.is("new_expression") || (node.is("call_expression") && node.child(0).text() != "In");
    const bool isStrange = node.is("identifier") && !code_.program().binding(node) && !node.text().starts_with('_') &&
                           node.text() != "In" && !model_.isDeclared(std::string(node.text()));
    if (!first.source && (isCall || isStrange || node.field("object").text() == "_event.data")) first = node.place();
    return !first.source;
  };
  for (const Element element : awaitsErrors_ || code_.isForeign() ? std::vector<Element>() : document_.elements()) {
    for (const Node code : code_.expressions(element)) code.walk(look);
    if (const Node script = code_.script(element)) script.walk(look);
  }
  return first;
}

void Content::noteLooseError() {
  if (!std::exchange(hasLooseErrors_, true)) data_.usesChanged();
}

const std::string& Content::flag(const std::string& name, Place place) {
  if (!flags_.contains(name)) flags_[name] = {data_.takeUnused(name), place};
  return flags_[name].text;
}

void Content::declare(syntax::Body& body) const {
  for (const auto& entry : flags_) body.variables.push_back(flagNamed(entry.second));
  for (const auto& entry : outputs_) body.outputs.push_back(entry.second);
}

Block Content::failIf(const ExprPtr& condition, Place place) {
  Block block;
  if (js::isFalse(condition)) return block;
  mayHaveFailed_ = true;
  appendIf(block, condition, {assignment(flag(kFailed, place), truthValue(true), place)}, {}, place);
  return block;
}

/// Code that is not translated is taken to throw only in a chart that waits for that.
Block Content::failures(const DataModel::Result& result, Node code) {
  const ExprPtr unseen = js::unknown(fmt::format("{} throws", code.text()), code.place());
  const ExprPtr throws = awaitsErrors_ && !result.isKnown ? js::either(result.throws, unseen) : result.throws;
  return js::resolveSnapshot(failIf(throws, code.place()), 1, js::Order::Fixed, data_);
}

/// Some processors leave the block at the error, and some raise it and go on as if the condition were false.
Block Content::failuresOfCondition(const DataModel::Result& result, Node code) {
  const Place place = code.place();
  Block block = failures(result, code);
  if (block.empty()) return block;
  const ExprPtr goesOn = js::unknown("the processor goes on after this error", place);
  appendIf(block, js::both(js::variable(flag(kFailed, place), place), goesOn), recover(place), {}, place);
  return block;
}

void Content::proceed(Block& block, const std::function<Block()>& next, Place place) {
  const ExprPtr goesOn = mayHaveFailed_ ? js::negation(js::variable(flag(kFailed, place), place)) : truthValue(true);
  appendIf(block, goesOn, next(), {}, place);
}

Block Content::recover(Place place) {
  Block block = {assignment(flag(kFailed, place), truthValue(false), place)};
  if (events_.has(kExecutionError)) block.push_back(js::raising(kExecutionError, place));
  return block;
}

Block Content::finish(Block block, Place place) {
  if (!std::exchange(mayHaveFailed_, false)) return block;
  appendIf(block, js::variable(flag(kFailed, place), place), recover(place), {}, place);
  return block;
}

ExprPtr Content::guard(Element transition) {
  if (document_.words(transition, "cond").empty()) return truthValue(true);
  const DataModel::Result result = model_.evaluateCondition(transition);
  const bool mayFail = js::isFalse(result.throws) ? awaitsErrors_ && !result.isKnown : events_.has(kExecutionError);
  if (mayFail) noteLooseError();
  return result.value->expr;
}

Block Content::block(Element parent) {
  Block all;
  for (const Element child : document_.actions(parent))
    proceed(
        all, [&] { return statement(child); }, document_.place(child));
  return finish(std::move(all), document_.place(parent));
}

Block Content::onEntering(Element element) {
  const Place place = document_.place(element);
  if (document_.nameOf(element) != "datamodel") return finish(effects(element), place);
  Block first;
  for (const Element datum : document_.children(element, "data")) {
    if (!model_.isLate(datum) || code_.isForeign()) continue;
    const Node name = code_.parse(datum.attribute("id").value(), document_.place(datum, "id"));
    append(first, finish(assign(name, model_.valueCodeOf(datum), document_.place(datum)), place));
  }
  if (first.empty()) return first;
  const std::string& bound =
      flag(fmt::format("bound.{}", document_.children(element, "data")[0].attribute("id").value()), place);
  first.push_back(assignment(bound, truthValue(true), place));
  Block block;
  appendIf(block, js::variable(bound, place), {}, std::move(first), place);
  return block;
}

Block Content::statement(Element element) {
  const std::string_view name = document_.nameOf(element);
  if (name == "if") return branches(element);
  if (name == "foreach") return loop(element);
  if (name == "assign") return assignElement(element);
  if (name == "script") return script(element);
  if (name.empty()) return unknownAction(element);
  Block block = effects(element);
  if (name == "send") append(block, refusals(element));
  if (name != "log")
    proceed(
        block, [&] { return name == "cancel" ? timers_.cancel(element) : send(element); }, document_.place(element));
  return block;
}

Block Content::effects(Node code) {
  const Changes changes = code_.isForeign() ? Changes() : code_.changesBy(code);
  // To read data gives them variables, which only a possible error is worth.
  const auto nullable = data_.nullableKeys();
  bool readsNullable = false;
  code.walk([&](Node node) {
    const Node owner = node.field("object");
    return !(readsNullable |= nullable.contains((owner.field("property") ? owner.field("property") : owner).text()));
  });
  if (!awaitsErrors_ && !changes.any() && !changes.throws && !readsNullable) return {};
  Block block = model_.havoc(changes, code);
  append(block, failures(model_.evaluate(code), code));
  return block;
}

Block Content::effects(Element element) {
  Block block;
  std::vector<Element> parts = document_.children(element);
  parts.insert(parts.begin(), element);
  for (const Element part : parts) {
    for (const pugi::xml_attribute attribute : part.attributes()) {
      const std::string_view name = attribute.name();
      const bool isRead = name.ends_with("expr") || name == "location";
      if (isRead && !document_.words(part, attribute.name()).empty())
        append(block, effects(model_.codeOf(part, attribute.name())));
    }
  }
  if (const Node id = code_.expression(element, "idlocation")) append(block, model_.havoc(model_.changesAt(id), id));
  return block;
}

Block Content::assign(Node location, Node value, Place place) {
  const Path path = code_.isForeign() ? Path() : pathOf(location);
  DataModel::Result result = model_.evaluate(value, 1);
  result.isKnown = result.isKnown && !path.empty();
  Block block = model_.havoc(code_.changesBy(value), value);
  append(block, failures(result, value));
  const auto write = [&] {
    return path.empty() ? model_.havoc(model_.changesAt(location), value) : model_.assign(path, result.value, place);
  };
  proceed(block, write, place);
  return block;
}

Block Content::assignElement(Element element) {
  const Place place = document_.place(element);
  const Node location = model_.codeOf(element, "location");
  const std::string name(js::baseOf(location).text());
  Block block;
  if (!code_.isForeign() && !model_.isDeclared(name) && !code_.allChanges().names.contains(name)) {
    // The recommendation makes it an error, but some processors declare it, as may the program that runs the chart.
    const bool isSure = name.starts_with('_') || (awaitsErrors_ && !code_.hasScripts());
    if (isSure) return failIf(truthValue(true), place);
    if (!code_.allChanges().all) {
      diagnostics_.warning(location.place(), fmt::format("no <data> declares '{}', so this may be an error", name));
    }
    block = failIf(js::unknown(fmt::format("'{}' is not declared", name), location.place()), place);
  }
  proceed(
      block, [&] { return assign(location, model_.valueCodeOf(element), place); }, place);
  return block;
}

Block Content::script(Element element) {
  if (!code_.script(element)) return unknownAction(element);
  const Place place = document_.place(element);
  Block block;
  for (const Node each : code_.script(element).children()) {
    if (each.is("function_declaration") || each.is("empty_statement")) continue;
    const auto run = [&] {
      if (const auto plain = model_.assignmentIn(each))
        return assign(code_.parse(absl::StrJoin(plain->path, "."), place), plain->value, place);
      Block changes = model_.havoc(code_.changesBy(each), each);
      append(changes, failures(model_.skip(each), each));
      return changes;
    };
    proceed(block, run, place);
  }
  return block;
}

/// A script that is not read, or an element that the platform adds.
Block Content::unknownAction(Element element) {
  const Node code = code_.standIn(fmt::format("<{}>", element.name()), document_.place(element));
  if (!code_.isForeign() && document_.nameOf(element).empty())
    diagnostics_.note(code.place(), fmt::format("<{}> is not SCXML's, so it may change any data", element.name()));
  Block block = model_.havoc({.all = true}, code);
  append(block, failures(model_.skip(code), code));
  return block;
}

Block Content::raiseAny(std::span<const Event* const> events, Element element) {
  const Place place = document_.place(element);
  if (events.size() == 1) return events[0] ? Block{js::raising(events[0]->name.text, place)} : Block();
  const size_t half = events.size() / 2;
  Block block;
  appendIf(block, js::unknown(element.attribute("eventexpr").value(), place), raiseAny(events.first(half), element),
           raiseAny(events.subspan(half), element), place);
  return block;
}

/// A processor refuses a `namelist` of what is not declared, and a target that it does not know.
Block Content::refusals(Element element) {
  const Place place = document_.place(element);
  const auto isMissing = [&](const syntax::Name& name) { return !code_.isForeign() && !model_.isDeclared(name.text); };
  const std::string target = constantOf(element, "target").value_or("");
  const bool isStrange = !target.empty() && !target.starts_with("#_") && constantOf(element, "type") == "";
  const Send send(element);
  const bool mayFail = isStrange || std::ranges::any_of(document_.words(element, "namelist"), isMissing) ||
                       (awaitsErrors_ && (send.to == Send::To::Outside || send.to == Send::To::Anywhere));
  return mayFail ? failIf(js::unknown("the processor refuses this <send>", place), place) : Block();
}

Block Content::send(Element element) {
  const Place place = document_.place(element);
  const Send send(element);
  Block block;
  if (send.mayRaise()) {
    if (hasLooseErrors_)
      appendIf(block, js::unknown("an error is queued first", place), {js::raising(kExecutionError, place)}, {}, place);
    std::vector<const Event*> raised = {nullptr};
    for (const Event& event : events_.all()) {
      if (send.event ? event.name.text == *send.event : !event.doneOf) raised.push_back(&event);
    }
    const bool isSure = send.to == Send::To::Internal;
    const ExprPtr isInternal = isSure ? truthValue(true) : js::unknown("the target is #_internal", place);
    appendIf(block, isInternal, raiseAny(std::span(raised).subspan(send.event && raised.size() > 1 ? 1 : 0), element),
             {}, place);
    if (isSure) return block;
  }
  if (send.to == Send::To::Self && (!send.event || events_.isTaken(*send.event))) return timers_.start(element);
  // Some programs watch the chart's own queue for the events that it does not take.
  if (send.event && !send.event->empty() && !send.isDelayed()) {
    if (!outputs_.contains(*send.event)) outputs_[*send.event] = {data_.takeUnused("sent." + *send.event), place};
    block.push_back({.kind = syntax::Statement::Kind::Output, .name = outputs_[*send.event], .place = place});
  }
  if (send.to == Send::To::Self) return block;
  if (events_.has(kCommunicationError))
    appendIf(block, js::unknown("the target cannot be reached", place), {js::raising(kCommunicationError, place)}, {},
             place);
  return block;
}

Block Content::branches(Element element) {
  struct Branch {
    Block before;
    ExprPtr condition = truthValue(true);
    Block block;
  };
  const Place place = document_.place(element);
  const auto branchOf = [&](Element head) {
    Branch branch;
    if (!head.attribute("cond")) return branch;
    const Node code = model_.codeOf(head, "cond");
    const DataModel::Result result = model_.evaluateCondition(head);
    branch.before = model_.havoc(code_.changesBy(code), code);
    append(branch.before, failuresOfCondition(result, code));
    branch.condition = result.value->expr;
    return branch;
  };
  std::vector<Branch> all = {branchOf(element)};
  for (const Element child : document_.actions(element)) {
    const std::string_view name = document_.nameOf(child);
    if (name != "elseif" && name != "else") {
      proceed(
          all.back().block, [&] { return statement(child); }, document_.place(child));
    } else if (all.size() < Document::kMaxDepth) {
      all.push_back(branchOf(child));
    } else {
      fail(document_.place(child), fmt::format("more branches than the limit of {}", all.size()));
    }
  }
  Block rest;
  for (auto branch = all.rbegin(); branch != all.rend(); ++branch) {
    appendIf(branch->before, branch->condition, std::move(branch->block), std::move(rest), place);
    rest = std::move(branch->before);
  }
  return rest;
}

Block Content::loop(Element element) {
  const Place place = document_.place(element);
  const Node code = model_.codeOf(element, "array");
  const DataModel::Result list = model_.evaluate(code);
  const Path item = pathOf(code_.expression(element, "item"));
  const Path index = pathOf(code_.expression(element, "index"));
  const js::Values& items = list.value->items;
  const auto isConstant = [](const ValuePtr& each) { return each->constant || js::textOf(*each); };
  Block all;
  if (!list.value->is(Kind::Array) || item.empty() || !std::all_of(items.begin(), items.end(), isConstant)) {
    all = failures({nullptr, list.throws, false}, code);
    proceed(
        all, [&] { return anyRepetition(element); }, place);
    return all;
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (++unrolled_ > kMaxUnrolled)
      fail(place, fmt::format("<foreach> repeats more than the limit of {} times", kMaxUnrolled));
    proceed(
        all, [&] { return model_.assign(item, items[i], place); }, place);
    if (!index.empty())
      proceed(
          all, [&] { return model_.assign(index, js::number(i, code), place); }, place);
    for (const Element child : document_.actions(element))
      proceed(
          all, [&] { return statement(child); }, place);
  }
  return all;
}

/// Covers whatever the body does in any number of rounds. Two rounds bring each timer to every count and order.
Block Content::anyRepetition(Element element) {
  const Place place = document_.place(element);
  const Node code = model_.codeOf(element, "array");
  Block block = model_.havoc(model_.changesWithin(element), code);
  for (int round = 0; round < 2; ++round) {
    for (const Element inner : document_.elements()) {
      const std::string_view name = document_.nameOf(inner);
      if ((name != "send" && name != "raise" && name != "cancel") || !liesWithin(inner, element)) continue;
      if (name != "cancel" && Send(inner).to == Send::To::Internal) {
        diagnostics_.error(document_.place(inner), "cannot tell how many events this raises",
                           "a <foreach> that raises events needs an array of constants that is never changed");
      }
      const ExprPtr runs = js::unknown(fmt::format("a round over {} comes here", code.text()), document_.place(inner));
      appendIf(block, runs, name == "cancel" ? timers_.cancel(inner) : send(inner), {}, place);
    }
  }
  return block;
}

}  // namespace fsmcheck::scxml
