// What the attributes of a `<send>` say, as far as they are constants.
#pragma once

#include <optional>
#include <string>

#include "import/scxml/document.hpp"

namespace fsmcheck::scxml {

/// An attribute, or the string literal in its twin that ends in `expr`. Empty if the element has neither, and nothing
/// if it is computed.
std::optional<std::string> constantOf(Element element, const std::string& attribute);

struct Send {
  enum class To : uint8_t {
    Self,      // The chart's own external queue.
    Internal,  // As `<raise>` does.
    Outside,
    Anywhere,  // It is computed.
  };

  /// Of a `<send>` or a `<raise>`.
  explicit Send(Element element);

  bool isDelayed() const { return delay != 0.0; }
  bool mayRaise() const { return to == To::Internal || (to == To::Anywhere && !isDelayed()); }

  To to = To::Self;
  std::optional<std::string> event;  // Nothing if it is computed.
  std::optional<double> delay;       // In milliseconds. Likewise, or if it is no duration.
};

}  // namespace fsmcheck::scxml
