// Adds leaves to a relation under construction.
#pragma once

#include <memory>
#include <string>

#include "solver/encode/symbolic.hpp"
#include "solver/relation.hpp"

namespace fsmcheck {

class RelationBuilder {
 public:
  RelationBuilder() = default;
  RelationBuilder(const RelationBuilder&) = delete;
  RelationBuilder& operator=(const RelationBuilder&) = delete;

  const std::shared_ptr<Relation>& relation() const { return relation_; }
  Terms& store() const { return *relation_->terms; }

  /// A Bool register, whose `next` is still to be set.
  Term flag(std::string name, Term initial) {
    const Term leaf = state.plain(std::move(name), initial);
    slot(leaf).initial = initial;
    return leaf;
  }
  /// A register that starts at any value, and keeps it.
  Term guess(const std::string& name, Term like) {
    const Term leaf = state.plain(name, like);
    slot(leaf) = {leaf, start.plain(name, like), leaf};
    return leaf;
  }
  Term freeBool(std::string name) { return step.plain(std::move(name), store().boolean(true)); }
  Register& slot(Term leaf) { return relation_->registers[leaf.index()]; }

 private:
  Choices choicesOf(Role role) {
    return {store(), [this, role](const std::string& name, Sort sort, const Interval& range) {
              Relation& r = *relation_;
              std::vector<Term>& list = role == Role::Input ? r.inputs : r.startChoices;
              const Term leaf = store().leaf(role, role == Role::State ? r.registers.size() : list.size(), sort, range);
              role == Role::State ? r.registers.push_back({leaf}) : list.push_back(leaf);
              r.names.emplace(leaf, name);
              return leaf;
            }};
  }

  std::shared_ptr<Relation> relation_ = std::make_shared<Relation>();

 public:
  Choices start = choicesOf(Role::Scratch);
  Choices state = choicesOf(Role::State);
  Choices step = choicesOf(Role::Input);
};

}  // namespace fsmcheck
