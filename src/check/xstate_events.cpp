// The reverse of the reader's naming. A state's id is its path unless it has its own, and its name is an end of that
// path.
#include "check/xstate_events.hpp"

#include <utility>

#include <fmt/core.h>

namespace fsmcheck::xstate {
namespace {

OwnEvent ofState(std::string_view prefix, std::string_view id, std::string_view suffix) {
  OwnEvent event{.namesState = true};
  for (size_t start = 0; start != std::string_view::npos;) {
    event.names.push_back(fmt::format("{}{}{}", prefix, id.substr(start), suffix));
    if (start = id.find('.', start); start != std::string_view::npos) ++start;
  }
  return event;
}

OwnEvent ofInvocation(std::string_view prefix, std::string_view id) {
  constexpr std::string_view kMark = ":invocation[";
  const auto numbered = [&](std::string_view state, std::string_view number) {
    return ofState(prefix, state, number == "0" ? "" : fmt::format(".{}", number));
  };
  if (const size_t mark = id.find(kMark); mark != std::string_view::npos && id.ends_with(']')) {
    const std::string_view number = id.substr(mark + kMark.size());
    return numbered(id.substr(0, mark), number.substr(0, number.size() - 1));
  }
  const size_t digits = id.find_first_not_of("0123456789");
  if (digits > 0 && digits != std::string_view::npos && id[digits] == '.')
    return numbered(id.substr(digits + 1), id.substr(0, digits));
  return {{fmt::format("{}{}", prefix, id)}};
}

}  // namespace

OwnEvent readOwnEvent(std::string_view type) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [own, ours] : {Pair{"xstate.done.actor.", "done.invoke."},
                                  {"done.invoke.", "done.invoke."},
                                  {"xstate.error.actor.", "error.invoke."},
                                  {"error.platform.", "error.invoke."},
                                  {"xstate.snapshot.", "snapshot.invoke."}}) {
    if (type.starts_with(own)) return ofInvocation(ours, type.substr(own.size()));
  }
  for (const auto& [opening, closing] : {Pair{"xstate.after.", "."}, {"xstate.after(", ")#"}}) {
    const size_t end = type.find(closing, opening.size());
    if (!type.starts_with(opening) || end == std::string_view::npos) continue;
    const std::string_view delay = type.substr(opening.size(), end - opening.size());
    return ofState(fmt::format("after.{}.", delay), type.substr(end + closing.size()), "");
  }
  return {};
}

}  // namespace fsmcheck::xstate
