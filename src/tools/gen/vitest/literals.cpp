#include "tools/gen/vitest/literals.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fsmcheck::gen {
namespace {

using Field = syntax::XstateCode::Field;
using MemberKind = syntax::XstateCode::Member::Kind;

std::string jsKey(const std::string& key) {
  const auto isWord = [](char byte) { return absl::ascii_isalnum(byte) || byte == '_' || byte == '$'; };
  if (key == "__proto__") return "['__proto__']";  // Otherwise it would set the prototype.
  return !key.empty() && !absl::ascii_isdigit(key[0]) && std::all_of(key.begin(), key.end(), isWord) ? key
                                                                                                     : jsString(key);
}

/// A false value that none of the field's other members names.
std::string falsyFor(const Field& field) {
  for (const char* code : {"undefined", "null", "", "false", "NaN"}) {
    const auto names = [&](const auto& member) { return member.kind <= MemberKind::Constant && member.text == code; };
    if (std::none_of(field.members.begin(), field.members.end(), names)) return *code == '\0' ? "''" : code;
  }
  return "0n";
}

/// Empty if there is nothing to say.
std::string jsValue(const Field& field, ValueOf valueOf, Purpose purpose) {
  const auto object = [&](bool mustExist) {
    const std::vector<std::string> members = jsMembers(field, valueOf, purpose);
    if (members.empty()) return std::string(mustExist && purpose == Purpose::Give ? "standIn()" : "");
    return purpose == Purpose::Give ? fmt::format("standIn({})", jsObject(members)) : jsObject(members);
  };
  if (!field.enumVariable.empty()) {
    const std::optional<SortedValue> chosen = valueOf(field.enumVariable);
    if (!chosen && purpose == Purpose::Expect) return "";
    if (!chosen && (field.variable.empty() || !valueOf(field.variable))) return object(false);
    switch (const auto& member = field.members[chosen ? chosen->number.small() : 0]; member.kind) {
      case MemberKind::Text: return jsString(member.text);
      case MemberKind::Constant: return member.text;
      case MemberKind::Other: return object(true);
      case MemberKind::Falsy: return purpose == Purpose::Give ? falsyFor(field) : "";
      case MemberKind::Variable: break;
    }
  }
  const std::optional<SortedValue> value = field.variable.empty() ? std::nullopt : valueOf(field.variable);
  if (!value) return object(false);
  if (value->sort != Sort::Bool) return value->number.toString();
  if (field.isOnlyTested && purpose == Purpose::Expect) return "";
  if (!value->number.isTrue()) return "false";
  return field.isOnlyTested && !field.fields.empty() ? object(true) : "true";
}

}  // namespace

std::string jsString(std::string_view text) {
  std::string code = "'";
  for (const char byte : text) {
    if (byte == '\'' || byte == '\\') code += '\\';
    code += absl::ascii_iscntrl(byte) ? fmt::format("\\x{:02x}", static_cast<int>(byte)) : std::string(1, byte);
  }
  return code + "'";
}

std::string jsObject(const std::vector<std::string>& members) {
  return members.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(members, ", "));
}

std::string jsStrings(const std::vector<std::string>& texts) {
  std::vector<std::string> items(texts.size());
  std::transform(texts.begin(), texts.end(), items.begin(), jsString);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::vector<std::string> jsMembers(const Field& object, ValueOf valueOf, Purpose purpose) {
  std::vector<std::string> members;
  for (const Field& field : object.fields) {
    if (const std::string value = jsValue(field, valueOf, purpose); !value.empty())
      members.push_back(jsKey(field.key) + ": " + value);
  }
  return members;
}

}  // namespace fsmcheck::gen
