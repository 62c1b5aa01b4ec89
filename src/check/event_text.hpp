// Reads an event with its arguments as a person or a log writes it: `PAY(3, true)` or `PAY(amount = 3, urgent = true)`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "model/data/text.hpp"
#include "model/model.hpp"

namespace fsmcheck {

struct EventCall {
  uint32_t event = 0;
  std::vector<Number> arguments;  // One for each of its parameters.
};

using model::ArgumentText;
using model::trimmed;

/// Throws InputError if they do not fit the event.
std::vector<Number> readArguments(const model::Event& event, std::span<const ArgumentText> given);

class EventReader {
 public:
  explicit EventReader(const model::Model& model);

  /// Nothing if there is no such event. Throws InputError if the arguments do not fit it.
  std::optional<EventCall> read(std::string_view text) const;
  /// The same for a name with no arguments after it.
  std::optional<uint32_t> eventNamed(std::string_view name) const;
  bool isDeclared(std::string_view name) const { return find(name).has_value(); }
  /// Throws the InputError for text that names no event.
  [[noreturn]] void refuse(std::string_view text) const;

 private:
  std::optional<uint32_t> find(std::string_view name) const;
  /// The event that stands for a name which an XState or SCXML chart does not mention: for `a.b` that is `a.b.*`, then
  /// `a.*`, then in SCXML `a`, then `*`.
  std::optional<uint32_t> findPattern(std::string_view name) const;

  const model::Model& model_;
  absl::flat_hash_map<std::string, uint32_t> byName_;
};

/// `PAY(amount, urgent)`.
std::string signatureOf(const model::Event& event);

/// The start of a long text, for a message.
std::string shortened(std::string_view text);

/// The parts between the commas that are outside brackets and quotes, trimmed. Blank ones are left out.
std::vector<std::string> splitAtCommas(std::string_view list);

}  // namespace fsmcheck
