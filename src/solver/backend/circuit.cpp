#include "solver/backend/circuit.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include <cadical.hpp>

namespace fsmcheck {
namespace {

bool byVariable(Literal a, Literal b) { return std::pair(std::abs(a), a) < std::pair(std::abs(b), b); }

std::unique_ptr<CaDiCaL::Solver> makeCadical() {
  // Its constructor writes to static variables.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return std::make_unique<CaDiCaL::Solver>();
}

}  // namespace

class Circuit::Sat final : public CaDiCaL::Terminator {
 public:
  Sat(const Budget& budget, Workload workload) : budget_(budget) {
    solver->set("quiet", 1);
    solver->set("lucky", 0);
    solver->set("factor", 0);  // Versions that know this option would make variables of their own.
    solver->set("phase", 0);   // Most actions do not fire, and most states are not the current one.
    // Profiling reads the process's clock, a system call, several times in each check.
    solver->set("profile", 0);
    if (workload == Workload::ManyEasy) solver->set("inprocessing", 0);
    solver->connect_terminator(this);
  }

  bool terminate() override {
    if (++polls_ % 2048 == 0 && !budget_.affords(0)) stopReason = "out of memory";
    if (!stopReason) stopReason = budget_.stopReason();
    return stopReason != nullptr;
  }

  const std::unique_ptr<CaDiCaL::Solver> solver = makeCadical();
  const char* stopReason = nullptr;

 private:
  const Budget& budget_;
  uint32_t polls_ = 0;
};

Circuit::Circuit(const Budget& budget, Workload workload)
    : sat_(std::make_unique<Sat>(budget, workload)), pulse_(budget) {
  sat_->solver->add(kTrue);
  sat_->solver->add(0);
}

Circuit::~Circuit() = default;

Literal Circuit::fresh() {
  pulse_.beat();
  return ++last_;
}

Literal Circuit::all(Literals inputs) {
  std::sort(inputs.begin(), inputs.end(), byVariable);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  if (!inputs.empty() && inputs[0] == kFalse) return kFalse;
  if (!inputs.empty() && inputs[0] == kTrue) inputs.erase(inputs.begin());
  if (inputs.size() < 2) return inputs.empty() ? kTrue : inputs[0];
  const auto opposed = [](Literal a, Literal b) { return a == -b; };
  if (std::adjacent_find(inputs.begin(), inputs.end(), opposed) != inputs.end()) return kFalse;

  Literal& gate = conjunctions_[inputs];
  if (gate != 0) return gate;
  gate = fresh();
  for (Literal& input : inputs) {
    require({-gate, input});
    input = -input;
  }
  inputs.push_back(gate);
  require(inputs);
  return gate;
}

Literal Circuit::any(Literals inputs) {
  for (Literal& input : inputs) input = -input;
  return -all(std::move(inputs));
}

Literal Circuit::differ(Literal a, Literal b) {
  if (byVariable(b, a)) std::swap(a, b);
  return choose(a, -b, b);
}

Literal Circuit::choose(Literal condition, Literal then, Literal otherwise) {
  if (condition < 0) return choose(-condition, otherwise, then);
  if (condition == kTrue || then == otherwise) return then;
  if (then < 0) return -choose(condition, -then, -otherwise);
  if (then == kTrue || then == condition) return any({condition, otherwise});
  if (otherwise == kFalse || otherwise == condition) return all({condition, then});
  if (otherwise == kTrue || otherwise == -condition) return any({-condition, then});

  Literal& gate = choices_[{condition, then, otherwise}];
  if (gate != 0) return gate;
  gate = fresh();
  for (const int sign : {1, -1}) {
    require({-condition, -sign * then, sign * gate});
    require({condition, -sign * otherwise, sign * gate});
    // Implied, but it propagates before the condition is known.
    if (then != -otherwise) require({-sign * then, -sign * otherwise, sign * gate});
  }
  return gate;
}

Literal Circuit::majority(Literal a, Literal b, Literal c) {
  std::array inputs = {a, b, c};
  std::sort(inputs.begin(), inputs.end(), byVariable);
  const auto [x, y, z] = inputs;
  if (x == y || y == z) return y;
  if (x == -y) return z;
  if (y == -z) return x;
  if (x < 0) return -majority(-x, -y, -z);
  if (x == kTrue) return any({y, z});

  Literal& gate = majorities_[inputs];
  if (gate != 0) return gate;
  gate = fresh();
  for (const int sign : {1, -1}) {
    for (size_t i = 0; i < 3; ++i) require({-sign * inputs[i], -sign * inputs[(i + 1) % 3], sign * gate});
  }
  return gate;
}

std::vector<Gate> Circuit::gates() const {
  std::vector<Gate> all(last_ + 1);
  const auto add = [&](Gate::Kind kind, const auto& made) {
    for (const auto& [inputs, gate] : made) all[gate] = {kind, {inputs.begin(), inputs.end()}};
  };
  add(Gate::Kind::All, conjunctions_);
  add(Gate::Kind::Choice, choices_);
  add(Gate::Kind::Majority, majorities_);
  return all;
}

void Circuit::require(const Literals& clause) {
  for (const Literal literal : clause) sat_->solver->add(literal);
  sat_->solver->add(0);
}

bool Circuit::solve(std::span<const Literal> assumptions, std::span<const Literal> someOf) {
  constexpr int kSatisfiable = 10;
  CaDiCaL::Solver& solver = *sat_->solver;
  for (const Literal literal : assumptions) solver.assume(literal);
  for (const Literal literal : someOf) solver.constrain(literal);
  if (!someOf.empty()) solver.constrain(0);
  const int status = sat_->terminate() ? 0 : solver.solve();
  if (status == 0) throw Undecided(sat_->stopReason ? sat_->stopReason : "CaDiCaL gave up");
  return status == kSatisfiable;
}

bool Circuit::holds(Literal literal) { return (sat_->solver->val(std::abs(literal)) > 0) == (literal > 0); }

bool Circuit::needed(Literal assumption) { return sat_->solver->failed(assumption); }

}  // namespace fsmcheck
