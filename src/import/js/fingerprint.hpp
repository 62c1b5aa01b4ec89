// Tells whether two pieces of code that are not translated are the same, and whether asking twice gives one answer.
//
// The hash is of the code's syntax and of every definition that it reaches. Layout, comments, quotes, types and the
// names of variables make no difference.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "import/js/flows.hpp"
#include "import/js/value.hpp"

namespace fsmcheck::js {

struct Fingerprint {
  uint64_t hash = 0;
  bool isPure = true;  // Its value follows from the machine's data and the event.
  /// It is pure, and keeps its value until one of `fields` is assigned or changed in place.
  bool lasts = true;
  std::set<std::string> fields;            // Of the data's root. The empty key stands for all.
  std::set<const Binding*> sharedObjects;  // The constants that it reaches and that code could change in place.

  void add(std::string_view text);
  void add(const Fingerprint& part);
};

class Fingerprints {
 public:
  Fingerprints(Program& program, Flows& flows) : program_(program), flows_(flows) {}

  /// Of an expression, where its free names have these values. Nothing unless it is pure, which is quick to see.
  std::optional<Fingerprint> ofPure(Node code, const Environment& locals);
  Fingerprint of(const Value& value);
  /// Whether some code changes one of its `sharedObjects`.
  bool seesChanges(const Fingerprint& print);

 private:
  class Reader;
  /// A definition at a module's top level, without those that it names.
  struct Definition {
    Fingerprint own;
    std::vector<Node> named;
  };
  const Definition& definitionOf(Node code);
  const Fingerprint& closureOf(Node code);
  /// The code of a module that assigns the variable of that name, or changes its object in place.
  const std::vector<Node>& changesIn(Node root, std::string_view name);

  Program& program_;
  Flows& flows_;
  std::map<const void*, Definition> definitions_;
  std::map<const void*, Fingerprint> closures_;
  std::map<const void*, std::map<std::string_view, std::vector<Node>>> changes_;  // By a module's root.
};

/// The digits by which the syntax tree knows a free choice.
std::string identityOf(const Fingerprint& print);
/// For the text between tokens, which holds no strings.
std::string withoutComments(std::string_view text);

}  // namespace fsmcheck::js
