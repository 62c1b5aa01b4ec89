#include "import/scxml/data_model.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "import/js/operators.hpp"
#include "import/js/snapshot.hpp"

namespace fsmcheck::scxml {

using js::append;
using js::Kind;
using js::opaque;

namespace {

bool isJson(Node value) {
  const std::string_view text = value.text();
  if (value.is("string")) return text.starts_with('"');
  if (value.is("pair")) return value.field("key").is("string") && isJson(value.field("key")) && isJson(value.child(1));
  if (value.is("object") || value.is("array")) return std::ranges::all_of(value.children(), isJson);
  const bool isNumber = value.is("number") || (text.starts_with('-') && value.field("argument").is("number"));
  return value.is("true") || value.is("false") || value.is("null") ||
         (isNumber && text.find_first_not_of("0123456789+-.eE") == std::string_view::npos);
}

}  // namespace

Path pathOf(Node location) {
  Path path;
  for (; location.is("member_expression"); location = location.field("object"))
    path.emplace(path.begin(), location.field("property").text());
  if (!location.is("identifier")) return {};
  path.emplace(path.begin(), location.text());
  return path;
}

DataModel::DataModel(const Document& document, Code& code, js::Data& data, std::set<std::string> states,
                     Diagnostics& diagnostics)
    : document_(document),
      code_(code),
      evaluator_(code.program(), {[this](Node identifier) { return global(identifier); },
                                  [](const std::string&, Node) { return nullptr; }}),
      data_(data),
      states_(std::move(states)) {
  if (code.isForeign()) return;
  changed_ = changesWithin(document.root());
  const auto declare = [&](std::string_view name, Place place) {
    names_.emplace(name, place);
    return declared_.emplace(name).second;
  };
  for (const Element datum : document.elements("data")) {
    if (!declare(datum.attribute("id").value(), document.place(datum, "id")))
      diagnostics.error(document.place(datum, "id"), "this id is already declared");
    if (isLate(datum)) changed_.names.insert(datum.attribute("id").value());
  }
  for (const Node variable : code.variables()) declare(variable.text(), variable.place());
  for (const Element loop : document.elements("foreach")) {
    for (const Node name : {code.expression(loop, "item"), code.expression(loop, "index")}) {
      if (name.is("identifier")) declare(name.text(), name.place());
    }
  }
  Changes all = code.allChanges();
  all.include(changed_);
  for (const std::string& name : all.names) {
    if (!name.starts_with('_')) names_.emplace(name, document.place(document.root()));
  }
}

bool DataModel::isLate(Element datum) const {
  return datum.parent().parent() != document_.root() &&
         document_.root().attribute("binding").value() == std::string_view("late");
}

Changes DataModel::changesAt(Node location) const {
  Changes changes = code_.changesBy(location);
  if (location.is("identifier")) changes.names.emplace(location.text());
  changes.fields |= location && !location.is("identifier");
  return changes;
}

Changes DataModel::changesWithin(Element outer) const {
  Changes changes;
  for (const Element element : document_.elements()) {
    const std::string_view name = document_.nameOf(element);
    if (!liesWithin(element, outer) || (name == "script" && element.parent() == document_.root())) continue;
    for (const Node each : code_.expressions(element)) changes.include(code_.changesBy(each));
    for (const char* attribute : {name == "param" ? "" : "location", "idlocation", "item", "index"})
      changes.include(changesAt(code_.expression(element, attribute)));
    if (name == "script")
      changes.include(code_.script(element) ? code_.changesBy(code_.script(element)) : Changes{.all = true});
    for (const Element action : document_.actions(element)) changes.all |= document_.nameOf(action).empty();
  }
  return changes;
}

/// Conditions and `<finalize>` run while transitions are chosen, where no action can stand.
js::Data::Mutations DataModel::findMutations() {
  js::Data::Mutations mutations;
  const auto add = [&](const Changes& changes, Node cause) {
    for (js::Cell& datum : data_.root().children()) {
      const bool isAssigned = changes.all || changes.names.contains(datum.key());
      js::forEachCell(datum, [&](js::Cell& cell) {
        if (isAssigned || (changes.fields && &cell != &datum)) mutations.emplace(cell.key(), cause);
      });
    }
  };
  for (const Element transition : document_.elements("transition")) {
    if (const Node condition = code_.expression(transition, "cond")) add(code_.changesBy(condition), condition);
  }
  for (const Element finalize : document_.elements("finalize")) {
    Changes changes = changesWithin(finalize);
    // An empty one stores what the child returns where the invocation took its arguments from.
    if (document_.children(finalize).empty()) {
      for (const syntax::Name& name : document_.words(finalize.parent(), "namelist"))
        changes.include(changesAt(code_.parse(name.text, name.place)));
      for (const Element param : document_.children(finalize.parent(), "param"))
        changes.include(changesAt(code_.expression(param, "location")));
    }
    add(changes, code_.standIn("<finalize>", document_.place(finalize)));
  }
  return mutations;
}

ValuePtr DataModel::global(Node identifier) {
  const std::string name(identifier.text());
  if (const Node function = code_.pureFunction(name); function && !declared_.contains(name))
    return evaluator_.evaluate(function);
  if (names_.contains(name)) {
    ValuePtr first = first_.at(name);
    if (starting_ && first->is(Kind::Object)) data_.noteSharing();
    const bool isConstant = !changed_.all && !changed_.fields && !changed_.names.contains(name);
    if (starting_ || (isConstant && (first->is(Kind::Array) || first->is(Kind::Function)))) return first;
    return data_.root().member(name, snapshot_, identifier);
  }
  if (name == "_event") {
    hasReadEvent_ = true;
    return event_;
  }
  if (name == "_sessionid") return opaque(identifier, js::kText);
  if (name != "In") return nullptr;
  return js::native([this](const js::Values& arguments, Node call) { return isIn(arguments, call); });
}

ValuePtr DataModel::isIn(const js::Values& arguments, Node call) const {
  const ValuePtr given = js::argument(arguments, 0);
  // The null data model has no quotes.
  std::string state(call.field("arguments").child(0).text());
  if (given->is(Kind::String)) {
    state = given->text;
  } else if (!states_.contains(state) || names_.contains(state)) {
    return opaque(call, js::kBoolean);
  }
  const bool isKnown = !starting_ && states_.contains(state);
  return js::boolean(isKnown ? js::inState(state, call.place()) : js::truthValue(false), call);
}

Node DataModel::codeOf(Element element, const char* attribute) {
  if (const Node parsed = code_.expression(element, attribute)) return parsed;
  const Node standIn =
      code_.standIn(element.attribute(attribute).as_string(element.name()), document_.place(element, attribute));
  standIns_.insert(standIn.id());
  return standIn;
}

Node DataModel::valueCodeOf(Element element) {
  if (!absl::StripAsciiWhitespace(element.attribute("expr").value()).empty()) return codeOf(element, "expr");
  const auto isElement = [](Element child) { return child.type() == pugi::node_element; };
  if (element.attribute("src") || element.find_child(isElement)) return codeOf(element, "src");
  const Place place = document_.place(element);
  const std::string text(absl::StripAsciiWhitespace(Document::textOf(element)));
  const Node value = code_.parse(text.empty() ? "undefined" : text, place);
  // Some processors take any other for text, and some for an expression.
  return text.empty() || isJson(value) ? value : codeOf(element, "src");
}

DataModel::Result DataModel::skip(Node code) {
  const bool mayThrow = !code_.isForeign() && code_.changesBy(code).throws;
  return {opaque(code),
          mayThrow ? js::unknown(fmt::format("{} throws", code.text()), code.place()) : js::truthValue(false), false};
}

DataModel::Result DataModel::evaluate(Node code, unsigned snapshot) {
  if (code_.isForeign() || standIns_.contains(code.id()) || code_.changesBy(code).any()) return skip(code);
  snapshot_ = snapshot;
  evaluator_.takeThrown();
  const ValuePtr value = evaluator_.evaluate(code);
  snapshot_ = 0;
  bool isKnown = true;
  js::distribute(value, [&](const ValuePtr& branch) {
    isKnown = isKnown && !branch->is(Kind::Opaque) && !(branch->expr && js::hasUnknown(branch->expr));
    return branch;
  });
  isKnown = isKnown && !(value->expr && js::hasUnknown(value->expr));
  return {value, evaluator_.takeThrown().when, isKnown};
}

/// Whatever the language, `In()` and the operators that C has mean the same.
ExprPtr DataModel::foreignCondition(Node code) {
  const Node inner = js::unwrap(code);
  const Node operation = inner.field("operator");
  if (inner.is("true") || inner.is("false")) return js::truthValue(inner.is("true"));
  if (operation.is("!")) return js::negation(foreignCondition(inner.field("argument")));
  if (operation.is("&&") || operation.is("||")) {
    const ExprPtr left = foreignCondition(inner.field("left"));
    return (operation.is("&&") ? js::both : js::either)(left, foreignCondition(inner.field("right")));
  }
  if (inner.field("function").text() != "In") return js::unknown(inner);
  const Node state = inner.field("arguments").child(0);
  return js::truthOf(isIn({state.is("string") ? js::string(js::decodeString(state), state) : opaque(state)}, inner));
}

DataModel::Result DataModel::evaluateCondition(Element element) {
  const Node code = codeOf(element, "cond");
  Result result = evaluate(code);
  const ExprPtr truth = code_.isForeign() ? foreignCondition(code) : js::truthOf(result.value);
  result.isKnown = !js::hasUnknown(truth);
  // One that throws is false.
  result.value = js::share({.kind = Kind::Bool, .node = code, .expr = js::both(js::negation(result.throws), truth)});
  return result;
}

std::optional<DataModel::Assignment> DataModel::assignmentIn(Node statement) {
  const Node inner = statement.children().size() == 1 ? statement.child(0) : Node();
  const bool isPlain = statement.is("expression_statement");
  const std::string_view operation = inner.field("operator").text();
  Node target = inner.field("left");
  std::string value(inner.field("right").text());
  if (statement.kind().ends_with("_declaration") && inner.is("variable_declarator")) {
    target = inner.field("name");
    value = inner.field("value").text();
  } else if (isPlain && inner.is("augmented_assignment_expression")) {
    value = fmt::format("{} {} ({})", target.text(), operation.substr(0, operation.size() - 1), value);
  } else if (isPlain && inner.is("update_expression")) {
    target = inner.field("argument");
    value = fmt::format(operation == "++" ? fmt::runtime("+{} + 1") : fmt::runtime("{} - 1"), target.text());
  } else if (!isPlain || !inner.is("assignment_expression")) {
    return std::nullopt;
  }
  Assignment assignment{pathOf(target), code_.parse(value, statement.place())};
  const bool isData = !assignment.path.empty() && names_.contains(assignment.path[0]);
  if (!isData || !assignment.value || code_.changesBy(assignment.value).any()) return std::nullopt;
  return assignment;
}

void DataModel::runAtStart(Element element) {
  const auto forget = [&](const Changes& changes, Node cause) {
    for (auto& [name, value] : first_) {
      const bool mayHaveFields = (js::kindsOf(*value) & (js::kArray | js::kObject | js::kAnything)) != 0;
      if (changes.all || changes.names.contains(name) || (changes.fields && mayHaveFields)) value = opaque(cause);
    }
  };
  const auto give = [&](const std::string& name, Node code) {
    const Result result = evaluate(code);
    forget(code_.changesBy(code), code);
    first_[name] = js::choose(result.throws, first_[name], result.value, code);
  };
  if (document_.nameOf(element) == "data") {
    const std::string name = element.attribute("id").value();
    give(name, valueCodeOf(element));
    if (document_.isSupplied(element)) forget({.names = {name}}, code_.standIn(name, document_.place(element, "id")));
    return;
  }
  if (!code_.script(element)) return forget({.all = true}, codeOf(element, "src"));
  for (const Node statement : code_.script(element).children()) {
    if (const auto assignment = assignmentIn(statement); assignment && assignment->path.size() == 1) {
      give(assignment->path[0], assignment->value);
    } else {
      forget(code_.changesBy(statement), statement);
    }
  }
}

void DataModel::start() {
  if (code_.isForeign()) return;
  starting_ = true;
  forgetEvent();
  for (const auto& [name, place] : names_) {
    data_.root().child(name, place);
    // What the chart does not declare, the program that runs it may.
    first_[name] =
        declared_.contains(name) ? js::undefined(code_.standIn(name, place)) : opaque(code_.standIn(name, place));
  }
  data_.addMutations(findMutations());
  for (const Element datum : document_.elements("data")) {
    if (!isLate(datum)) runAtStart(datum);
  }
  for (const Element script : document_.children(document_.root(), "script")) runAtStart(script);
  js::Value all;
  for (const auto& [name, value] : first_) all.fields.push_back({name, value});
  data_.start(data_.root().write(js::finishObject(std::move(all)), {document_.place(document_.root())}));
  data_.start(data_.mutate());
  starting_ = false;
}

void DataModel::setEvent(const std::string& name, bool isPattern, bool hasPayload) {
  js::Value event{.kind = Kind::Object, .rest = opaque({})};
  if (!isPattern) event.fields.push_back({"name", js::string(name, {})});
  if (hasPayload) event.fields.push_back({"data", data_.payload(name).reference(0, {})});
  event_ = js::share(std::move(event));
  hasReadEvent_ = false;
}

Block DataModel::assign(const Path& path, const ValuePtr& value, Place place) {
  if (!names_.contains(path[0])) return {};
  js::Cell* cell = &data_.root();
  for (const std::string& key : path) cell = &cell->child(key, place);
  Block block = js::resolveSnapshot(cell->write(value, {place, 1}), 1, js::Order::Free, data_);
  if (path.size() == 1 || !data_.mayShare()) return block;
  // Any other object may be the same one.
  for (js::Cell& object : data_.root().children()) {
    js::forEachCell(object, [&](js::Cell& field) {
      if (&field != cell && &field != &object && field.key() == path.back())
        append(block, data_.havoc(field, value->node));
    });
  }
  return block;
}

Block DataModel::havoc(const Changes& changes, Node cause) {
  Block block;
  for (js::Cell& datum : data_.root().children()) {
    if (changes.all || changes.names.contains(datum.key())) {
      append(block, data_.havoc(datum, cause));
    } else if (changes.fields) {
      for (js::Cell& field : datum.children()) append(block, data_.havoc(field, cause));
    }
  }
  return block;
}

}  // namespace fsmcheck::scxml
