// Follows an object from the name that holds it, through all the files of a program, to the code that may change it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_set.h>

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

  using IsField = std::function<bool(std::string_view key)>;
  /// Visits the writes to objects that the sources may hold, each with the first key on the way that `isField`. A
  /// source is a parameter's name, a function for its `arguments`, or a module's root for each `context` that it reads.
  void forEachWrite(const std::vector<Node>& sources, const IsField& isField,
                    const std::function<void(const FlowGraph::Write&, std::string_view field)>& visit);

 private:
  /// A holder, and how what it holds stands to the object that is followed.
  struct Position {
    enum class At : uint8_t { Itself, Inside, Anywhere };
    const Module* module = nullptr;
    Holder holder;
    At at = At::Itself;
    std::vector<std::string_view> wrappers;  // The keys of new objects around that, the outermost last.
    std::string_view field;
    bool isStored = false;  // The outermost wrapper is not new, so whatever else has that has the object too.
    bool isDeep = false;    // Then there may be more wrappers than are listed.
    bool isKept = false;    // It has been in a variable of a module, where another may get it.

    auto key() const { return std::tuple(holder, at, wrappers, field, isStored, isDeep, isKept); }
    /// Nothing if the way leads elsewhere. With no `isField`, the field is the object's own key.
    std::optional<Position> after(const Way& way, const IsField& isField) const;
    /// Adds the position that the way leads to, if there is one.
    void follow(const FlowGraph::Edge& edge, const Module* within, const IsField& isField,
                std::vector<Position>& pending) const;
  };
  using Seen = absl::flat_hash_set<
      std::tuple<Holder, Position::At, std::vector<std::string_view>, std::string_view, bool, bool, bool>>;
  using Visit = std::function<void(const FlowGraph::Write&, const Position& object)>;

  struct Exports {
    std::vector<std::string_view> names;  // Whose importers are yet to be found.
    std::vector<std::pair<const Binding*, Way>> importers;
  };

  Changes findChanges(std::vector<Position> starts);
  void search(std::vector<Position> pending, const IsField& isField, const Visit& visit, Seen& seen);
  /// Adds the holders that have the object into which the value has been stored.
  void followStore(const Position& from, const FlowGraph::Uses& uses, const IsField& isField, const Visit& visit,
                   std::vector<Position>& pending);
  const FlowGraph& graphOf(const Module& module);
  Holder holderOf(Node exported) const;
  /// The names under which other files have what it holds.
  const std::vector<std::pair<const Binding*, Way>>& importersOf(const Module& module, Holder holder);

  Program& program_;
  std::map<const Module*, FlowGraph> graphs_;
  std::map<const void*, Changes> changes_;     // By a binding or a literal.
  Seen unchanged_;                             // No write can be reached from these.
  absl::flat_hash_set<const Module*> listed_;  // Those whose exports are in `exports_`.
  absl::flat_hash_map<Holder, Exports> exports_;
};

}  // namespace fsmcheck::js
