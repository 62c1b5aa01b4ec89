// Follows an object from the name that holds it, through all the files of a program, to the code that may change it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include "import/js/flow_graph.hpp"

namespace fsmcheck::js {

class Flows {
 public:
  explicit Flows(Program& program) : program_(program) {}

  /// What code may do to an object. Each node is such code, or null.
  struct Changes {
    Node anywhere;                            // To any of its keys.
    Node withinAny;                           // To an object that any of its keys leads to.
    std::map<std::string_view, Node> to;      // To a key,
    std::map<std::string_view, Node> within;  // and to an object that it leads to.

    bool empty() const { return !anywhere && !withinAny && to.empty() && within.empty(); }
  };
  const Changes& changesOf(const Binding& binding);
  /// What the methods of an object literal may do to it.
  const Changes& changesOfThis(Node literal);

  using Fields = std::set<std::string, std::less<>>;
  using Writes = std::vector<std::pair<FlowGraph::Write, std::string_view>>;
  /// The writes to objects that the sources may hold, each with the first key on the way that is one of the fields. A
  /// source is a parameter's name, a function for its `arguments`, or a module's root for each `context` that it reads.
  const Writes& writesThrough(const std::vector<Node>& sources, const Fields& fields);

 private:
  /// A holder, and how what it holds stands to the object that is followed.
  struct Position {
    static constexpr size_t kMostWrappers = 3;
    enum class At : uint8_t { Itself, Inside, Anywhere };
    const Module* module = nullptr;
    Holder holder;
    At at = At::Itself;
    /// The keys of new objects around that, the outermost last.
    absl::InlinedVector<std::string_view, kMostWrappers> wrappers;
    std::string_view field;
    bool isStored = false;  // The outermost wrapper is not new, so whatever else has that has the object too.
    bool isDeep = false;    // Then there may be more wrappers than are listed.
    bool isKept = false;    // It has been in a variable of a module, where another may get it.

    bool operator==(const Position&) const = default;
    /// A key's length and ends tell most apart, and cost far less than its whole text.
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const Position& position) {  // NOLINT(readability-identifier-naming)
      uint64_t digest = static_cast<uint64_t>(position.at) << 1 | uint64_t{position.isStored};
      const auto add = [&](std::string_view key) {
        digest = digest * 65599 + (key.empty() ? 1 : key.size() << 14 ^ size_t(key.front()) << 7 ^ size_t(key.back()));
      };
      add(position.field);
      for (const std::string_view key : position.wrappers) add(key);
      return Hash::combine(std::move(hash), position.holder, digest);
    }

    /// Nothing if the way leads elsewhere. With no `fields`, the field is the object's own key.
    std::optional<Position> after(const Way& way, const Fields* fields) const;
    /// Adds the position that the way leads to, if there is one.
    void follow(const FlowGraph::Edge& edge, const Module* within, const Fields* fields,
                std::vector<Position>& pending) const;
  };
  using Seen = absl::flat_hash_set<Position>;
  using Visit = std::function<void(const FlowGraph::Write&, const Position& object)>;

  struct Exports {
    std::vector<std::string_view> names;  // Whose importers are yet to be found.
    std::vector<std::pair<const Binding*, Way>> importers;
  };

  struct Followed {
    std::vector<Node> sources;
    Fields fields;
    Writes writes;
  };

  Changes findChanges(std::vector<Position> starts);
  void search(std::vector<Position> pending, const Fields* fields, const Visit& visit, Seen& seen);
  /// Adds the holders that have the object into which the value has been stored.
  void followStore(const Position& from, const FlowGraph::Uses& uses, const Fields* fields, const Visit& visit,
                   std::vector<Position>& pending);
  const FlowGraph& graphOf(const Module& module);
  Holder holderOf(Node exported) const;
  /// The names under which other files have what it holds.
  const std::vector<std::pair<const Binding*, Way>>& importersOf(const Module& module, Holder holder);

  Program& program_;
  std::map<const Module*, FlowGraph> graphs_;
  std::map<const void*, Changes> changes_;     // By a binding or a literal.
  std::deque<Followed> followed_;              // A machine is translated in rounds, most of which ask the same.
  Seen unchanged_;                             // No write can be reached from these.
  absl::flat_hash_set<const Module*> listed_;  // Those whose exports are in `exports_`.
  absl::flat_hash_map<Holder, Exports> exports_;
};

}  // namespace fsmcheck::js
