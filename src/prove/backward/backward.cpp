// Backward reachability with approximations (BRAB: Conchon, Goel, Krstić, Mebsout and Zaïdi, 2013), with no solver.
//
// Every box from which a step leads into a forbidden box must be forbidden too. Each is first widened as far as some
// known reachable states allow, which guesses the small lemmas that protocols have. A wrong guess shows as a known
// state that steps into it; that makes another state known, and the guess is made again. What remains is inductive.
#include "prove/backward/backward.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <random>

#include "base/tuning.hpp"
#include "prove/backward/samples.hpp"
#include "solver/certificate.hpp"
#include "solver/encode/encoding.hpp"
#include "solver/encode/layout.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

using namespace backward;

class Proof {
 public:
  Proof(const System& system, const Goal& goal, const Budget& budget)
      : system_(system),
        budget_(budget),
        relevant_(relevantVariables(system, termsOf(goal))),
        boxes_(system),
        ways_(system, relevant_, boxes_, budget),
        samples_(boxes_, system.variables.size()),
        byVariable_(system.variables.size()) {
    for (const Box& box : boxes_.of(std::get<ReachGoal>(goal.what).state)) pending_.push_back({box});
    for (const Box& box : ways_.faulty()) {
      if (goal.faults) pending_.push_back({box});
    }
  }

  /// An inductive invariant that rules the goal out.
  Term run() {
    for (int walk = 0; walk < tuning::kSamplingWalks; ++walk) walkFrom(startWithin({}).value(), tuning::kSamplingSteps);
    for (size_t done = 0; !pending_.empty(); ++done) {
      constexpr size_t kWeighEvery = 1 << 16;
      if (done % 64 == 0) budget_.check();
      if (done % kWeighEvery == kWeighEvery - 1) budget_.require(0);
      Duty duty = std::move(pending_.front());
      pending_.pop_front();
      if (duty.owner == kNone || guesses_[duty.owner].stands) discharge(std::move(duty));
    }
    std::vector<Term> lemmas;
    for (const uint32_t guess : needed()) lemmas.push_back(!boxes_.termOf(guesses_[guess].box));
    return system_.terms->all(lemmas);
  }

 private:
  /// A box that must be forbidden, because `way` leads from it into the guess `owner`, or because it is the goal.
  struct Duty {
    Box box;
    uint32_t owner = kNone;
    uint32_t way = 0;
  };
  struct Guess {
    Box box;
    std::vector<Duty> covers;
    bool stands = true;
  };

  void discharge(Duty duty) {
    for (const Side& side : duty.box) {
      for (const uint32_t index : byVariable_[side.variable]) {
        if (liesWithin(duty.box, guesses_[index].box)) return guesses_[index].covers.push_back(std::move(duty));
      }
    }
    std::optional<Point> known = samples_.within(duty.box);
    if (!known) known = startWithin(duty.box);
    if (known && duty.owner == kNone) throw Undecided("there is no proof, for a witness exists");
    if (known) {
      return walkFrom(ways_.after(duty.way, *known), tuning::kStepsPastRefutation);
    }

    Box box = samples_.widen(duty.box);
    if (const auto start = startWithin(box)) {
      pending_.push_front(std::move(duty));
      return walkFrom(*start, 0);
    }
    if (guesses_.size() == tuning::kMostBackwardLemmas) throw Undecided("no short lemmas were found");
    const auto index = static_cast<uint32_t>(guesses_.size());
    for (const uint32_t way : ways_.into(box)) {
      for (Box& source : ways_.before(way, box)) {
        if (!liesWithin(source, box)) pending_.push_back({std::move(source), index, way});
      }
    }
    byVariable_[box.front().variable].push_back(index);
    guesses_.push_back({std::move(box), {std::move(duty)}});
  }

  /// Learns that the point and some steps on from it are reachable, and withdraws the guesses that they refute.
  void walkFrom(Point point, int steps) {
    for (std::vector<uint32_t> enabled;; enabled.clear()) {
      samples_.add(point);
      for (std::vector<uint32_t>& indices : byVariable_) {
        std::erase_if(indices, [&](uint32_t index) {
          Guess& guess = guesses_[index];
          if (!contains(guess.box, point)) return false;
          guess.stands = false;
          for (Duty& duty : std::exchange(guess.covers, {})) pending_.push_front(std::move(duty));
          return true;
        });
      }
      for (uint32_t way = 0; steps > 0 && way < ways_.size(); ++way) {
        if (ways_.isEnabled(way, point)) enabled.push_back(way);
      }
      if (enabled.empty()) return;
      if (--steps % 16 == 0) budget_.check();
      point = ways_.after(enabled[random_() % enabled.size()], point);
    }
  }

  std::optional<Point> startWithin(const Box& box) {
    const auto startsOf = [&](uint32_t variable) {
      const std::vector<Number>& initial = system_.variables[variable].initial;
      Values values = initial.empty() ? boxes_.allOf(variable) : 0;
      for (const Number& value : initial) values |= Values{1} << boxes_.indexOf(variable, value);
      return values;
    };
    if (std::any_of(box.begin(), box.end(),
                    [&](const Side& side) { return (side.values & startsOf(side.variable)) == 0; }))
      return std::nullopt;
    Point point(system_.variables.size());
    const auto pick = [&](uint32_t variable, Values values) {
      for (unsigned skipped = random_() % std::popcount(values); skipped > 0; --skipped) values &= values - 1;
      point[variable] = std::countr_zero(values);
    };
    for (uint32_t variable = 0; variable < point.size(); ++variable) {
      if (relevant_[variable]) pick(variable, startsOf(variable));
    }
    for (const Side& side : box) pick(side.variable, side.values & startsOf(side.variable));
    return point;
  }

  /// The guesses that the goal leans on, directly or not. The rest served only those that were withdrawn.
  std::vector<uint32_t> needed() const {
    std::vector<std::vector<uint32_t>> supports(guesses_.size() + 1);
    for (uint32_t index = 0; index < guesses_.size(); ++index) {
      for (const Duty& duty : guesses_[index].covers)
        supports[std::min<size_t>(duty.owner, guesses_.size())].push_back(index);
    }
    std::vector<bool> seen(guesses_.size());
    std::vector<uint32_t> found;
    const auto visit = [&](size_t owner) {
      for (const uint32_t index : supports[owner]) {
        if (!seen[index]) found.push_back(index);
        seen[index] = true;
      }
    };
    visit(guesses_.size());
    for (size_t next = 0; next < found.size(); ++next) visit(found[next]);
    return found;
  }

  const System& system_;
  const Budget& budget_;
  const std::vector<bool> relevant_;
  Boxes boxes_;
  Ways ways_;
  Samples samples_;
  std::minstd_rand random_;
  std::deque<Duty> pending_;
  std::vector<Guess> guesses_;
  std::vector<std::vector<uint32_t>> byVariable_;  // The guesses that stand, by their first side.
};

class BackwardProver : public Engine {
 public:
  explicit BackwardProver(const System& system) : system_(system) {}

  const char* name() const override { return "sat"; }

  bool suits(const Goal& goal) const override {
    const auto* reach = std::get_if<ReachGoal>(&goal.what);
    if (!reach || !reach->step.isFalse() || !goal.latches.empty() || !system_.unsettled.isFalse()) return false;
    if (!system_.start.isNull()) return false;
    const std::vector<bool> relevant = relevantVariables(system_, termsOf(goal));
    for (size_t i = 0; i < relevant.size(); ++i) {
      if (relevant[i] && !countValues(system_.variables[i].term, Boxes::kMostValues)) return false;
    }
    return true;
  }

  Outcome solve(const Goal& goal, const Budget& budget, Headway& /*headway*/) override {
    const Term invariant = Proof(system_, goal, budget).run();
    Encoding encoding(system_, goal, {layOut(system_, goal, true)}, budget);
    Certificate certificate{encoding.shared(), {{encoding.lift(invariant), SolverKind::Sat}}};
    return {
        .proved = true, .method = "induction", .certificate = std::make_shared<Certificate>(std::move(certificate))};
  }

 private:
  const System& system_;
};

}  // namespace

std::unique_ptr<Engine> makeBackwardProver(const System& system) { return std::make_unique<BackwardProver>(system); }

}  // namespace fsmcheck
