// The code, in any file, that works on one FSMBehaviour.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "import/jade/operations.hpp"
#include "import/jade/origins.hpp"

namespace fsmcheck::jade {

/// The calls that may change a machine, and the calls of methods that lead to those.
class Footprint {
 public:
  struct Lead {
    const Signature* signature = nullptr;
    std::vector<Node> methods;  // If there is no signature. For a `forEach`, its lambda is among them.
  };

  Footprint(Program& program, Tracer& tracer, Node object);

  Node object() const { return object_; }
  /// Null for a plain FSMBehaviour.
  Node type() const { return type_; }
  /// Whether this class is the machine's, or one that it inherits from.
  bool inherits(Node type) { return program_.descendsFrom(type_, type); }
  bool mayBe(const Origins& origins);
  /// The class whose methods an object among `Origins::objects` runs, if that is sure.
  Node exactClassOf(Node object);

  /// The code from which the machine's `new` is reached. Null if the machine is a class.
  Node birthplace() const { return birthplace_; }
  /// The other code that may run at any time, with no call to say when.
  const std::vector<Node>& entries() const { return entries_; }
  const Lead* leadAt(Node call) const;
  size_t leadsWithin(Node node) const;

 private:
  bool is(Node object);
  bool mayHaveChild(Node type);
  bool isInOtherAgent(Node node);
  bool mayBeCalledOn(Node call);
  std::vector<Node> callsOf(const Signature& signature);
  void mark(Node call, Lead lead);
  void findBirthplace();
  void findCallers(Node code);
  std::vector<Node> callersOf(Node method);

  Program& program_;
  Tracer& tracer_;
  Node object_;
  Node type_;
  Node heir_;  // The main file's class, if it inherits the code that makes the machine.
  Node birthplace_;
  std::optional<Origins> states_;
  absl::flat_hash_map<const void*, Lead> leads_;
  std::map<const Source*, std::vector<uint32_t>> offsets_;  // Of the leads, sorted.
  std::set<const void*> seen_;
  std::vector<Node> open_;  // Code with a lead, whose callers are yet to be found.
  std::vector<Node> entries_;
};

}  // namespace fsmcheck::jade
