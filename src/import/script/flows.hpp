// Where an object may go from the name that holds it, and whether it may be changed in place there.
//
// The order of statements is ignored, and a method is any function of its name. Code of a package is taken to change
// nothing, though it may hand its arguments to a callback.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "import/script/program.hpp"

namespace fsmcheck::script {

/// Something that holds a value.
struct Holder {
  enum class Role : uint8_t {
    Name,          // Of a Binding.
    This,          // Of a function's node.
    Result,        // Likewise.
    AnyParameter,  // Of a Module, for a call whose callee is not known.
  };
  const void* id = nullptr;
  Role role = Role::Name;

  bool operator==(const Holder&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Holder& holder) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), holder.id, holder.role);
  }
};

/// How a value stands to another.
struct Relation {
  enum class Kind : uint8_t {
    Same,
    Part,      // It is the other or lies within it.
    Contains,  // It is a new object, within which the other or parts of it lie.
  };
  Kind kind = Kind::Same;
  std::vector<std::string_view> keys;  // The properties that are known to lead to it, the outermost first.
};

/// How the code of one module moves and changes values. See flow_graph.cpp.
struct FlowGraph {
  struct Edge {
    Relation relation;  // Of what `to` gets.
    Holder to;
  };
  /// An argument of a function that another module may have.
  struct Export {
    Relation relation;
    const Binding* import = nullptr;
    std::string_view method;  // Empty if the import itself is called.
    size_t position = 0;      // kReceiver for `this`.
  };
  struct Write {
    Relation relation;  // Of the object that is changed.
    Node change;
    std::string_view key;  // Empty if it is computed.
    bool isToArray = false;
  };
  struct Uses {
    std::vector<Edge> edges;
    std::vector<Export> exports;
    std::vector<Write> writes;
  };
  static constexpr size_t kReceiver = SIZE_MAX;

  FlowGraph(const Program& program, const Module& module);

  /// What the functions get for an argument or receiver that stands in that relation to some value.
  std::vector<Edge> pass(const std::vector<Node>& functions, size_t position, const Relation& relation) const;
  /// The function that an identifier or a literal plainly is, if any.
  std::vector<Node> functionsOf(Node callee) const;

  const Program& program;
  absl::flat_hash_map<Holder, Uses> uses;
  std::map<std::string_view, std::vector<Node>> methods;
};

class Flows {
 public:
  explicit Flows(Program& program) : program_(program) {}

  /// Some code that may change an object that the name holds, or null.
  Node changeOf(const Binding& binding);

  /// `field` is the first key on the way to the write that `isField`, or empty.
  using Visit = std::function<void(const FlowGraph::Write& write, std::string_view field)>;
  /// Visits the writes to objects that any of the names may hold.
  void forEachWrite(const std::vector<Node>& names, const std::function<bool(std::string_view)>& isField,
                    const Visit& visit);

 private:
  /// A holder, and how what it holds stands to the object that is followed.
  struct Position {
    const Module* module = nullptr;
    Holder holder;
    bool isContainer = false;
    std::string_view field;

    auto key() const { return std::tuple(holder, isContainer, field); }
  };
  using Seen = absl::flat_hash_set<std::tuple<Holder, bool, std::string_view>>;

  /// Null if nothing in it can lead to a write.
  const FlowGraph* graphOf(const Module& module);
  void search(std::vector<Position> pending, const std::function<bool(std::string_view)>& isField, const Visit& visit,
              Seen& seen);

  Program& program_;
  std::map<const Module*, FlowGraph> graphs_;
  absl::flat_hash_map<const Binding*, Node> changes_;
  Seen unchanged_;  // No write can be reached from these.
};

}  // namespace fsmcheck::script
