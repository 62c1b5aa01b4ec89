// Runs statements on terms rather than values, which turns their sequence into one simultaneous effect.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

class EffectBuilder {
 public:
  /// The effect is only ever used where `context` holds, so a hazard that this rules out is dropped. Each `any` takes
  /// its Input leaf from `inputCount`.
  EffectBuilder(const model::Model& model, uint32_t machine, uint32_t& inputCount, Term context);

  void run(std::span<const model::Statement> statements);
  /// Whatever `then` does to this builder happens where `condition` holds, and `otherwise` where it does not.
  void branch(Term condition, absl::FunctionRef<void()> then, absl::FunctionRef<void()> otherwise);

  /// `term` over the variables as the statements so far have left them.
  Term read(Term term) const;
  /// The same, and it adds the hazards of evaluating it.
  Term evaluate(const model::Checked& checked);

  // These take terms that have been read already.
  /// `variable` is a State leaf. No range is checked.
  void assign(Term variable, Term value);
  void addHazard(Hazard hazard);
  void output(uint32_t index);
  /// A new choice of the effect.
  Term choose(Sort sort, const Interval& range);
  /// The conditions of the branches that lead here.
  Term path() const { return path_; }

  /// Gives the meaning of the Scratch leaves that stand for a statechart's states, over the state before the effect.
  void readStatesWith(std::function<Term(uint32_t)> isActiveNow) { isActiveNow_ = std::move(isActiveNow); }
  /// The events that a statechart's statements have raised, in order.
  std::vector<Mark>& raised() { return raised_; }

  Effect finish() &&;

 private:
  struct Written {
    Term variable;
    Term value;  // What it holds now, whether or not `when` does.
    Term when;
  };
  using Writes = std::map<uint32_t, Written>;

  Written current(Term variable) const;
  Writes writesOf(Term condition, absl::FunctionRef<void()> work);
  void store(const model::Statement& statement);
  std::vector<Term> readAll(std::span<const Term> terms) const;
  Term chosen(Term local, std::span<const Term> ends);
  void transfer(const model::Statement& statement);

  const model::Model& model_;
  Terms& terms_;
  uint32_t machine_;
  uint32_t& inputCount_;
  Term context_;
  Term path_;
  std::vector<Writes> layers_{1};  // What each open branch has written, the outermost first.
  absl::flat_hash_map<Term, Term> locals_;
  Effect effect_;
  absl::flat_hash_set<Term> hazardConditions_;
  std::vector<Mark> raised_;
  std::function<Term(uint32_t)> isActiveNow_;
};

}  // namespace fsmcheck
