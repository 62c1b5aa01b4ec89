// Each name of a spec with its uses, for an editor. It is built from text that may have errors.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "syntax/token_tree.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::model {

struct Declaration {
  static constexpr uint32_t kNoOwner = UINT32_MAX;
  enum class Kind : uint8_t {
    Machine,
    State,
    Event,  // Or a channel's message.
    Output,
    Variable,
    Constant,
    Definition,  // Or an action.
    Type,
    Member,  // Of an enum.
    Field,
    Parameter,  // Of an event.
    Local,      // Of a family, a loop, a quantifier, a `def` or a `let`.
    Channel,
    Query,
  };

  std::string name;
  Kind kind = Kind::Variable;
  Place place;
  Place item;                 // The whole declaration.
  Place scope;                // Where a Local is known.
  uint32_t owner = kNoOwner;  // Its machine, enum, record, event or channel.
  std::string type;           // The name of its type or of its elements' type, if it is declared with one.
  bool isForeign = false;     // Declared by a file in another format.
};

/// A name where it is declared or used.
struct Occurrence {
  Place place;
  /// Several where it stands for the arguments of several events, or the fields of several records. None if unknown.
  absl::InlinedVector<uint32_t, 1> declarations;
};

class NameIndex {
 public:
  NameIndex() = default;
  /// `linked` is the spec with its imports, for the names that foreign files declare.
  NameIndex(std::span<const syntax::TokenTree> files, const syntax::File& linked);

  const std::vector<Declaration>& declarations() const { return declarations_; }
  /// File by file, in source order.
  const std::vector<Occurrence>& occurrences() const { return occurrences_; }

  /// The name that the offset lies in or just after, or null.
  const Occurrence* at(const Source& source, uint32_t offset) const;
  /// What may follow the name and a dot.
  std::vector<uint32_t> membersOf(const Occurrence& name) const;
  /// The occurrences that must have the same name as those of this declaration.
  std::vector<Place> namesakes(uint32_t declaration) const;

 private:
  std::vector<Declaration> declarations_;
  std::vector<Occurrence> occurrences_;
};

/// Whether `outer` holds the offset, or ends there.
inline bool spans(Place outer, const Source* source, uint32_t offset) {
  return outer.source == source && outer.offset <= offset && offset <= outer.offset + outer.length;
}

/// The name that a token spells.
std::string nameOf(const syntax::Token& token);

}  // namespace fsmcheck::model
