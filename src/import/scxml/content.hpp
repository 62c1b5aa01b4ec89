// SCXML's conditions and executable content.
#pragma once

#include <map>
#include <span>
#include <string>

#include "import/scxml/data_model.hpp"
#include "import/scxml/timers.hpp"

namespace fsmcheck::scxml {

class Content {
 public:
  Content(const Document& document, const Events& events, const Timers& timers, Code& code, DataModel& model,
          js::Data& data, Diagnostics& diagnostics);

  /// Begins a round of translation.
  void start();

  /// Of a transition's `cond`; true if it has none.
  ExprPtr guard(Element transition);
  /// The executable content among an element's children. An error ends it.
  Block block(Element parent);
  /// What the `<datamodel>` of a state, its `<invoke>` or its `<donedata>` does as the state is entered.
  Block onEntering(Element element);

  /// Adds the variables and outputs that the blocks use.
  void declare(syntax::Body& body) const;
  /// Whether an error that the chart takes may arise where no action can raise it: in a condition, or at the start.
  bool hasLooseErrors() const { return hasLooseErrors_; }
  /// The first code that may fail in ways that are not modelled. It has no source if there is none.
  Place firstTrustedCode() const;

 private:
  void noteLooseError();
  Block finish(Block block, Place place);
  /// Ends the block if the condition holds.
  Block failIf(const ExprPtr& condition, Place place);
  Block failures(const DataModel::Result& result, Node code);
  Block failuresOfCondition(const DataModel::Result& result, Node code);
  Block recover(Place place);
  /// Appends what runs only if nothing has failed.
  void proceed(Block& block, const std::function<Block()>& next, Place place);
  const std::string& flag(const std::string& name, Place place);

  Block statement(Element element);
  /// Runs code for its changes and errors alone.
  Block effects(Node code);
  /// Of all the expressions in an element, and in its `<param>` and `<content>`.
  Block effects(Element element);
  Block assign(Node location, Node value, Place place);
  Block assignElement(Element element);
  Block script(Element element);
  Block unknownAction(Element element);
  Block refusals(Element element);
  Block send(Element element);
  Block raiseAny(std::span<const Event* const> events, Element element);
  Block branches(Element element);
  Block loop(Element element);
  Block anyRepetition(Element element);

  const Document& document_;
  const Events& events_;
  const Timers& timers_;
  Code& code_;
  DataModel& model_;
  js::Data& data_;
  Diagnostics& diagnostics_;
  bool awaitsErrors_;
  std::map<std::string, syntax::Name> flags_;
  std::map<std::string, syntax::Name> outputs_;  // By event.
  bool hasLooseErrors_ = false;
  bool mayHaveFailed_ = false;  // In the block so far.
  size_t unrolled_ = 0;
};

}  // namespace fsmcheck::scxml
