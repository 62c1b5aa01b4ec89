// The events that a chart sends to itself, which arrive in steps of their own.
//
// Each `<send>` counts how many of its events are pending: none, one, or an unknown number. A step `timer.E` takes one
// off and raises E. A flag for each pair says that one send must wait for the other, because that one started no later
// and is shorter.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "import/js/data.hpp"
#include "import/scxml/events.hpp"
#include "import/scxml/send.hpp"

namespace fsmcheck::scxml {

class Timers {
 public:
  Timers(const Document& document, const Events& events, js::Data& data);

  /// What a `<send>` to the chart itself does.
  js::Block start(Element send) const;
  js::Block cancel(Element cancel) const;

  /// Adds the variables, and the steps with their fairness and delays.
  void declare(syntax::Body& body) const;

 private:
  /// The sends that cannot be told apart.
  struct Timer {
    Element element;  // The first.
    Send send;
    std::string pending;
    int most = 1;  // 2 stands for any number but 0. Where it is 1, the environment supplies the others.
    std::map<size_t, std::string> waitsFor;
  };

  js::ExprPtr counts(const Timer& timer, syntax::ExprKind comparison, int count) const;
  js::ExprPtr isDue(const Timer& timer) const;
  /// Ends all waiting for it and by it.
  js::Block release(size_t index, Place place) const;
  js::Block takeOne(size_t index, Place place) const;
  std::vector<size_t> startedJustBefore(Element send) const;

  const Document& document_;
  std::vector<Timer> timers_;
  std::map<Element, size_t> positions_;
  std::map<std::string, std::string> steps_;  // By event.
};

}  // namespace fsmcheck::scxml
