#include "tools/gen/events/data_types.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/data/layout.hpp"
#include "model/data/text.hpp"
#include "tools/gen/events/layout.hpp"

namespace fsmcheck::gen {
namespace {

using model::Type;
using model::TypePtr;

bool isOneNumber(const Type& type) { return type.isScalar() || type.isPacked(); }

std::vector<std::string> fieldNamesOf(const Type& type) {
  Scope scope;
  if (type.is(Type::Kind::Message)) scope.claim("kind");
  std::vector<std::string> names;
  for (const model::Field& field : type.fields) names.push_back(memberName(scope, field.name));
  return names;
}

std::string stemOf(const Type& type) {
  if (!type.name.empty()) return type.name;
  switch (type.kind) {
    case Type::Kind::Array: return "array_of_" + stemOf(*type.element);
    case Type::Kind::Optional: return "optional_" + stemOf(*type.element);
    case Type::Kind::Set: return "set_of_" + stemOf(*type.element);
    case Type::Kind::List: return "list_of_" + stemOf(*type.element);
    case Type::Kind::Bag: return "bag_of_" + stemOf(*type.element);
    case Type::Kind::Message: return type.fields.front().name + "_message";
    default: return type.is(Type::Kind::Int) ? "int" : type.is(Type::Kind::Bool) ? "bool" : "real";
  }
}

std::string addText(const std::string& text) { return fmt::format("add_text(t, {});\n", literal(text)); }

/// What a set or a bag may hold, as a spec writes it.
std::vector<std::string> universeTexts(const Type& type) {
  std::vector<std::string> texts;
  for (const std::vector<Number>& scalars : type.universe->scalars)
    texts.push_back(model::textOf(model::shownValue(*type.element, scalars)));
  return texts;
}

std::string tableOf(const std::vector<std::string>& texts) {
  std::string table = "static const char *const names[] = {";
  for (const std::string& text : texts) table += "\n    " + literal(text) + ',';
  return table + "\n};\n";
}

}  // namespace

size_t DataTypes::find(const TypePtr& type) {
  const auto isSame = [&](const Known& each) { return model::isSame(*each.type, *type); };
  const size_t index = std::find_if(known_.begin(), known_.end(), isSame) - known_.begin();
  if (index == known_.size()) known_.push_back({type});
  return index;
}

std::string DataTypes::declare(const TypePtr& type, const std::string& name) {
  if (type->is(Type::Kind::Array)) return declare(type->element, fmt::format("{}[{}]", name, type->length));
  if (!isOneNumber(*type)) return nameOf(type) + ' ' + name;
  const model::Scalar scalar = model::scalarsOf(model::listOf(type, 1), {}).back();  // It has room for a blank.
  return layout_.storageOf(scalar.sort(), scalar.range) + ' ' + name;
}

std::string DataTypes::nameOf(const TypePtr& type) {
  const size_t index = find(type);
  if (!known_[index].name.empty()) return known_[index].name;
  // The header's own types end in `_t`.
  std::string name = known_[index].name = layout_.claim(stemOf(*type) + "_type");
  const std::string definition = type->is(Type::Kind::Array)
                                     ? declare(type, name)
                                     : fmt::format("struct {{\n{}}} {}", indented(structBody(type)), name);
  declarations += fmt::format("// {}\ntypedef {};\n\n", remark(model::spell(*type)), definition);
  return name;
}

std::string DataTypes::structBody(const TypePtr& type) {
  const auto countUpTo = [&](int64_t most) { return layout_.storageOf(Sort::Int, {0, most}); };
  if (type->is(Type::Kind::Optional)) return fmt::format("bool present;\n{};\n", declare(type->element, "value"));
  std::string body = type->length > 0 ? countUpTo(type->length) + " size;\n" : "";
  if (type->is(Type::Kind::List)) return body + declare(type->element, fmt::format("items[{}]", type->length)) + ";\n";
  if (type->universe) {
    constexpr size_t kMostNamed = 8;
    std::vector<std::string> texts = universeTexts(*type);
    const size_t count = texts.size();
    if (count > kMostNamed) texts.erase(texts.begin() + kMostNamed - 1, texts.end() - 1)[-1] = "...";
    return body + fmt::format("{}[{}];  // {}\n",
                              type->is(Type::Kind::Set) ? "bool has" : countUpTo(type->length) + " count", count,
                              remark(fmt::format("For {}.", fmt::join(texts, ", "))));
  }
  if (type->is(Type::Kind::Message)) {
    std::vector<std::string> kinds;
    for (const model::Field& each : type->fields) kinds.push_back(fmt::format("{} is {}", kinds.size(), each.name));
    body = fmt::format("{} kind;  // {}\n", countUpTo(std::ssize(kinds)),
                       remark(fmt::format("{}.", fmt::join(kinds, ", "))));
  }
  const std::vector<std::string> names = fieldNamesOf(*type);
  for (size_t i = 0; i < names.size(); ++i) {
    if (type->fields[i].type->width > 0) body += declare(type->fields[i].type, names[i]) + ";\n";
  }
  return body;
}

std::string DataTypes::noneOf(const Type& packed) {
  const Number value = *packed.element->range.low - 1;
  for (const auto& [known, name] : nones_) {
    if (known == value) return name;
  }
  const std::string below = *packed.element->range.low < 0 ? "MINUS_" + (0 - *packed.element->range.low).toString()
                                                           : packed.element->range.low->toString();
  const std::string name = layout_.claimConstant(value == -1 ? "NONE" : "NONE_BELOW_" + below);
  declarations += fmt::format("// `none`, where the other values start at {}.\n#define {} ({})\n\n",
                              packed.element->range.low->toString(), name, value.toString());
  return nones_.emplace_back(value, name).second;
}

std::vector<DataTypes::Member> DataTypes::membersOf(const Type& type, const std::string& path,
                                                    const std::string& isUsed) const {
  if (isOneNumber(type)) return {{path, isUsed}};
  std::vector<Member> members;
  const auto add = [&](const Type& part, const std::string& suffix, const std::string& condition = {}) {
    const std::string both = isUsed.empty() || condition.empty() ? isUsed + condition : isUsed + " && " + condition;
    for (Member& each : membersOf(part, path + suffix, both)) members.push_back(std::move(each));
  };
  const Type& number = *model::typeOf(Sort::Int);
  const bool hasKinds = type.is(Type::Kind::Message) && type.fields.size() > 1;
  if (type.is(Type::Kind::Optional)) {
    add(number, ".present");
    add(*type.element, ".value", path + ".present");
  }
  if (type.is(Type::Kind::List) || type.is(Type::Kind::Bag)) add(number, ".size");
  if (hasKinds) add(number, ".kind");
  for (uint32_t i = 0; type.isSequence() && i < type.length; ++i)
    add(*type.element, fmt::format("{}[{}]", type.index ? "" : ".items", i),
        type.index ? "" : fmt::format("{}.size > {}", path, i));
  for (size_t i = 0; type.universe && i < type.universe->values.size(); ++i)
    add(number, fmt::format(".{}[{}]", type.is(Type::Kind::Set) ? "has" : "count", i));
  const std::vector<std::string> names = fieldNamesOf(type);
  for (size_t i = 0; i < names.size(); ++i)
    add(*type.fields[i].type, '.' + names[i], hasKinds ? fmt::format("{}.kind == {}", path, i) : "");
  return members;
}

std::string DataTypes::print(const TypePtr& type, const std::string& path) {
  if (type->is(Type::Kind::Bool)) return fmt::format("add_text(t, {} ? \"true\" : \"false\");\n", path);
  if (type->is(Type::Kind::Real)) return fmt::format("add_fraction(t, {0}.num, {0}.den);\n", path);
  if (type->isScalar() && !type->labels) return fmt::format("add_fraction(t, {}, 1);\n", path);
  // In place, since before C23 a pointer to an array does not convert to one with const elements.
  if (type->isSequence()) {
    const std::string at = fmt::format("i{}", std::count(path.begin(), path.end(), '['));
    return fmt::format("{0}for (int {1} = 0; {1} < {2}; ++{1}) {{\n  if ({1}) add_text(t, \", \");\n{3}}}\n{4}",
                       addText("["), at, type->index ? std::to_string(type->length) : path + ".size",
                       indented(print(type->element, fmt::format("{}{}[{}]", path, type->index ? "" : ".items", at))),
                       addText("]"));
  }
  const size_t index = find(type);
  if (known_[index].printer.empty()) {
    const std::string body = printerBody(*type);
    known_[index].printer = fmt::format("show_value_{}", index);
    printers += fmt::format("// {}\nstatic void {}(text_t *t, const {}) {{\n{}}}\n\n", remark(model::spell(*type)),
                            known_[index].printer, declare(type, isOneNumber(*type) ? "v" : "*v"), indented(body));
  }
  return fmt::format("{}(t, {}{});\n", known_[index].printer, isOneNumber(*type) ? "" : "&", path);
}

std::string DataTypes::printFields(const Type& record, const std::string& path) {
  const std::vector<std::string> names = fieldNamesOf(record);
  std::string code = names.empty() ? addText(record.name) : "";
  for (size_t i = 0; i < names.size(); ++i)
    code += addText(i == 0 ? record.name + '(' : ", ") + print(record.fields[i].type, path + names[i]);
  return names.empty() ? code : code + addText(")");
}

std::string DataTypes::printerBody(const Type& type) {
  if (type.labels) return tableOf(*type.labels) + "add_text(t, names[v]);\n";
  if (type.is(Type::Kind::Record)) return printFields(type, "v->");
  if (type.is(Type::Kind::Optional)) {
    return fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", type.isPacked() ? "v == " + noneOf(type) : "!v->present",
                       indented(addText("none")), indented(print(type.element, type.isPacked() ? "v" : "v->value")));
  }
  if (type.is(Type::Kind::Message)) {
    std::string code;
    const std::vector<std::string> names = fieldNamesOf(type);
    for (size_t i = 0; i < names.size(); ++i)
      code += fmt::format("if (v->kind == {}) {{\n{}}}\n", i,
                          indented(printFields(*type.fields[i].type, "v->" + names[i] + '.')));
    return code;
  }
  const bool isSet = type.is(Type::Kind::Set);
  const std::string loop = tableOf(universeTexts(type)) +
                           fmt::format(
                               "for (int i = 0, shown = 0; i < {}; ++i) {{\n  for (int n = v->{}[i]; n > 0; --n) {{\n"
                               "    if (shown++) add_text(t, \", \");\n    add_text(t, names[i]);\n  }}\n}}\n",
                               type.universe->values.size(), isSet ? "has" : "count");
  return addText(isSet ? "{" : "[") + loop + addText(isSet ? "}" : "]");
}

}  // namespace fsmcheck::gen
