// A chart's data, and what its expressions give.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "import/js/data.hpp"
#include "import/js/evaluator.hpp"
#include "import/scxml/code.hpp"

namespace fsmcheck::scxml {

using js::Block;
using js::ExprPtr;
using js::ValuePtr;

/// A name and the keys that follow it.
using Path = std::vector<std::string>;
/// Empty unless the code is a name, or a path such as `a.b`.
Path pathOf(Node location);

class DataModel {
 public:
  /// `states` are those that `In()` can find active.
  DataModel(const Document& document, Code& code, js::Data& data, std::set<std::string> states,
            Diagnostics& diagnostics);

  /// Gives the data their first values, and runs the scripts of `<scxml>`.
  void start();
  /// Whether the `<data>` gets its value only when its state is first entered.
  bool isLate(Element datum) const;
  /// Whether a `<data>`, a script or a `<foreach>` declares it.
  bool isDeclared(const std::string& name) const { return declared_.contains(name); }

  /// Sets the event that the code runs on, which is otherwise not known.
  void setEvent(const std::string& name, bool isPattern, bool hasPayload);
  void forgetEvent() { event_ = nullptr; }
  /// Whether any code has read the event since it was set.
  bool hasReadEvent() const { return hasReadEvent_; }

  /// The code in an attribute, or what stands in for it if it does not parse.
  Node codeOf(Element element, const char* attribute);
  /// That of `<data>` or `<assign>`: its `expr`, else what is within it.
  Node valueCodeOf(Element element);

  struct Result {
    ValuePtr value;
    ExprPtr throws;
    bool isKnown = true;  // If not, it may throw where `throws` does not say so.
  };
  /// What the code changes is left to `havoc`.
  Result evaluate(Node code, unsigned snapshot = 0);
  Result evaluateCondition(Element element);
  /// For code that is not evaluated.
  Result skip(Node code);

  /// The value was evaluated in snapshot 1.
  Block assign(const Path& path, const ValuePtr& value, Place place);
  Block havoc(const Changes& changes, Node cause);
  /// What writing to a location may change.
  Changes changesAt(Node location) const;
  Changes changesWithin(Element outer) const;

  /// A statement of a script that gives one location the value of an expression.
  struct Assignment {
    Path path;
    Node value;
  };
  std::optional<Assignment> assignmentIn(Node statement);

 private:
  ValuePtr global(Node identifier);
  ValuePtr isIn(const js::Values& arguments, Node call) const;
  ExprPtr foreignCondition(Node code);
  /// Of a `<data>` or a `<script>`.
  void runAtStart(Element element);
  js::Data::Mutations findMutations();

  const Document& document_;
  Code& code_;
  js::Evaluator evaluator_;
  js::Data& data_;
  std::set<std::string> states_;
  std::map<std::string, Place> names_;  // Of all the data, declared or not.
  std::set<std::string> declared_;
  Changes changed_;  // After the start.
  std::set<const void*> standIns_;
  std::map<std::string, ValuePtr> first_;  // The value that each datum starts with.
  ValuePtr event_;
  bool hasReadEvent_ = false;
  bool starting_ = false;
  unsigned snapshot_ = 0;
};

}  // namespace fsmcheck::scxml
