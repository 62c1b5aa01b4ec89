// `compute` says what each operator means. Here every translation of terms that an engine runs is held to it, at
// numbers that are small, fractional or too large for a word.
#include <string>

#include "judge.hpp"
#include "solver/encode/symbolic.hpp"
#include "solver/script.hpp"
#include "space/compiler.hpp"
#include "support/random_terms.hpp"
#include "support/smt_lib.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

const Interval kSmall = {-5, 6};
const Interval kWide = {-(Number(INT64_MAX) + 2), Number(INT64_MAX) + 2};

Term anyTerm(RandomTerms& random, unsigned seed, int depth) {
  return seed % 2 == 0 ? random.number(depth).term : random.condition(depth - 1).term;
}

/// As solvers are given it, with no Select.
Term lifted(
    Term term, const std::function<Symbolic(Term)>& valueOf = [](Term leaf) { return Symbolic(leaf); }) {
  const Budget budget;
  Pulse pulse(budget);
  return Lifter(term.store(), valueOf, pulse)(term);
}

/// That the variables have some values, and that the term then has the value that it should.
struct Claim {
  Claim(RandomTerms& random, Term term) {
    const Values values = random.someValues();
    given = random.store.boolean(true);
    for (const Term leaf : random.variables) given = given && equal(leaf, values[leaf.index()]);
    holds = equal(lifted(term), valueAt(term, values));
  }

  Term given;
  Term holds;
};

}  // namespace

TEST_CASE("a compiled program gives the exact value") {
  using namespace search;
  const std::array<Interval, 5> ranges = {{kSmall, {0, 1}, {3, int64_t{1} << 40}, {-(int64_t{1} << 60), 0}, {}}};
  for (unsigned seed = 0; seed < seeds(1500); ++seed) {
    RandomTerms random(seed, seed % 3 == 0 ? Sort::Real : Sort::Int,
                       {ranges[seed % 5], ranges[seed / 5 % 5], ranges[seed / 25 % 5]});
    const Term term = anyTerm(random, seed, 3);
    Packer packer;
    std::vector<Field> fields;
    for (const Term leaf : random.variables) fields.push_back(packer.add(leaf));
    const Field result = Field::whole(packer.seal());
    Programs programs;
    Compiler compiler(
        programs, [&](Term leaf) { return fields[leaf.index()]; }, result.word + 1);
    const Write write{result, term, random.store.boolean(true)};
    const Entry program = compiler.writes(random.store.boolean(false), {&write, 1}, kTrue);
    for (int round = 0; round < 8; ++round) {
      const Values values = random.someValues();
      std::vector<Word> memory(compiler.words());
      for (size_t i = 0; i < values.size(); ++i) fields[i].write(memory.data(), programs.numbers.encode(values[i]));
      CAPTURE(seed, round);
      REQUIRE(programs.run(program, memory.data()));
      // States are compared word for word, so it must be the one encoding of that number.
      REQUIRE(result.read(memory.data()) == programs.numbers.encode(valueAt(term, values)));
    }
  }
}

TEST_CASE("working case by case on listed values gives the exact value") {
  for (unsigned seed = 0; seed < seeds(400); ++seed) {
    RandomTerms random(seed, seed % 3 == 0 ? Sort::Real : Sort::Int);
    const Term term = anyTerm(random, seed, 3);
    const Term byCases = lifted(term, [](Term leaf) {
      if (leaf.index() == 2) return Symbolic(leaf);
      std::vector<Symbolic::Case> cases;
      for (const Number& value : valuesOf(leaf)) cases.push_back({value, equal(leaf, value)});
      return Symbolic(std::move(cases));
    });
    for (int round = 0; round < 20; ++round) {
      const Values values = random.someValues();
      CAPTURE(seed, round);
      REQUIRE(valueAt(byCases, values) == valueAt(term, values));
    }
  }
}

TEST_CASE("each solver gives the exact value") {
  const Budget budget;
  const SolverKind kind = GENERATE(SolverKind::Sat, SolverKind::Smt);
  for (unsigned seed = 0; seed < seeds(120); ++seed) {
    const bool isLight = seed % 4 >= 2;
    RandomTerms random(seed, kind == SolverKind::Smt && seed % 3 == 0 ? Sort::Real : Sort::Int, {kWide, kSmall, kWide});
    random.isLinear = isLight;
    const Claim claim(random, anyTerm(random, seed, 2));
    const std::unique_ptr<Solver> solver = (isLight ? makeLightSolver : makeSolver)(kind, budget);
    solver->add(claim.given);
    CAPTURE(kind, seed);
    REQUIRE(solver->allows(claim.holds));
    REQUIRE_FALSE(solver->allows(!claim.holds));
  }
}

TEST_CASE("SMT-LIB text gives the exact value") {
  std::string text;
  std::string expected;
  for (unsigned seed = 0; seed < seeds(120); ++seed) {
    RandomTerms random(seed, seed % 3 == 0 ? Sort::Real : Sort::Int, {Interval{}, kSmall, {}});
    const Claim claim(random, anyTerm(random, seed, 3));
    Script script;
    script.add(claim.given);
    script.add(!claim.holds);
    text += "(push 1)" + script.text([](Term) { return std::string("x"); }) + "(pop 1)";
    expected += "unsat\n";
  }
  REQUIRE(runSmtLib(text) == expected);
}

}  // namespace fsmcheck
