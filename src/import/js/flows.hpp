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

  using IsField = std::function<bool(std::string_view key)>;
  /// Visits the writes to objects that the parameters may hold, each with the first key on the way that `isField`.
  void forEachWrite(const std::vector<Node>& parameters, const IsField& isField,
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

    auto key() const { return std::tuple(holder, at, wrappers, field); }
    /// Nothing if the way leads elsewhere. With no `isField`, the field is the object's own key.
    std::optional<Position> after(const Way& way, const IsField& isField) const;
  };
  using Seen = absl::flat_hash_set<std::tuple<Holder, Position::At, std::vector<std::string_view>, std::string_view>>;
  using Visit = std::function<void(const FlowGraph::Write&, const Position& object)>;

  struct Exports {
    std::vector<std::string_view> names;  // Whose importers are yet to be found.
    std::vector<std::pair<const Binding*, Way>> importers;
  };

  void search(std::vector<Position> pending, const IsField& isField, const Visit& visit, Seen& seen);
  const FlowGraph& graphOf(const Module& module);
  /// The names under which other files have what it holds.
  const std::vector<std::pair<const Binding*, Way>>& importersOf(const Module& module, Holder holder);

  Program& program_;
  std::map<const Module*, FlowGraph> graphs_;
  std::map<const Binding*, Changes> changes_;
  Seen unchanged_;                             // No write can be reached from these.
  absl::flat_hash_set<const Module*> listed_;  // Those whose exports are in `exports_`.
  absl::flat_hash_map<Holder, Exports> exports_;
};

}  // namespace fsmcheck::js
