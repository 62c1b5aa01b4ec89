// The expressions and scripts of a chart, parsed, and what each may change as far as its text shows.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "import/js/program.hpp"
#include "import/scxml/document.hpp"

namespace fsmcheck::scxml {

using js::Node;

struct Changes {
  std::set<std::string> names;  // The data that may be assigned.
  bool fields = false;          // So may the inside of any object or array.
  bool all = false;
  bool throws = false;  // The code has a `throw`.

  bool any() const { return !names.empty() || fields || all; }
  void include(const Changes& more);
};

class Code {
 public:
  Code(const Document& document, Sources& sources, Diagnostics& diagnostics);

  js::Program& program() { return program_; }
  /// Whether the data model is one whose language is not read.
  bool isForeign() const { return isForeign_; }
  bool hasScripts() const { return !scripts_.empty(); }
  /// Whether some code can tell an event from another of the same descriptor.
  bool readsEventName() const { return readsEventName_; }
  /// The variables that scripts declare.
  const std::vector<Node>& variables() const { return variables_; }
  /// What all the chart's code may change, `<assign>` aside.
  const Changes& allChanges() const { return allChanges_; }

  /// The expression in an attribute. Null if there is none, or it does not parse.
  Node expression(Element element, const char* attribute) const;
  /// Those in all of an element's attributes.
  std::vector<Node> expressions(Element element) const;
  /// Parses text on its own, so that each name in it is a global. Null if it is no expression.
  Node parse(const std::string& text, Place place);
  /// Stands for text that is not parsed, and has that text.
  Node standIn(std::string_view text, Place place);
  /// The block of a `<script>`'s statements. Null if it cannot be read.
  Node script(Element element) const;
  /// The function that a script declares under this name, if it keeps the name and changes nothing. Otherwise null.
  Node pureFunction(const std::string& name);

  Changes changesBy(Node code) const;

 private:
  void readAttribute(Element element, pugi::xml_attribute attribute, Diagnostics& diagnostics);
  Node readScript(Element element, Sources& sources, Diagnostics& diagnostics);
  void survey(Node code, bool isOutput);
  bool isGlobal(Node identifier) const;
  void addTargets(Node node, Changes& changes) const;

  const Document& document_;
  js::Program program_;
  bool isForeign_ = false;
  bool readsEventName_ = false;
  bool hasUnreadScript_ = false;
  std::map<Element, std::map<std::string, Node>> expressions_;
  std::map<Element, Node> scripts_;
  std::map<std::pair<uint32_t, std::string>, Node> parsed_;  // By offset and text.
  std::multimap<std::string, Node, std::less<>> functions_;
  std::vector<Node> values_;  // The functions that a call of anything else may run, or the names of such.
  std::vector<Node> variables_;
  Changes allChanges_;
};

}  // namespace fsmcheck::scxml
