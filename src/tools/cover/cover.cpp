// The suite: first the witnesses that only the engines could find, then a tour of the graph for all the rest. A target
// counts as covered only once the exact stepper has replayed a test that reaches it.
#include "fsmcheck/cover.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <stdexcept>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"
#include "system/stepper.hpp"
#include "tools/cover/authored.hpp"
#include "tools/cover/blame.hpp"
#include "tools/cover/boundaries.hpp"
#include "tools/cover/suite.hpp"
#include "tools/cover/tour/tour.hpp"

namespace fsmcheck {
namespace {

std::shared_ptr<const Diagnostic> note(Place place, std::string message) {
  return std::make_shared<const Diagnostic>(diagnose(Diagnostic::Severity::Note, place, std::move(message)));
}

std::string_view fileOf(Place place) { return place.source ? place.source->path() : std::string_view(); }

struct Test {
  Path path;
  Trace trace;
  std::vector<uint32_t> reached;  // Targets.
};
using OnTest = std::function<void(const Test&)>;

class SuiteBuilder {
 public:
  SuiteBuilder(const Spec& spec, Criterion criterion, Survey& survey, const OnTest& onTest)
      : spec_(spec.loaded()),
        model_(spec_.model),
        survey_(survey),
        targets_(survey.targets()),
        onTest_(onTest),
        coverage_{spec, criterion},
        boundaries_(criterion == Criterion::States ? std::vector<Boundary>() : boundariesOf(spec_, targets_)),
        missing_(targets_.size() + boundaries_.size()),
        firstTests_(missing_.size(), kNone) {
    positions_.reserve(model_.transitions.size());
    for (const model::Transition& row : model_.transitions) {
      const Location at = row.place.location();
      positions_.emplace_back(at.line, at.column);
    }
  }

  Coverage build() {
    const std::vector<uint32_t> wanted = wantedTargets();
    for (const uint32_t target : wanted) missing_[target] = true;
    std::vector<PairNetwork> products;
    for (uint32_t i = 0; coverage_.criterion == Criterion::Pairs && i < model_.machines.size(); ++i)
      survey_.note(products.emplace_back(survey_.graph().network(), model_, i, targets_, survey_.budget()).network);

    std::vector<Path> paths = survey_.settle(wanted, survey_.budget());
    // A test of a boundary covers its transition too, so it goes first.
    const std::vector<Path> atBoundaries = settleBoundaries(survey_, boundaries_);
    paths.insert(paths.begin(), atBoundaries.begin(), atBoundaries.end());
    for (size_t i = 0; i < boundaries_.size(); ++i)
      missing_[targets_.size() + i] = boundaries_[i].standing == Survey::Standing::Reached;
    addWitnesses(std::move(paths));
    if (coverage_.criterion == Criterion::States) addTour(targets_.withStates(survey_.graph()));
    if (coverage_.criterion == Criterion::Transitions) addTour(survey_.graph().network());
    for (const PairNetwork& product : products) addTour(product.network, product.origins);

    const Answer fault = survey_.findFault(survey_.budget());
    if (fault.witness) dropAddedColumns(model_, coverage_.fault.emplace(describe(spec_, *fault.witness)));
    if (fault.verdict == Verdict::Unknown) coverage_.faultsUnknown = fault.method;
    listTransitions();
    if (coverage_.criterion == Criterion::States) listStates();
    if (coverage_.criterion == Criterion::Pairs) listPairs();
    listBoundaries();
    return std::move(coverage_);
  }

 private:
  std::vector<uint32_t> wantedTargets() const {
    std::vector<uint32_t> wanted;
    if (coverage_.criterion == Criterion::States) {
      forEachState([&](uint32_t machine, uint32_t state) { wanted.push_back(targets_.ofState(machine, state)); });
      return wanted;
    }
    for (uint32_t target = 0; target < targets_.firstState(); ++target) {
      if (targets_.isAuthored(target)) wanted.push_back(target);
    }
    for (uint32_t target = targets_.firstPair(); target < targets_.size(); ++target) wanted.push_back(target);
    return wanted;
  }

  void forEachState(absl::FunctionRef<void(uint32_t machine, uint32_t state)> visit) const {
    for (uint32_t machine = 0; machine < model_.machines.size(); ++machine) {
      for (uint32_t state = 0; state < model_.machines[machine].states.size(); ++state) {
        if (targets_.isAuthored(targets_.ofState(machine, state))) visit(machine, state);
      }
    }
  }

  /// Any thread may call it.
  Test replay(Path path) const {
    const std::optional<Execution> execution = execute(spec_.system, path);
    if (!execution || execution->faults()) throw std::logic_error("a test failed its replay");
    Test test{.trace = describe(spec_, *execution, [&](uint32_t index) {
                const auto [line, column] = positions_[index];
                return Location{std::string(fileOf(model_.transitions[index].place)), line, column};
              })};
    dropAddedColumns(model_, test.trace);
    targets_.forEachReached(path, *execution, [&](uint32_t target) { test.reached.push_back(target); });
    for (size_t i = 0; i < boundaries_.size(); ++i) {
      if (boundaries_[i].isMetBy(*execution)) test.reached.push_back(targets_.size() + i);
    }
    test.path = std::move(path);
    return test;
  }

  /// The longest go first, so that those which they contain are left out.
  void addWitnesses(std::vector<Path> paths) {
    std::stable_sort(paths.begin(), paths.end(),
                     [](const Path& a, const Path& b) { return a.firings.size() > b.firings.size(); });
    for (Path& path : paths) addTest(replay(std::move(path)));
  }

  /// `origins` gives the graph's edge for each of the network's, unless they are the same. Long walks are replayed on
  /// other threads while the earlier ones are handed over.
  void addTour(const search::Network& network, std::span<const uint32_t> origins = {}) {
    constexpr size_t kWorthAThread = 500;
    const unsigned jobs = survey_.budget().jobs();
    std::deque<std::future<Test>> pending;
    if (network.edges() == 0) return;
    for (search::Walk& walk : search::tour(network, missing_, survey_.budget())) {
      if (!origins.empty()) std::transform(walk.begin(), walk.end(), walk.begin(), [&](auto e) { return origins[e]; });
      const auto launch = jobs > 1 && walk.size() >= kWorthAThread ? std::launch::async : std::launch::deferred;
      pending.push_back(
          std::async(launch, [this, own = std::move(walk)] { return replay(survey_.graph().pathOf(own)); }));
      for (; pending.size() > jobs; pending.pop_front()) addTest(pending.front().get());
    }
    for (std::future<Test>& test : pending) addTest(test.get());
  }

  void addTest(Test test) {
    if (std::none_of(test.reached.begin(), test.reached.end(), [&](uint32_t target) { return missing_[target]; }))
      return;
    for (const uint32_t target : test.reached) {
      missing_[target] = false;
      firstTests_[target] = std::min<uint32_t>(firstTests_[target], coverage_.testCount);
    }
    ++coverage_.testCount;
    coverage_.stepCount += test.trace.steps.size();
    onTest_ ? onTest_(test) : coverage_.tests.push_back(std::move(test.trace));
  }

  Account accountOf(uint32_t target, Place place) const {
    if (firstTests_[target] != kNone) return {Account::Status::Covered, firstTests_[target]};
    if (survey_.standing(target) == Survey::Standing::Dead) return {Account::Status::Dead};
    if (survey_.standing(target) == Survey::Standing::Reached) throw std::logic_error("a test missed its target");
    return {Account::Status::Unknown, 0, note(place, survey_.method(target))};
  }

  /// Where a listed transition stands in the coverage.
  uint32_t positionOf(uint32_t transition) const {
    return std::ranges::lower_bound(coverage_.transitions, transition, {}, &Coverage::Transition::index) -
           coverage_.transitions.begin();
  }

  void listTransitions() {
    std::vector<uint32_t> dead;
    coverage_.transitions.reserve(model_.transitions.size());
    for (uint32_t index = 0; index < model_.transitions.size(); ++index) {
      if (!targets_.isAuthored(index) || (coverage_.criterion == Criterion::States && firstTests_[index] == kNone))
        continue;
      const model::Transition& row = model_.transitions[index];
      coverage_.transitions.push_back({index, model_.machines[row.machine].name, sourceName(model_, row),
                                       eventName(model_, row), model_.behaviours[row.behaviour].guardText,
                                       targetName(model_, row), fileOf(row.place), positions_[index].first,
                                       accountOf(index, row.place)});
      if (coverage_.transitions.back().account.status == Account::Status::Dead) dead.push_back(index);
    }
    std::vector<Blame> blames = blame(survey_, dead);
    for (size_t i = 0; i < dead.size(); ++i)
      coverage_.transitions[positionOf(dead[i])].account.reason = note(blames[i].place, std::move(blames[i].text));
  }

  void listStates() {
    forEachState([&](uint32_t machine, uint32_t index) {
      const model::State& state = model_.machines[machine].states[index];
      Account account = accountOf(targets_.ofState(machine, index), state.place);
      if (account.status == Account::Status::Dead) account.reason = note(state.place, "no trace reaches it");
      coverage_.states.push_back({model_.machines[machine].name, state.name, fileOf(state.place),
                                  state.place.location().line, std::move(account)});
    });
  }

  void listPairs() {
    for (uint32_t first = 0; first < model_.transitions.size(); ++first) {
      for (const uint32_t second : targets_.successorsOf(first)) {
        coverage_.pairs.push_back({positionOf(first), positionOf(second),
                                   accountOf(targets_.ofPair(first, second), model_.transitions[second].place)});
      }
    }
  }

  void listBoundaries() {
    for (size_t i = 0; i < boundaries_.size(); ++i) {
      const Boundary& boundary = boundaries_[i];
      if (survey_.standing(boundary.transition) != Survey::Standing::Reached) continue;
      const Place place = model_.transitions[boundary.transition].place;
      const uint32_t test = firstTests_[targets_.size() + i];
      Account account{Account::Status::Covered, test};
      if (boundary.standing == Survey::Standing::Dead) account = {Account::Status::Dead};
      if (boundary.standing == Survey::Standing::Open)
        account = {Account::Status::Unknown, 0, note(place, boundary.method)};
      coverage_.boundaries.push_back({positionOf(boundary.transition), boundary.text, std::move(account)});
    }
  }

  const LoadedSpec& spec_;
  const model::Model& model_;
  Survey& survey_;
  const Targets& targets_;
  const OnTest& onTest_;
  Coverage coverage_;
  std::vector<Boundary> boundaries_;                      // They are numbered after the targets.
  std::vector<bool> missing_;                             // By target: it is wanted, and no test so far reaches it.
  std::vector<uint32_t> firstTests_;                      // By target.
  std::vector<std::pair<uint32_t, uint32_t>> positions_;  // By transition. In a tour's order they are slow to find.
};

Coverage buildSuite(const Spec& spec, Criterion criterion, const SolveOptions& options, const OnTest& onTest) {
  auto survey = std::make_unique<Survey>(spec.loaded(), options, criterion == Criterion::Pairs);
  Coverage coverage = SuiteBuilder(spec, criterion, *survey, onTest).build();
  if (survey->hasRaced()) spec.loaded().reaper->discard(std::move(survey));
  return coverage;
}

}  // namespace

Coverage cover(const Spec& spec, Criterion criterion, const SolveOptions& options,
               const std::function<void(const Trace&)>& onTest) {
  if (!onTest) return buildSuite(spec, criterion, options, {});
  return buildSuite(spec, criterion, options, [&](const Test& test) { onTest(test.trace); });
}

Coverage coverWithPaths(const Spec& spec, const SolveOptions& options, const std::function<void(const Path&)>& onPath) {
  return buildSuite(spec, Criterion::Transitions, options, [&](const Test& test) { onPath(test.path); });
}

}  // namespace fsmcheck
