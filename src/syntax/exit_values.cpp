#include "syntax/exit_values.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

namespace fsmcheck::jade {

std::optional<int32_t> exitValueOf(std::string_view event) {
  constexpr std::string_view kOwner = "ACLMessage.";
  // In the order of their values, from -1.
  constexpr std::string_view kPerformatives[] = {
      "UNKNOWN",    "ACCEPT_PROPOSAL", "AGREE",    "CANCEL",       "CFP",
      "CONFIRM",    "DISCONFIRM",      "FAILURE",  "INFORM",       "INFORM_IF",
      "INFORM_REF", "NOT_UNDERSTOOD",  "PROPOSE",  "QUERY_IF",     "QUERY_REF",
      "REFUSE",     "REJECT_PROPOSAL", "REQUEST",  "REQUEST_WHEN", "REQUEST_WHENEVER",
      "SUBSCRIBE",  "PROXY",           "PROPAGATE"};
  if (event.starts_with(kOwner)) {
    const auto* found = std::find(std::begin(kPerformatives), std::end(kPerformatives), event.substr(kOwner.size()));
    if (found == std::end(kPerformatives)) return {};
    return static_cast<int32_t>(found - kPerformatives - 1);
  }
  int32_t value = 0;
  const auto [end, error] = std::from_chars(event.data(), event.data() + event.size(), value);
  if (error != std::errc() || end != event.data() + event.size()) return {};
  return value;
}

}  // namespace fsmcheck::jade
