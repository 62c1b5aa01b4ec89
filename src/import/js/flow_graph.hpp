// How the code of one module moves values between names, parameters and results, and where it changes objects.
//
// The order of statements is ignored. Code that is not understood may do anything to the values that reach it. Code of
// a package is taken to change nothing, though it may hand its arguments back, or to a callback.
#pragma once

#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "import/js/callees.hpp"

namespace fsmcheck::js {

/// Something that holds a value: a name, or a slot of a callee. A callee is a function or a group of them.
struct Holder {
  static constexpr int kName = -1;
  static constexpr int kThis = -2;
  static constexpr int kResult = -3;
  static constexpr int kAnyParameter = -4;
  static constexpr int kInstance = -5;      // The object that a literal, a class or a constructor makes.
  static constexpr int kLastParameter = 7;  // It stands for all later ones too.

  const void* id = nullptr;
  int slot = kName;  // Otherwise a parameter's position.

  bool operator==(const Holder&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Holder& holder) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), holder.id, holder.slot);
  }
};

/// A step from one value to another.
struct Hop {
  enum class Kind : uint8_t {
    Into,      // To a property.
    Wrap,      // To a new object that has it as a property.
    Anywhere,  // To the value itself or any part of it.
    /// Through a package. Only a machine's data is followed there, since its configuration always goes to one.
    Unseen,
    Unwrap,  // Back from a new object to what it was made of.
  };
  Kind kind = Kind::Into;
  std::string_view key;  // Empty if it may be any.
};
using Way = std::vector<Hop>;

/// From an object that has been given a value, to the one from which it was reached by this way.
Way backAlong(const Way& way);

class FlowGraph {
 public:
  struct Edge {
    Way way;
    Holder to;
    bool stores = false;  // It goes into an object that the holder has, and so to all else that has that object.
  };
  /// An argument or receiver of a function that another module has.
  struct Export {
    Way way;
    Callees::Import import;
    int slot = 0;
  };
  struct Write {
    enum class Kind : uint8_t {
      Property,
      Items,   // Of an array.
      Escape,  // Anything may be done to the value, and to all that it leads to.
    };
    Way way;  // To the object that is changed.
    Node change;
    std::string_view key;  // Empty if it is computed.
    Kind kind = Kind::Property;
  };
  struct Uses {
    std::vector<Edge> edges;
    std::vector<Edge> sources;  // The edges that lead here, each with the holder that it comes from.
    std::vector<Export> exports;
    std::vector<Write> writes;
    const Binding* binding = nullptr;  // If it is a name.
    Node parameter;                    // If it is a function's.
  };

  FlowGraph(const Program& program, const Module& module);

  /// Null if nothing is done with what it holds.
  const Uses* usesOf(Holder holder) const;
  const Callees& callees() const { return callees_; }
  /// What the module reads as the `context` of something, such as a snapshot.
  Holder contexts() const { return {&contexts_}; }

 private:
  class Builder;

  const Program& program_;
  Callees callees_;
  char contexts_ = 0;  // These are there for their addresses.
  char thrown_ = 0;
  char globals_ = 0;
  absl::flat_hash_map<Holder, Uses> uses_;
};

}  // namespace fsmcheck::js
