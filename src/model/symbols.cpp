#include "model/symbols.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

constexpr std::array<std::string_view, 13> kNouns = {"constant", "enum member", "def",     "variable", "state",
                                                     "event",    "output",      "machine", "type",     "action",
                                                     "channel",  "message",     "value"};
constexpr Symbol::Kinds kHasKeyword = Symbol::kState | Symbol::kEvent | Symbol::kOutput;

std::string_view noun(Symbol::Kinds kinds) {
  return std::has_single_bit(kinds) ? kNouns[std::countr_zero(kinds)] : "name";
}

/// Whether no spelling and no context tells two symbols of one scope and name apart.
bool clash(const Symbol& a, const Symbol& b) {
  const Symbol::Kinds both = a.kind | b.kind;
  if (both == Symbol::kMember) return false;
  return a.kind == b.kind || (both & ~Symbol::kData) == 0 || both == (Symbol::kMachine | Symbol::kVariable) ||
         both == (Symbol::kMachine | Symbol::kType) ||
         ((both & Symbol::kChannel) != 0 &&
          (both & (Symbol::kData | Symbol::kEvent | Symbol::kMachine | Symbol::kType)) != 0);
}

}  // namespace

std::string describe(Symbol::Kind kind) {
  const std::string_view word = noun(kind);
  return fmt::format("{} {}", word.front() == 'a' || word.front() == 'e' || word.front() == 'o' ? "an" : "a", word);
}

void Symbols::addMachine(std::string name, uint32_t family) { scopes_.push_back({std::move(name), family}); }

void Symbols::declare(const std::string& name, const Symbol& symbol) {
  auto& namesakes = scopes_[symbol.machine + 1].symbols[name];
  for (const Symbol& other : namesakes) {
    if (!clash(symbol, other)) continue;
    const bool inOrder = other.place.source != symbol.place.source || other.place.offset <= symbol.place.offset;
    const Symbol& first = inOrder ? other : symbol;
    const Place second = inOrder ? symbol.place : other.place;
    const Location at = first.place.location();
    const bool repeated = first.place.source == second.source && first.place.offset == second.offset;
    fail(second, fmt::format("'{}' is declared twice", name),
         repeated ? "each turn of the 'for' declares it; move it out, or make it an array or an indexed event"
                  : fmt::format("it is {} at {}:{}", describe(first.kind), at.file, at.line));
  }
  if (namesakes.empty() && symbol.machine != kNone && symbol.machine > 0) {
    auto& machines = laterMachines_[name];
    machines.insert(std::upper_bound(machines.begin(), machines.end(), symbol.machine), symbol.machine);
  }
  namesakes.push_back(symbol);
}

const Symbol* Symbols::own(const syntax::Name& name, uint32_t machine, Symbol::Kinds kinds) const {
  const auto& symbols = scopeOf(machine).symbols;
  const auto entry = symbols.find(name.text);
  if (entry == symbols.end()) return nullptr;
  const Symbol* found = nullptr;
  for (const Symbol& symbol : entry->second) {
    if ((symbol.kind & kinds) == 0) continue;
    if (found) ambiguous(name, {found, &symbol});
    found = &symbol;
  }
  return found;
}

const Symbol* Symbols::find(const syntax::Name& name, uint32_t machine, Symbol::Kinds kinds) const {
  if (const Symbol* found = machine == kNone ? nullptr : own(name, machine, kinds)) return found;
  if (const Symbol* found = own(name, kNone, kinds)) return found;
  const std::vector<const Symbol*> candidates = inMachines(name.text, kinds & ~Symbol::kConstant);
  if (candidates.size() > 1) ambiguous(name, candidates);
  return candidates.empty() ? nullptr : candidates.front();
}

const Symbol* Symbols::qualified(const syntax::Name& label, Symbol::Kinds kinds) const {
  const size_t dot = label.text.find('.');
  if (dot == std::string::npos) return nullptr;
  const Symbol* machine = own({label.text.substr(0, dot), label.place}, kNone, Symbol::kMachine);
  if (!machine || machine->isIndexed()) return nullptr;
  const syntax::Name name{label.text.substr(dot + 1), label.place};
  const Symbol* found = own(name, machine->index, kinds);
  return found ? found : own(name, kNone, kinds);
}

std::optional<Symbol> Symbols::member(const Type& enumeration, const std::string& name) const {
  const auto entry = scopeOf(kNone).symbols.find(name);
  if (entry == scopeOf(kNone).symbols.end()) return std::nullopt;
  for (const Symbol& symbol : entry->second) {
    if (symbol.kind == Symbol::kMember && definitions[symbol.index].known->type->name == enumeration.name)
      return symbol;
  }
  return std::nullopt;
}

bool Symbols::Scope::has(const std::string& wanted, Symbol::Kinds kinds) const {
  const auto entry = symbols.find(wanted);
  const auto fits = [&](const Symbol& symbol) { return (symbol.kind & kinds) != 0; };
  return entry != symbols.end() && std::any_of(entry->second.begin(), entry->second.end(), fits);
}

std::span<const uint32_t> Symbols::laterMachinesWith(const std::string& name) const {
  const auto entry = laterMachines_.find(name);
  return entry == laterMachines_.end() ? std::span<const uint32_t>() : entry->second;
}

bool Symbols::has(const std::string& name, Symbol::Kinds kinds) const {
  const auto isIn = [&](uint32_t machine) { return scopeOf(machine).has(name, kinds); };
  const std::span<const uint32_t> later = laterMachinesWith(name);
  return isIn(kNone) || (scopes_.size() > 1 && isIn(0)) || std::any_of(later.begin(), later.end(), isIn);
}

std::vector<const Symbol*> Symbols::inMachines(const std::string& name, Symbol::Kinds kinds) const {
  std::vector<const Symbol*> found;
  const auto lookIn = [&](uint32_t machine) {
    const auto entry = scopeOf(machine).symbols.find(name);
    if (entry == scopeOf(machine).symbols.end()) return;
    for (const Symbol& symbol : entry->second) {
      if ((symbol.kind & kinds) != 0) found.push_back(&symbol);
    }
  };
  if (scopes_.size() > 1) lookIn(0);
  for (const uint32_t machine : laterMachinesWith(name)) lookIn(machine);
  return found;
}

std::string Symbols::spell(const std::string& name, const Symbol& symbol, bool withKind) const {
  std::string owner;
  if (symbol.machine != kNone) owner = scopeOf(symbol.machine).name + ".";
  if (symbol.kind == Symbol::kMember) owner = syntax::printName(definitions[symbol.index].known->type->name) + ".";
  const std::string text = owner + syntax::printName(name);
  if (!withKind || symbol.kind == Symbol::kMember) return "'" + text + "'";
  if ((symbol.kind & kHasKeyword) != 0) return fmt::format("'{} {}'", noun(symbol.kind), text);
  return fmt::format("another name for the {}", noun(symbol.kind));
}

void Symbols::ambiguous(const syntax::Name& name, const std::vector<const Symbol*>& candidates) const {
  constexpr size_t kMostListed = 5;
  const auto differs = [&](const Symbol* symbol) { return symbol->kind != candidates.front()->kind; };
  const bool kindsDiffer = std::any_of(candidates.begin(), candidates.end(), differs);
  std::string hint = "write ";
  for (size_t i = 0; i < std::min(candidates.size(), kMostListed); ++i) {
    if (i > 0) hint += i + 1 == candidates.size() ? " or " : ", ";
    hint += spell(name.text, *candidates[i], kindsDiffer);
  }
  if (candidates.size() > kMostListed) hint += fmt::format(" or one of {} more", candidates.size() - kMostListed);
  fail(name.place, fmt::format("'{}' is ambiguous", name.text), hint);
}

void Symbols::unknown(const syntax::Name& name, Symbol::Kinds kinds, std::optional<uint32_t> scope,
                      std::string hint) const {
  if (broken_.contains(name.text)) throw AlreadyReported{};
  std::vector<std::string> candidates;
  for (const Scope& each : scopes_) {
    if (scope && &each != &scopeOf(*scope)) continue;
    for (const auto& [text, namesakes] : each.symbols) {
      for (const Symbol& symbol : namesakes) {
        if ((symbol.kind & kinds) != 0) candidates.push_back(text);
      }
    }
  }
  std::sort(candidates.begin(), candidates.end());
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  if (std::string nearest = suggest(name.text, candidates); !nearest.empty()) hint = std::move(nearest);
  const bool ofMachine = scope && *scope != kNone;
  const std::string& owner = scopeOf(ofMachine ? *scope : kNone).name;
  const std::string_view family =
      std::string_view(owner).substr(0, owner.ends_with(']') ? owner.rfind('[') : owner.size());
  fail(name.place,
       ofMachine ? fmt::format("machine {} has no {} '{}'", family, noun(kinds), name.text)
                 : fmt::format("unknown {} '{}'", noun(kinds), name.text),
       std::move(hint));
}

void Symbols::unknownType(const syntax::Name& name) const {
  if (broken_.contains(name.text)) throw AlreadyReported{};
  std::vector<std::string> candidates = {"bool", "int", "real"};
  for (const NamedType& each : types) candidates.push_back(each.name);
  const std::string nearest = name.text == "byte"  ? "write '0..255'"
                              : name.text == "bit" ? "write '0..1' or 'bool'"
                                                   : suggest(name.text, candidates);
  fail(name.place, fmt::format("unknown type '{}'", name.text),
       nearest.empty() ? "a type is 'bool', 'int', 'real', a range such as '0..9', 'set of T', 'list 3 of T', or the "
                         "name of an 'enum', a 'record' or a 'type'"
                       : nearest);
}

}  // namespace fsmcheck::model
