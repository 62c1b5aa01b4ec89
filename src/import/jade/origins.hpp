// Which objects an expression may stand for, through variables, parameters and methods in any file.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "import/jade/frames.hpp"

namespace fsmcheck::jade {

struct Origins {
  std::vector<Node> objects;   // Each a `new`, or a class for the `this` of its code.
  std::vector<Node> children;  // Classes of behaviours: it may be the parent of one.
  bool unknown = false;        // It may be anything.

  /// The object, if there is only one that it can be.
  Node sole() const { return objects.size() == 1 && children.empty() && !unknown ? objects[0] : Node(); }
};

class Tracer {
 public:
  explicit Tracer(Program& program) : program_(program) {}

  Origins originsOf(Bound expression);
  Origins receiversOf(Node call, const Frame* frame);
  /// The class of an object among `Origins::objects`. Null if its source is not found.
  Node classOf(Node object);
  const std::vector<Node>& callersOf(Node method);

 private:
  void add(Node object);
  void trace(Bound bound, size_t depth);
  void traceVariable(const Variable& variable, size_t depth);
  void traceResult(Node call, size_t depth);

  Program& program_;
  Origins found_;
  std::set<const void*> seen_;  // The objects, variables and methods that `found_` covers.
  std::map<const void*, std::vector<Node>> callers_;
};

}  // namespace fsmcheck::jade
