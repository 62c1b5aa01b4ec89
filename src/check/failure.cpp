// From the whole formula inwards: while one operand at one position accounts for a part's value, the blame passes to
// it. The tableau says what each part's value is, so no operator's meaning is stated again here.
#include "check/failure.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "certify/witness.hpp"
#include "model/dissection.hpp"
#include "syntax/printer.hpp"
#include "system/monitor.hpp"
#include "system/timing.hpp"

namespace fsmcheck {
namespace {

class FailureSearch {
 public:
  FailureSearch(const LoadedSpec& spec, const Execution& witness, bool ends, Enabledness enabledness)
      : spec_(spec),
        witness_(witness),
        last_(witness.steps.size()),
        observed_({}, witness),
        enabledness_(std::move(enabledness)),
        dissection_(spec.model) {
    enabledness_.neverEnds = !ends;
  }

  std::optional<Failure> find(const model::Query& query) {
    for (const syntax::ExprPtr& line : query.written->formulas) {
      part_ = dissection_.partOf(*line);
      if (!has(part_, false, 0)) continue;
      while (narrow()) continue;
      return describe();
    }
    return std::nullopt;
  }

 private:
  using Part = model::Dissection::Part;
  using Kind = syntax::ExprKind;

  struct NoStep {};  // Thrown for a term that reads the step after the last.
  struct Premise {
    std::string text;
    size_t position = 0;
    size_t step = 0;
  };

  /// When a deadline's time starts: as its position is reached, with the step that leaves it, or whichever is worse.
  enum class Onset : uint8_t { Position, Step, Either };

  static bool isBeyondTableau(const Formula& formula) {
    return formula.kind == Formula::Kind::Possibly || formula.within ||
           std::ranges::any_of(formula.operands, isBeyondTableau);
  }

  /// By position, whether the trace shows that the formula has this value. A prefix leaves some with neither.
  std::vector<bool> positionsWith(const Formula& formula, bool value, bool onlyFirst = false) {
    if (isBeyondTableau(formula)) return value ? std::vector<bool>(last_ + 1) : refutations(formula, Onset::Either);
    const Goal goal = valueGoal(spec_.system, enabledness_, formula, value, onlyFirst);
    return positionsMeeting(std::get<TraceGoal>(goal.what), Observed(goal, witness_), witness_);
  }

  /// For the few forms in which `possibly` and `within` may stand.
  std::vector<bool> refutations(const Formula& formula, Onset onset) {
    if (!isBeyondTableau(formula)) return positionsWith(formula, false);
    if (formula.within) return misses(formula, onset);
    std::vector<bool> found(last_ + 1);
    if (formula.kind == Formula::Kind::Possibly) {
      found[last_] = true;  // The counterexample ends where the way is lost.
      return found;
    }
    const bool hasPremise = formula.kind == Formula::Kind::Implies;
    if (hasPremise && readsStep(formula.operands[0])) onset = Onset::Step;
    if (formula.kind == Formula::Kind::Next) onset = Onset::Position;
    const std::vector<bool> isAsked =
        hasPremise ? positionsWith(formula.operands[0], true) : std::vector(last_ + 1, true);
    for (const Formula& operand : std::span(formula.operands).subspan(hasPremise ? 1 : 0)) {
      const std::vector<bool> own = refutations(operand, onset);
      for (size_t i = 0; i <= last_; ++i) found[i] = found[i] || (own[i] && isAsked[i]);
    }
    if (formula.kind == Formula::Kind::Next) {
      found.erase(found.begin());
      found.push_back(false);
    }
    for (size_t i = last_; formula.kind == Formula::Kind::Always && i-- > 0;) found[i] = found[i] || found[i + 1];
    return found;
  }

  std::vector<bool> misses(const Formula& deadline, Onset onset) {
    const bool isLasting = deadline.kind == Formula::Kind::Always;
    const bool startsWithStep = onset == Onset::Either ? isLasting : onset == Onset::Step;
    const std::vector<bool> settles = positionsWith(deadline.operands[0], !isLasting);
    std::vector<bool> found(last_ + 1);
    std::optional<size_t> next;  // Where it is next broken, or answered.
    for (size_t i = last_ + 1; i-- > 0;) {
      if (settles[i]) next = i;
      const Number due = (startsWithStep ? timeLeaving(i) : timeReaching(i)) + *deadline.within;
      found[i] = isLasting ? next && timeReaching(*next) <= due
                 : next    ? *next > i && isPause(*next - 1) && timeLeaving(*next - 1) >= due
                           : timeLeaving(last_) > due || !enabledness_.neverEnds;
    }
    return found;
  }

  Number timeReaching(size_t position) const { return witness_.state(position)[spec_.system.timing->now()]; }
  Number waitAt(size_t position) const {
    return position < last_ ? witness_.steps[position].held() : witness_.lastWait;
  }
  bool isPause(size_t position) const { return position < last_ && witness_.steps[position].isPause(); }
  Number timeLeaving(size_t position) const { return timeReaching(position) + waitAt(position); }

  bool has(const Part& part, bool value, size_t position) {
    if (part.formula.kind != Formula::Kind::StateAtom)
      return positionsWith(part.formula, value, position == 0)[position];
    return valueAt(part.formula.atom, position).isTrue() == value;
  }

  Number valueAt(Term term, size_t position) {
    const Term plain = enabledness_.resolve(term);
    if (position == last_ && witness_.loop) position = *witness_.loop;
    if (position == last_ && plain.mentionsStep()) throw NoStep();
    return observed_.value(plain, position);
  }

  /// The first of them from here on, round the loop if there is one.
  std::optional<size_t> firstAhead(const std::vector<bool>& positions) const {
    const size_t end = witness_.loop ? last_ : last_ + 1;
    for (size_t i = position_; i < end; ++i) {
      if (positions[i]) return i;
    }
    for (size_t i = witness_.loop.value_or(position_); i < position_; ++i) {
      if (positions[i]) return i;
    }
    return std::nullopt;
  }

  std::optional<size_t> lastBehind(const std::vector<bool>& positions) const {
    for (size_t i = position_ + 1; i-- > 0;) {
      if (positions[i]) return i;
    }
    return std::nullopt;
  }

  bool passTo(Part& part, bool value, std::optional<size_t> position) {
    if (!position || !has(part, value, *position)) return false;
    part_ = std::move(part);
    value_ = value;
    position_ = *position;
    return true;
  }

  bool passToFirst(std::vector<Part>& operands) {
    for (Part& operand : operands) {
      const bool isCase = !operand.present.isNull();
      if ((isCase && !holdsHere(operand.present)) || !passTo(operand, value_, position_)) continue;
      if (isCase) bind(*part_.context.bindings);
      return true;
    }
    return false;
  }

  bool holdsHere(Term term) {
    try {
      return valueAt(term, position_).isTrue();
    } catch (const NoStep&) {
      return false;
    }
  }

  void bind(const model::Binding& binding) {
    bindings_.push_back({std::string(binding.name),
                         model::shownValue(binding.value, [&](Term term) { return valueAt(term, position_); })});
  }

  /// Passes the blame on, if it can.
  bool narrow() {
    if (std::optional<Part> body = dissection_.expansion(part_)) {
      const std::string use = syntax::print(*part_.expr);
      if (!passTo(*body, value_, position_)) return false;
      if (within_.empty()) within_ = use;
      return true;
    }
    model::Dissection::Split split = dissection_.split(part_);
    std::vector<Part>& operands = split.operands;
    kind_ = split.kind;
    if (operands.empty()) return false;
    const auto passAhead = [&](Part& part) {
      return passTo(part, value_, firstAhead(positionsWith(part.formula, value_)));
    };
    switch (split.kind) {
      case Kind::Not: return passTo(operands[0], !value_, position_);
      case Kind::And:
      case Kind::All: return !value_ && passToFirst(operands);
      case Kind::Or:
      case Kind::Some: return value_ && passToFirst(operands);
      case Kind::Implies: return !value_ && passToConclusion(operands);
      case Kind::If:
        return (has(operands[0], true, position_) && passTo(operands[1], value_, position_)) ||
               (has(operands[0], false, position_) && passTo(operands[2], value_, position_));
      case Kind::Always: return !value_ && passAhead(operands[0]);
      case Kind::Eventually: return value_ && passAhead(operands[0]);
      case Kind::Until: return passAhead(operands[value_ ? 1 : 0]);
      case Kind::Next: return passTo(operands[0], value_, following());
      case Kind::Previously: return position_ > 0 && passTo(operands[0], value_, position_ - 1);
      case Kind::Once: return value_ && passTo(operands[0], true, lastBehind(positionsWith(operands[0].formula, true)));
      case Kind::Initially: return passTo(operands[0], value_, 0);
      default: return false;
    }
  }

  std::optional<size_t> following() const {
    if (position_ < last_) return position_ + 1;
    return witness_.loop ? std::optional(*witness_.loop + 1) : std::nullopt;
  }

  bool passToConclusion(std::vector<Part>& operands) {
    if (!passTo(operands[1], false, position_)) return false;
    premise_ = Premise{syntax::print(*operands[0].expr), position_, stepOf(operands[0].formula)};
    return true;
  }

  /// A trace shows a step in the row of the position that it leads to.
  size_t stepOf(const Formula& formula) const {
    const bool awaitsClock =
        !formula.atom.isNull() && formula.atom.mentionsClock() && waitAt(position_) > 0 && !isPause(position_);
    return awaitsClock ? position_ + 1 : readsStep(formula) ? following().value_or(position_) : position_;
  }
  static bool readsStep(const Formula& formula) {
    return formula.kind == Formula::Kind::StepAtom ||
           (formula.kind <= Formula::Kind::Iff && std::ranges::any_of(formula.operands, readsStep));
  }

  std::string reason() {
    const bool isCutOff = !following() && (kind_ == Kind::Next || readsStep(part_.formula));
    if (isCutOff && !enabledness_.neverEnds) return "no step follows";
    if (part_.formula.within) {
      const bool isAnswered = last_ > 0 && positionsWith(part_.formula.operands[0], true)[last_];
      if (isAnswered || enabledness_.neverEnds)
        return fmt::format("it is still owed at time {}", timeLeaving(isAnswered ? last_ - 1 : last_).toString());
    }
    if ((kind_ == Kind::Eventually || kind_ == Kind::Until) && !value_)
      return witness_.loop ? "the loop puts it off for ever" : "the trace ends first";
    if (kind_ == Kind::Possibly) return "no trace from here gets there";
    if (kind_ == Kind::Previously && position_ == 0) return "nothing comes before the start";
    try {
      const auto valuation = [&](Term term) { return valueAt(term, position_); };
      return fmt::format("{}", fmt::join(dissection_.readings(part_, valuation, kind_ == Kind::Iff), ", "));
    } catch (const NoStep&) {
      return "";
    }
  }

  Failure describe() {
    Failure failure{stepOf(part_.formula), syntax::print(*part_.expr), part_.expr->place.location(), bindings_,
                    value_ ? "is true" : "is false"};
    if (!within_.empty()) failure.message += fmt::format(" in '{}'", within_);
    if (premise_) {
      // What is owed from an event on is owed from that event's row.
      if (premise_->position == position_ && isFuture(part_.formula.kind)) failure.step = premise_->step;
      failure.message += fmt::format(", though '{}' holds", premise_->text);
      if (premise_->step != failure.step) failure.message += fmt::format(" at step {}", premise_->step);
    }
    if (const std::string why = reason(); !why.empty()) failure.message += ": " + why;
    return failure;
  }

  const LoadedSpec& spec_;
  const Execution& witness_;
  const size_t last_;
  const Observed observed_;
  Enabledness enabledness_;
  model::Dissection dissection_;

  // The blame: this part has this value at this position.
  Part part_;
  bool value_ = false;
  size_t position_ = 0;
  Kind kind_ = Kind::True;
  std::vector<Argument> bindings_;
  std::optional<Premise> premise_;  // The innermost that it stands under.
  std::string within_;              // The outermost use of a `def` that it stands in.
};

}  // namespace

std::optional<Failure> failureOf(const LoadedSpec& spec, const model::Query& query, const Execution& witness, bool ends,
                                 Enabledness enabledness) {
  return query.written ? FailureSearch(spec, witness, ends, std::move(enabledness)).find(query) : std::nullopt;
}

}  // namespace fsmcheck
