// SCXML's data model, conditions and executable content.
#pragma once

#include <map>
#include <set>
#include <string>

#include "import/js/data.hpp"
#include "import/js/evaluator.hpp"
#include "import/scxml/document.hpp"

namespace fsmcheck::scxml {

using js::Block;
using js::ExprPtr;
using js::ValuePtr;

inline const std::string kExecutionError = "error.execution";

class Content {
 public:
  /// `states` are those that `In()` can find active.
  Content(const Document& document, Sources& sources, js::Data& data, std::set<std::string> states, bool handlesErrors);

  /// Gives the data their first values.
  void start();
  /// Sets the event that the code runs on, which is otherwise not known.
  void setEvent(const std::string& name, bool isPattern, bool hasPayload);
  void forgetEvent() { event_ = nullptr; }
  /// Whether any code has read the event since it was set.
  bool hasReadEvent() const { return hasReadEvent_; }

  /// Of an element's `cond`; true if it has none.
  ExprPtr condition(Element element);
  /// The executable content among an element's children.
  Block block(Element parent);

 private:
  ValuePtr global(js::Node identifier);
  js::Node parse(Element element, const char* attribute, const std::string& text);
  ValuePtr evaluate(Element element, const char* attribute);
  ValuePtr valueOf(Element element);
  Block checked(Block block) const;
  void check(const js::Value& value) const;
  /// Whether it assigns what no `<data>` declares, in a chart that expects the error. In any other that is refused.
  bool isBadAssignment(Element element);
  Block statement(Element element);
  Block assign(const std::vector<std::string>& path, const ValuePtr& value, Place place);
  Block branches(Element element);
  Block loop(Element element);
  std::vector<std::string> location(Element element, const char* attribute);

  const Document& document_;
  js::Program program_;
  js::Evaluator evaluator_;
  js::Data& data_;
  std::set<std::string> states_;
  bool handlesErrors_;
  std::set<std::string> declared_;
  std::set<std::string> assigned_;
  std::map<std::string, ValuePtr> first_;  // The value that each datum starts with.
  std::map<std::pair<const void*, std::string>, js::Node> parsed_;
  ValuePtr event_;
  bool hasReadEvent_ = false;
  bool starting_ = false;
  unsigned snapshot_ = 0;
  size_t unrolled_ = 0;
};

}  // namespace fsmcheck::scxml
