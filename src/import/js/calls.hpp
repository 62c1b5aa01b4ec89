// What some code may do by the functions that it calls, as far as its text shows, for code that is not evaluated.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "import/js/program.hpp"

namespace fsmcheck::js {

/// Of arrays and strings. Any other method may be an actor's or a device's.
bool isPureMethod(std::string_view name);

class Calls {
 public:
  explicit Calls(Program& program) : program_(program) {}

  /// Of what runs at once. What an async function or a timer throws does not reach the caller.
  struct Reach {
    Node thrower;                       // A `throw` that nothing catches, or null.
    Node unseen;                        // A call of something that the files do not define, or null.
    std::set<std::string_view> owners;  // The names whose properties it reads: `user` of `context.user.name`.
  };
  const Reach& of(Node code);

 private:
  struct Direct {
    Reach reach;
    std::vector<Node> callees;
  };
  const Direct& directOf(Node code);
  void read(Node code, Direct& direct);
  void readCall(Node call, Direct& direct);
  Node definitionOf(Node identifier);
  std::vector<Node> methodsOf(Node callee);

  Program& program_;
  std::map<const void*, Direct> direct_;
  std::map<const void*, Reach> reach_;
  std::map<const Module*, std::multimap<std::string_view, Node>> methods_;
};

}  // namespace fsmcheck::js
