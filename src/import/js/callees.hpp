// Which functions a call may run, as far as the text of one module shows.
//
// A method is any function of its name. A call that names no function plainly may run any that is used as a value.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "import/js/program.hpp"

namespace fsmcheck::js {

/// The function that an identifier or a literal plainly is, or null.
Node plainFunction(const Program& program, Node expression);
/// What a call or a `new` calls. Null for any other node.
Node calledBy(Node call);
/// Whether a node of this kind only speaks of types, or lists the names that are imported or exported.
bool hasNoValues(std::string_view kind);
/// Whether it is one of the methods of arrays that run a callback at once, and do not keep it.
bool runsCallbackAtOnce(std::string_view method);

class Callees {
 public:
  /// Functions that a call cannot tell apart. Its address is its id, as a function's is that of its node.
  struct Group {
    std::vector<Node> functions;
    bool isOpen = false;  // It may also be any function that is used as a value.
  };
  /// Code in another file of the project.
  struct Import {
    const Binding* binding = nullptr;
    std::string_view method;  // Empty if the import itself is called.
    bool isMade = false;      // It is not the import that is called, but something that a call of it gave.
    bool isValue = false;     // It is not called here, but passed on.
  };
  struct Callee {
    Node receiver;
    std::string_view method;
    const void* id = nullptr;  // Null if this module does not have it.
    Import import;
    std::string_view through;  // `call`, `apply` or `bind`, which take a receiver first.
  };

  Callees(const Program& program, Node root);

  Callee of(Node call) const;
  /// What runs when another module calls this export, or a method of it. Null if that is not the project's.
  const void* ofExport(Node exported, const Import& import) const;

  const std::map<std::string_view, Group>& methods() const { return methods_; }
  /// The functions that are used as values,
  const Group& values() const { return values_; }
  /// the imports that are,
  const std::vector<Import>& importedValues() const { return importedValues_; }
  /// and a built-in one among them that changes what it is given, such as `Object.assign`. It may be null.
  Node changingValue() const { return changingValue_; }

 private:
  void visit(Node node, Node user);
  void readValue(Node value, Node user);
  void readMember(Node key, Node value);
  bool mayHoldOwnFunction(const Binding& binding) const;
  Import importBehind(Node function, std::string_view method) const;
  const Group* group(std::string_view method) const;

  const Program& program_;
  std::map<std::string_view, Group> methods_;
  Group values_;
  std::vector<Import> importedValues_;
  Node changingValue_;
  bool hasComputedMethod_ = false;
};

}  // namespace fsmcheck::js
