#include "model/data/text.hpp"

#include <algorithm>
#include <map>

#include "model/data/layout.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

using Shown = fsmcheck::Value;

std::string itemsText(const Shown& value) {
  std::string text;
  for (const Shown& item : value.items) {
    if (&item != value.items.data()) text += ", ";
    text += item.kind == Shown::Kind::Name ? syntax::printName(item.text) : textOf(item);
  }
  return text;
}

Shown shownRecord(const Type& type, absl::FunctionRef<Shown(size_t field)> valueOf) {
  Shown record{Shown::Kind::Record};
  for (size_t i = 0; i < type.fields.size(); ++i) {
    record.items.push_back(valueOf(i));
    record.keys.push_back(type.fields[i].name);
  }
  record.text = syntax::printName(type.name) + (type.fields.empty() ? "" : "(" + itemsText(record) + ")");
  return record;
}

Shown shownRecord(const Type& type, std::span<const Number> scalars) {
  return shownRecord(
      type, [&](size_t i) { return shownValue(*type.fields[i].type, scalars.subspan(offsetOfField(type, i))); });
}

Shown shownList(const Type& type, int64_t size, absl::FunctionRef<Shown(int64_t position)> valueAt) {
  Shown list{type.index ? Shown::Kind::List : Shown::Kind::Sequence};
  const bool hasKeys = type.index && (type.index->labels || type.index->range.low != 0);
  for (int64_t i = 0; i < size; ++i) {
    list.items.push_back(valueAt(i));
    if (hasKeys) list.keys.push_back(spell(*type.index->range.low + i, *type.index));
  }
  return list;
}

/// In the order of their scalars, as a stored set's members are.
Shown shownSet(const Datum& set, Valuation valuation) {
  std::map<std::vector<Number>, Shown> members;
  for (size_t i = 0; i < set.items.size(); ++i) {
    if (!valuation(isPresent(set, i)).isTrue()) continue;
    Datum member = set.items[i];
    std::vector<Number> key;
    forEachTerm(member, [&](Term term) { key.push_back(valuation(term)); });
    Shown shown = shownValue(member, valuation);
    const auto isSame = [&](const auto& entry) { return entry.second == shown; };
    if (member.type->isScalar() || std::ranges::none_of(members, isSame)) members.emplace(key, std::move(shown));
  }
  Shown whole{Shown::Kind::Set};
  for (auto& [key, member] : members) whole.items.push_back(std::move(member));
  whole.text = "{" + itemsText(whole) + "}";
  return whole;
}

Shown shownMembers(const Type& type, std::span<const Number> scalars) {
  const bool isSet = type.is(Type::Kind::Set);
  Shown whole{isSet ? Shown::Kind::Set : Shown::Kind::Sequence};
  for (size_t i = 0; i < type.universe->scalars.size(); ++i) {
    if (const int64_t times = scalars[offsetOfMember(type, i)].small(); times > 0)
      whole.items.insert(whole.items.end(), times, shownValue(*type.element, type.universe->scalars[i]));
  }
  if (isSet) whole.text = "{" + itemsText(whole) + "}";
  return whole;
}

bool isEnclosed(std::string_view text, char open, char close) {
  return text.size() >= 2 && text.front() == open && text.back() == close;
}

std::string_view inside(std::string_view text) { return text.substr(1, text.size() - 2); }

std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool isEscape = text[i] == '\\' && i + 1 < text.size();
    const char byte = text[isEscape ? ++i : i];
    plain += !isEscape ? byte : byte == 'n' ? '\n' : byte == 'r' ? '\r' : byte == 't' ? '\t' : byte;
  }
  return plain;
}

std::optional<Number> readScalar(std::string_view text, const Type& type) {
  if (type.labels) {
    auto member = std::find(type.labels->begin(), type.labels->end(), text);
    if (member == type.labels->end()) return std::nullopt;
    return Number(member - type.labels->begin());
  }
  if (type.is(Type::Kind::Bool)) {
    // A spreadsheet saves them in capitals, and Python with one.
    if (text == "true" || text == "TRUE" || text == "True") return Number(1);
    return text == "false" || text == "FALSE" || text == "False" ? std::optional(Number(0)) : std::nullopt;
  }
  std::optional<Number> number = Number::parse(text);
  return number && type.range.contains(*number) && (type.is(Type::Kind::Real) || number->isInteger()) ? number
                                                                                                      : std::nullopt;
}

class ValueReader {
 public:
  explicit ValueReader(Terms& terms) : terms_(terms) {}

  Datum read(std::string_view text, const TypePtr& type) {
    const bool isName = type->labels && readScalar(text, *type);
    if (!isName && isEnclosed(text, '"', '"')) return read(unescaped(inside(text)), type);
    switch (type->kind) {
      case Type::Kind::Optional:
        if (text == "none" ||
            ((text == "null" || text == "None") && !(type->element->labels && readScalar(text, *type->element))))
          return placeholder(type, terms_);
        return widened(read(text, type->element), type, terms_);
      case Type::Kind::Record: return record(text, type);
      case Type::Kind::Message: return message(text, type);
      default: break;
    }
    if (!type->isScalar()) return collection(text, type);
    const std::optional<Number> number = readScalar(text, *type);
    return number ? Datum{type, terms_.constant(type->sort(), *number)} : refused(type);
  }

  bool fits = true;

 private:
  Datum refused(const TypePtr& type) {
    fits = false;
    return {type};
  }

  Datum collection(std::string_view text, const TypePtr& type) {
    const bool isSet = type->is(Type::Kind::Set);
    if (!isEnclosed(text, '[', ']') && !(isSet && isEnclosed(text, '{', '}'))) return refused(type);
    Datum whole{type};
    forEachPart(inside(text), [&](std::string_view part) { whole.items.push_back(read(part, type->element)); });
    if (isSet) {
      whole.weights.assign(whole.items.size(), terms_.boolean(true));
      return whole;
    }
    whole.term = terms_.integer(std::ssize(whole.items));
    const bool isRightSize =
        type->is(Type::Kind::Array) ? whole.items.size() == type->length : whole.items.size() <= type->length;
    return isRightSize ? whole : refused(type);
  }

  static std::string nameBefore(std::string_view text) {
    const std::string_view name = trimmed(text.substr(0, startOfArguments(text)));
    return isEnclosed(name, '"', '"') ? unescaped(inside(name)) : std::string(name);
  }

  Datum record(std::string_view text, const TypePtr& type) {
    if (const std::string name = nameBefore(text); !name.empty() && name != type->name) return refused(type);
    const size_t open = startOfArguments(text);
    Datum whole{type, {}, std::vector<Datum>(type->fields.size())};
    std::vector<bool> isGiven(type->fields.size());
    size_t position = 0;
    forEachPart(open == std::string_view::npos ? "" : inside(text.substr(open)), [&](std::string_view part) {
      const ArgumentText given = splitName(part);
      const auto isNamed = [&](const Field& field) { return field.name == given.name; };
      const size_t index = given.name.empty()
                               ? position
                               : std::find_if(type->fields.begin(), type->fields.end(), isNamed) - type->fields.begin();
      ++position;
      fits = fits && index < isGiven.size() && !isGiven[index];
      if (!fits) return;
      isGiven[index] = true;
      whole.items[index] = read(given.value, type->fields[index].type);
    });
    return position == type->fields.size() ? whole : refused(type);
  }

  Datum message(std::string_view text, const TypePtr& type) {
    Datum whole = placeholder(type, terms_);
    const std::string name = nameBefore(text);
    for (size_t i = 0; i < type->fields.size(); ++i) {
      if (type->fields[i].name != name) continue;
      whole.term = terms_.integer(static_cast<int64_t>(i));
      whole.items[i] = record(text, type->fields[i].type);
      return whole;
    }
    return refused(type);
  }

  Terms& terms_;
};

/// Calls `visit` with each byte that is outside quotes, and the number of brackets around it.
void forEachBare(std::string_view text, const auto& visit) {
  size_t depth = 0;
  bool inQuotes = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (inQuotes && byte == '\\') ++at;
    if (byte == '"') inQuotes = !inQuotes;
    if (inQuotes || byte == '"') continue;
    if (depth > 0 && (byte == ')' || byte == ']' || byte == '}')) --depth;
    visit(at, depth);
    if (byte == '(' || byte == '[' || byte == '{') ++depth;
  }
}

}  // namespace

std::string textOf(const fsmcheck::Value& value) {
  const bool isList = value.kind == Shown::Kind::List || value.kind == Shown::Kind::Sequence;
  return isList ? "[" + itemsText(value) + "]" : value.text;
}

Shown shownValue(const Type& type, std::span<const Number> scalars) {
  if (type.isScalar()) {
    return {type.labels                 ? Shown::Kind::Name
            : type.is(Type::Kind::Bool) ? Shown::Kind::Bool
            : type.is(Type::Kind::Real) ? Shown::Kind::Real
                                        : Shown::Kind::Int,
            spell(scalars[0], type)};
  }
  if (type.is(Type::Kind::Optional)) {
    const bool isNone = type.isPacked() ? !type.element->range.contains(scalars[0]) : !scalars[0].isTrue();
    return isNone ? Shown{Shown::Kind::None, "none"}
                  : shownValue(*type.element, scalars.subspan(type.isPacked() ? 0 : kOffsetOfOptionalValue));
  }
  if (type.is(Type::Kind::Record)) return shownRecord(type, scalars);
  if (type.is(Type::Kind::Message)) {
    const size_t which = type.fields.size() > 1 ? scalars[0].small() : 0;
    Shown message = shownRecord(*type.fields[which].type, scalars.subspan(offsetOfField(type, which)));
    message.kind = Shown::Kind::Message;
    return message;
  }
  if (type.universe) return shownMembers(type, scalars);
  return shownList(type, type.index ? type.length : scalars[0].small(),
                   [&](int64_t i) { return shownValue(*type.element, scalars.subspan(offsetOfElement(type, i))); });
}

Shown shownValue(const Datum& datum, Valuation valuation) {
  const Type& type = *datum.type;
  const auto item = [&](size_t i) { return shownValue(datum.items[i], valuation); };
  if (type.is(Type::Kind::Record)) return shownRecord(type, item);
  if (type.is(Type::Kind::Set)) return shownSet(datum, valuation);
  const Number number = valuation(datum.term);
  if (type.isScalar()) return shownValue(type, {&number, 1});
  if (type.is(Type::Kind::Optional)) return number.isTrue() ? item(0) : Shown{Shown::Kind::None, "none"};
  return shownList(type, std::min(number.small(), std::ssize(datum.items)), item);
}

bool readValue(std::string_view text, const Type& type, Terms& terms, std::span<Number> scalars) {
  // A log has millions of plain values.
  if (std::optional<Number> number = type.isScalar() ? readScalar(text, type) : std::nullopt) {
    scalars[0] = std::move(*number);
    return true;
  }
  ValueReader reader(terms);
  const Datum datum = reader.read(text, TypePtr(TypePtr(), &type));
  if (!reader.fits) return false;
  const Flat flat = flatten(datum, type, terms);
  for (size_t i = 0; i < flat.scalars.size(); ++i) scalars[i] = flat.scalars[i].value();
  return true;
}

ArgumentText splitName(std::string_view text) {
  const size_t end = text.find_first_of("=:\"([{");
  if (end == std::string_view::npos || (text[end] != '=' && text[end] != ':')) return {{}, text};
  return {trimmed(text.substr(0, end)), trimmed(text.substr(end + 1))};
}

void forEachPart(std::string_view list, absl::FunctionRef<void(std::string_view)> visit) {
  size_t start = 0;
  const auto endPart = [&](size_t at) {
    if (const std::string_view part = trimmed(list.substr(start, at - start)); !part.empty()) visit(part);
    start = at + 1;
  };
  forEachBare(list, [&](size_t at, size_t depth) {
    if (list[at] == ',' && depth == 0) endPart(at);
  });
  endPart(list.size());
}

size_t startOfArguments(std::string_view text) {
  size_t open = std::string_view::npos;
  if (!text.ends_with(')')) return open;
  forEachBare(text, [&](size_t at, size_t depth) {
    if (text[at] == '(' && depth == 0) open = at;
  });
  return open;
}

std::string_view trimmed(std::string_view text) {
  const auto isBlank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; };
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace fsmcheck::model
