#include "import/scxml/content.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/js/operators.hpp"
#include "import/js/snapshot.hpp"

namespace fsmcheck::scxml {
namespace {

using js::append;
using js::Kind;
using js::Node;
using js::opaque;

constexpr size_t kMaxUnrolled = 10'000;

void refuseChanges(Node expression, Place place) {
  expression.walk([&](Node inner) {
    if (js::changedBy(inner)) fail(place, "an expression that changes data is not supported", "use <assign>");
    return true;
  });
}

}  // namespace

Content::Content(const Document& document, Sources& sources, js::Data& data, std::set<std::string> states,
                 bool handlesErrors)
    : document_(document),
      program_(sources),
      evaluator_(program_, {[this](Node identifier) { return global(identifier); },
                            [](const std::string&, Node) { return nullptr; }}),
      data_(data),
      states_(std::move(states)),
      handlesErrors_(handlesErrors) {
  for (const Element element : document.elements()) {
    const std::string_view name = document.nameOf(element);
    if (name == "data") {
      if (!declared_.insert(element.attribute("id").value()).second)
        fail(document.place(element, "id"), "this id is already declared");
      if (element.attribute("src"))
        fail(document.place(element, "src"), "<data> with 'src' is not supported", "give the value in 'expr'");
      if (element.parent().parent() != document.root() &&
          document.root().attribute("binding").value() == std::string_view("late")) {
        fail(document.place(element), "<data> within a state is not supported with binding=\"late\"");
      }
    }
    if (name == "log" && element.attribute("expr")) {
      const Place place = document.place(element, "expr");
      refuseChanges(program_.addExpression(element.attribute("expr").value(), place), place);
    }
    if (name == "assign") assigned_.insert(location(element, "location")[0]);
    for (const char* attribute : {"item", "index"}) {
      if (name == "foreach" && element.attribute(attribute)) assigned_.insert(location(element, attribute)[0]);
    }
  }
  for (const Element element : document.elements()) {
    for (const char* attribute : {"item", "index"}) {
      if (document.nameOf(element) == "foreach" && element.attribute(attribute))
        declared_.insert(location(element, attribute)[0]);
    }
  }
}

ValuePtr Content::global(Node identifier) {
  const std::string name(identifier.text());
  if (declared_.contains(name)) {
    ValuePtr first = first_.contains(name) ? first_.at(name) : js::undefined(identifier);
    if (starting_ && first->is(Kind::Object)) data_.noteSharing();
    if (starting_ || (first->is(Kind::Array) && !assigned_.contains(name))) return first;
    return data_.root().member(name, snapshot_, identifier);
  }
  if (name == "_event") {
    const std::string_view field = identifier.parent().field("property").text();
    if (field != "data" && (field != "name" || !event_)) {
      fail(identifier.place(), "this use of _event is not supported",
           "read _event.data, or _event.name in a transition that has an event");
    }
    hasReadEvent_ = true;
    return event_;
  }
  if (name == "_name" || name == "_sessionid" || name == "_ioprocessors") {
    fail(identifier.place(), fmt::format("the system variable {} is not supported", name));
  }
  if (name != "In") return nullptr;
  return js::native([this](const js::Values& arguments, Node call) {
    const ValuePtr state = js::argument(arguments, 0);
    if (!state->is(Kind::String)) return opaque(call);
    const bool isKnown = !starting_ && states_.contains(state->text);
    return js::boolean(isKnown ? js::inState(state->text, call.place()) : js::truthValue(false), call);
  });
}

Node Content::parse(Element element, const char* attribute, const std::string& text) {
  Node& node = parsed_[{element.internal_object(), attribute}];
  if (node) return node;
  const Place place = document_.place(element, attribute);
  node = program_.addExpression(text, place);
  if (!node) fail(place, fmt::format("expected an ECMAScript expression in <{}>", element.name()));
  refuseChanges(node, place);
  node.walk([&](Node inner) {
    // The grammar takes a keyword for a name where no statement can start.
    static const std::set<std::string_view> kKeywords = {"return", "break", "continue", "if",    "else", "for",
                                                         "while",  "var",   "const",    "throw", "case", "do"};
    if (inner.is("identifier") && kKeywords.contains(inner.text()))
      fail(place, fmt::format("'{}' cannot stand in an expression", inner.text()));
    if (js::isFunction(inner)) fail(place, "a function in an expression is not supported");
    return true;
  });
  return node;
}

ValuePtr Content::evaluate(Element element, const char* attribute) {
  return evaluator_.evaluate(parse(element, attribute, element.attribute(attribute).value()));
}

/// Of `<data>` or `<assign>`: its `expr`, else the JSON or the words within it.
ValuePtr Content::valueOf(Element element) {
  if (element.attribute("expr")) return evaluate(element, "expr");
  for (const Element child : element.children()) {
    if (child.type() == pugi::node_element) fail(document_.place(child), "XML as a value is not supported");
  }
  const std::string text = element.text().get();
  const size_t start = text.find_first_not_of(" \t\r\n");
  ValuePtr value = evaluator_.evaluate(parse(element, "", start == std::string::npos ? "undefined" : text));
  if (value->is(Kind::Opaque))
    fail(document_.place(element), "text as a value is not supported", "give a string in 'expr'");
  return value;
}

std::vector<std::string> Content::location(Element element, const char* attribute) {
  std::vector<std::string> path;
  Node node = parse(element, attribute, element.attribute(attribute).value());
  for (; node.is("member_expression"); node = node.field("object"))
    path.emplace(path.begin(), node.field("property").text());
  if (!node.is("identifier")) fail(node.place(), fmt::format("'{}' must be a name, or a path such as a.b", attribute));
  path.emplace(path.begin(), node.text());
  return path;
}

/// Code that is not translated may throw, and then a chart that waits for the error would take another way.
Block Content::checked(Block block) const {
  js::forEachNode(block, [&](const syntax::Expr& expr) {
    if (!handlesErrors_ || expr.kind != syntax::ExprKind::Unknown) return;
    fail(expr.place, fmt::format("cannot tell whether {} raises error.execution, which this chart handles", expr.text));
  });
  return block;
}

void Content::check(const js::Value& value) const {
  if (value.is(Kind::Opaque)) checked({{.value = js::unknown(value.node)}});
}

void Content::start() {
  starting_ = true;
  unrolled_ = 0;
  forgetEvent();
  first_.clear();
  js::Value all;
  for (const Element element : document_.elements()) {
    if (document_.nameOf(element) != "data") continue;
    const std::string id = element.attribute("id").value();
    data_.root().child(id, document_.place(element, "id"));
    all.fields.push_back({id, first_[id] = valueOf(element)});
  }
  data_.start(checked(data_.root().write(js::finishObject(std::move(all)), {document_.place(document_.root())})));
  starting_ = false;
}

void Content::setEvent(const std::string& name, bool isPattern, bool hasPayload) {
  js::Value event{.kind = Kind::Object, .rest = opaque({})};
  if (!isPattern) event.fields.push_back({"name", js::string(name, {})});
  // To read a payload that is not there is an error.
  if (hasPayload && !handlesErrors_) event.fields.push_back({"data", data_.payload(name).reference(0, {})});
  event_ = js::share(std::move(event));
  hasReadEvent_ = false;
}

ExprPtr Content::condition(Element element) {
  if (!element.attribute("cond")) return js::truthValue(true);
  ExprPtr truth = js::truthOf(evaluate(element, "cond"));
  checked({{.value = truth}});
  return truth;
}

bool Content::isBadAssignment(Element element) {
  return handlesErrors_ && document_.nameOf(element) == "assign" &&
         !declared_.contains(location(element, "location")[0]);
}

Block Content::block(Element parent) {
  Block all;
  for (const Element child : parent.children()) {
    // An error ends the block. Within <if> or <foreach> it would end the outer block too, so there it is refused.
    if (document_.nameOf(parent) != "foreach" && isBadAssignment(child)) {
      all.push_back(js::raising(kExecutionError, document_.place(child)));
      break;
    }
    append(all, statement(child));
  }
  return all;
}

Block Content::statement(Element element) {
  const std::string_view name = document_.nameOf(element);
  const Place place = element.type() == pugi::node_element ? document_.place(element) : Place{};
  // Editors leave their notes in elements of their own; any other may be a platform's action.
  if (element.type() != pugi::node_element || std::string_view(element.name()).ends_with(":editorinfo")) return {};
  if (name == "log") {
    if (handlesErrors_ && *element.attribute("expr").value() != '\0') check(*js::force(evaluate(element, "expr")));
    return {};
  }
  if (name == "if") return branches(element);
  if (name == "foreach") return loop(element);
  if (name == "raise" || name == "send") return {js::raising(document_.words(element, "event").at(0).text, place)};
  if (name != "assign") document_.refuse(element);
  const std::vector<std::string> path = location(element, "location");
  if (!declared_.contains(path[0]))
    fail(document_.place(element, "location"), fmt::format("no <data> declares '{}'", path[0]));
  snapshot_ = 1;
  const ValuePtr value = valueOf(element);
  snapshot_ = 0;
  check(*value);
  return assign(path, value, place);
}

Block Content::assign(const std::vector<std::string>& path, const ValuePtr& value, Place place) {
  js::Cell* cell = &data_.root();
  for (const std::string& key : path) cell = &cell->child(key, place);
  Block block = js::resolveSnapshot(cell->write(value, {place, 1}), 1, js::Order::Free, data_);
  if (path.size() == 1 || !data_.mayShare()) return checked(std::move(block));
  // Any other object may be the same one.
  for (js::Cell& object : data_.root().children()) {
    js::forEachCell(object, [&](js::Cell& field) {
      if (&field != cell && &field != &object && field.key() == path.back())
        append(block, data_.havoc(field, value->node));
    });
  }
  return checked(std::move(block));
}

Block Content::branches(Element element) {
  struct Branch {
    ExprPtr condition;
    Block block;
  };
  std::vector<Branch> all = {{condition(element)}};
  for (const Element child : element.children()) {
    const std::string_view name = document_.nameOf(child);
    if (name == "elseif" || name == "else") {
      if (all.size() == Document::kMaxDepth)
        fail(document_.place(child), fmt::format("more branches than the limit of {}", all.size()));
      all.push_back({condition(child)});
    } else {
      append(all.back().block, statement(child));
    }
  }
  Block rest;
  for (auto branch = all.rbegin(); branch != all.rend(); ++branch) {
    Block chosen;
    js::appendIf(chosen, branch->condition, std::move(branch->block), std::move(rest), document_.place(element));
    rest = std::move(chosen);
  }
  return rest;
}

Block Content::loop(Element element) {
  const Place place = document_.place(element);
  const ValuePtr list = evaluate(element, "array");
  const auto isConstant = [](const ValuePtr& item) { return item->constant || js::textOf(*item); };
  if (!list->is(Kind::Array) || !std::all_of(list->items.begin(), list->items.end(), isConstant)) {
    fail(document_.place(element, "array"),
         "<foreach> is supported only over an array of constants that is never assigned");
  }
  Block all;
  for (size_t i = 0; i < list->items.size(); ++i) {
    if (++unrolled_ > kMaxUnrolled)
      fail(place, fmt::format("<foreach> repeats more than the limit of {} times", kMaxUnrolled));
    append(all, assign(location(element, "item"), list->items[i], place));
    if (element.attribute("index")) append(all, assign(location(element, "index"), js::number(i, list->node), place));
    append(all, block(element));
  }
  return all;
}

}  // namespace fsmcheck::scxml
