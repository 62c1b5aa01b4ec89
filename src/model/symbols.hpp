// The names that a spec declares, and the rules for finding them. A model keeps them for formulas that come later.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include "model/value.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::model {

struct Symbol {
  /// Each is a bit, so that a lookup can want several.
  enum Kind : uint16_t {
    kConstant = 1 << 0,  // A `const`, or a family's index.
    kMember = 1 << 1,    // Of an enum.
    kDefinition = 1 << 2,
    kVariable = 1 << 3,
    kState = 1 << 4,
    kEvent = 1 << 5,
    kOutput = 1 << 6,
    kMachine = 1 << 7,
    kType = 1 << 8,
    kAction = 1 << 9,
    kChannel = 1 << 10,
    // No scope holds these two.
    kMessage = 1 << 11,
    kValue = 1 << 12,  // What a local name or any other expression comes to.
  };
  using Kinds = uint16_t;
  static constexpr Kinds kData = kConstant | kDefinition | kVariable;
  static constexpr Kinds kEveryKind = UINT16_MAX;

  Kind kind = kConstant;
  uint32_t index = 0;        // Into the list of its kind; the first three kinds share `Symbols::definitions`.
  uint32_t machine = kNone;  // The one that declares it.
  uint32_t members = kNone;  // How many a family or an indexed event has, from `index` on.
  int64_t firstMember = 0;   // The subscript of the first of them.
  Place place;
  uint32_t indices = kNone;  // Where they are not integers, the type of the subscripts, among `Symbols::indexTypes`.

  bool isIndexed() const { return members != kNone; }
  Symbol member(uint32_t offset) const { return {kind, index + offset, machine, kNone, 0, place}; }
};

/// "a state", "an event"
std::string describe(Symbol::Kind kind);

class Symbols {
 public:
  struct Definition {
    syntax::ExprPtr body;
    std::vector<syntax::Name> parameters;
    std::optional<Value> known;  // A constant's value, once it has one.
    bool isBroken = false;       // Its error has been reported.
  };
  struct NamedType {
    std::string name;
    TypePtr known;  // Once it has been worked out.
    syntax::TypeDeclaration written;
    bool isBroken = false;
  };
  /// Thrown for a name whose declaration has had its error reported.
  struct AlreadyReported {};

  /// Throws InputError if its scope has a name that it cannot be told from.
  void declare(const std::string& name, const Symbol& symbol);
  void markBroken(const std::string& name) { broken_.insert(name); }

  /// In that machine's own scope, or with kNone the top level's. Null if there is none; an error if there are several.
  const Symbol* own(const syntax::Name& name, uint32_t machine, Symbol::Kinds kinds) const;
  /// What a bare name means inside `machine`: its own, else the top level's, else the one machine's that has it.
  const Symbol* find(const syntax::Name& name, uint32_t machine, Symbol::Kinds kinds) const;
  /// The member of this name in that enum.
  std::optional<Symbol> member(const Type& enumeration, const std::string& name) const;
  bool isMember(const std::string& name) const { return scopeOf(kNone).has(name, Symbol::kMember); }
  /// What the label `Machine.name` means: that machine's symbol, or a shared one. Null if it is no such label.
  const Symbol* qualified(const syntax::Name& label, Symbol::Kinds kinds) const;
  /// Whether any scope has such a name.
  bool has(const std::string& name, Symbol::Kinds kinds) const;
  /// Every machine's symbols of this name.
  std::vector<const Symbol*> inMachines(const std::string& name, Symbol::Kinds kinds) const;
  /// The error for a name that is not found, which lists `kinds` in `scope`, or in every scope, for a suggestion.
  [[noreturn]] void unknown(const syntax::Name& name, Symbol::Kinds kinds, std::optional<uint32_t> scope,
                            std::string hint = {}) const;
  [[noreturn]] void unknownType(const syntax::Name& name) const;

  const TypePtr& indicesOf(const Symbol& group) const {
    return group.indices == kNone ? typeOf(Sort::Int) : indexTypes[group.indices];
  }

  void addMachine(std::string name, uint32_t family);
  /// The first machine of its family, or itself.
  uint32_t familyOf(uint32_t machine) const { return scopes_[machine + 1].family; }

  std::vector<Definition> definitions;
  std::vector<NamedType> types;
  std::vector<TypePtr> indexTypes;
  std::vector<syntax::Action> actions;
  absl::flat_hash_set<std::string> callable;  // The names of each `def` and event that takes arguments.

 private:
  struct Scope {
    std::string name;
    uint32_t family = kNone;
    absl::flat_hash_map<std::string, absl::InlinedVector<Symbol, 1>> symbols;

    bool has(const std::string& wanted, Symbol::Kinds kinds) const;
  };
  /// The top level's stands first, at kNone + 1.
  const Scope& scopeOf(uint32_t machine) const { return scopes_[machine + 1]; }
  std::span<const uint32_t> laterMachinesWith(const std::string& name) const;
  [[noreturn]] void ambiguous(const syntax::Name& name, const std::vector<const Symbol*>& candidates) const;
  std::string spell(const std::string& name, const Symbol& symbol, bool withKind) const;

  std::vector<Scope> scopes_{1};
  /// The machines that have each name, in order. The first is left out, which spares a spec of one large machine.
  absl::flat_hash_map<std::string, absl::InlinedVector<uint32_t, 2>> laterMachines_;
  absl::flat_hash_set<std::string> broken_;
};

}  // namespace fsmcheck::model
