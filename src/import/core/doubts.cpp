#include "import/core/doubts.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace fsmcheck {

void Doubts::warn(Place place, std::string message, std::string_view hint) {
  add(Diagnostic::Severity::Warning, place, std::move(message), hint);
}

void Doubts::note(Place place, std::string message, std::string_view hint) {
  add(Diagnostic::Severity::Note, place, std::move(message), hint);
}

void Doubts::add(Diagnostic::Severity severity, Place place, std::string message, std::string_view hint) {
  constexpr size_t kMostShown = 3;
  auto kind = std::find_if(kinds_.begin(), kinds_.end(),
                           [&](const Kind& each) { return each.severity == severity && each.hint == hint; });
  if (kind == kinds_.end()) kind = kinds_.insert(kind, {severity, std::string(hint)});
  if (std::any_of(kind->shown.begin(), kind->shown.end(), [&](const auto& each) { return each.second == message; }))
    return;
  if (kind->shown.size() < kMostShown) {
    kind->shown.emplace_back(place, std::move(message));
  } else {
    ++kind->others;
  }
}

void Doubts::withdraw(std::string_view hint) {
  std::erase_if(kinds_, [&](const Kind& kind) { return kind.hint == hint; });
}

void Doubts::assume(Place place, std::string_view text) {
  if (std::none_of(assumptions_.begin(), assumptions_.end(), [&](const auto& each) { return each.text == text; }))
    assumptions_.push_back({std::string(text), place});
}

void Doubts::report(Diagnostics& diagnostics, syntax::Machine& machine) const {
  machine.assumptions = assumptions_;
  for (const Kind& kind : kinds_) {
    for (const auto& each : kind.shown) {
      const bool counts = kind.others > 0 && &each == &kind.shown.back();
      diagnostics.add(diagnose(kind.severity, each.first,
                               counts ? fmt::format("{} (and {} more like it)", each.second, kind.others) : each.second,
                               kind.hint));
    }
  }
}

}  // namespace fsmcheck
