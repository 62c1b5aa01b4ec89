// What the parts of an XState machine are called in its own code, for programs that drive it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace fsmcheck::syntax {

struct XstateCode {
  /// How a program gets hold of the machine.
  enum class Access : uint8_t {
    Machine,  // The module exports it.
    Config,   // The module exports its configuration, unless `exportName` is empty.
    Factory,  // The module exports a function that makes it.
    Hidden,   // The module makes it as it loads.
  };

  /// What a member of a field's enum says that the field holds.
  struct Member {
    enum class Kind : uint8_t { Text, Constant, Variable, Other, Falsy };
    Kind kind = Kind::Text;
    std::string text;  // The string, or a constant's code, such as `null`.
  };

  /// The context, a payload, or a part of either.
  struct Field {
    std::string key;
    std::string variable;      // The variable or parameter for its number or Boolean, if it has one.
    std::string enumVariable;  // Likewise for which of `members` it holds.
    std::vector<Member> members;
    bool isOnlyTested = false;  // Its Boolean is the truth of a value of any type.
    std::vector<Field> fields;
  };

  struct Event {
    std::string type;
    Field payload;
  };

  struct Transition {
    std::string state;  // As the spec names it.
    std::string type;   // Its event's type or pattern; empty for `always`.
    uint32_t rank = 0;  // Among that state's transitions for that type.
    Place place;
    std::string guard;  // In the author's words, for a diagram; likewise the actions.
    std::string actions;
    std::vector<std::string> events;  // As the spec names them.
  };

  struct State {
    std::vector<std::string> keys;  // From the root down.
    Place place;
    std::string entry;
    std::string exit;
  };

  bool isVersion4 = false;
  std::string path;
  Access access = Access::Hidden;
  std::string exportName;
  std::string id;  // Empty if it has none.
  std::string root;
  std::map<std::string, State> states;  // By the spec's name.
  std::map<std::string, Event> events;  // By the spec's name.
  std::vector<Transition> transitions;
  Field context;
  std::string crashFlag;  // The variable that says that it has stopped with an error, if it can.
};

}  // namespace fsmcheck::syntax
