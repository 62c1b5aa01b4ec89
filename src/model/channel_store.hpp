// What sending and receiving do to the variable that holds a channel's messages.
#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"

namespace fsmcheck::model {

/// A fifo is a list. A bag is a count for each message or, where there are too many of those, a sorted list.
TypePtr channelContents(Channel::Kind kind, const TypePtr& messages, uint32_t capacity, Terms& terms);

/// One message, which has the scalars `arguments`, and its channel, which is not `sync`.
class ChannelStore {
 public:
  ChannelStore(const Model& model, uint32_t message, std::span<const Term> arguments, Place place);

  Term isFull() const;
  /// Whether it can be received.
  Term isOffered() const;
  std::vector<Statement> add() const;
  std::vector<Statement> remove() const;
  /// Changes nothing, but clashes with another machine's use of the channel in the same step.
  Statement touch() const { return assign(0, {slot(0)}); }

 private:
  Term slot(uint32_t offset) const { return model_.slots[held_.firstSlot + offset].term; }
  std::vector<Term> cell(uint32_t position) const;
  Term isAt(uint32_t position) const;
  Statement assign(uint32_t offset, std::vector<Term> values) const;
  std::vector<Statement> count(int64_t change) const;

  const Model& model_;
  Terms& terms_;
  uint32_t variable_;
  const Variable& held_;
  const Type& type_;
  std::vector<Term> scalars_;  // Of the message among all of the channel's.
  Place place_;
};

}  // namespace fsmcheck::model
