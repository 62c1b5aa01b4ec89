// How the code of one module moves values between names, parameters and results, and where it changes objects.
//
// The order of statements is ignored, and a method is any function of its name. Code of a package is taken to change
// nothing, though it may hand its arguments to a callback.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "import/js/program.hpp"

namespace fsmcheck::js {

/// Something that holds a value: a name, or a slot of a callee. A callee is a function or a group of them.
struct Holder {
  static constexpr int kName = -1;
  static constexpr int kThis = -2;
  static constexpr int kResult = -3;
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
  };
  Kind kind = Kind::Into;
  std::string_view key;  // Empty if it may be any.
};
using Way = std::vector<Hop>;

class FlowGraph {
 public:
  struct Edge {
    Way way;
    Holder to;
  };
  /// An argument or receiver of a function that another module has.
  struct Export {
    Way way;
    const Binding* import = nullptr;
    std::string_view method;  // Empty if the import itself is called.
    int slot = 0;
  };
  struct Write {
    Way way;  // To the object that is changed.
    Node change;
    std::string_view key;  // Empty if it is computed.
    bool isToArray = false;
  };
  struct Uses {
    std::vector<Edge> edges;
    std::vector<Export> exports;
    std::vector<Write> writes;
  };

  FlowGraph(const Program& program, const Module& module);

  /// Null if nothing is done with what it holds.
  const Uses* usesOf(Holder holder) const;
  /// What runs when another module calls this export, or a method of it.
  const void* calleeOf(Node exported, std::string_view method) const;

 private:
  class Builder;

  const Program& program_;
  absl::flat_hash_map<Holder, Uses> uses_;
  /// The functions that are methods of each name, or in a table, or are callbacks. A group's id is its address.
  std::map<std::string_view, std::vector<Node>> groups_;
};

/// The function that an identifier or a literal plainly is, or null.
Node plainFunction(const Program& program, Node expression);

}  // namespace fsmcheck::js
