#include "portfolio/answer.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "certify/invariant.hpp"
#include "certify/witness.hpp"
#include "engine/engine.hpp"

namespace fsmcheck {

Answer believe(const System& system, const Goal& goal, const Engine& engine, Outcome outcome, const Budget& budget,
               bool keepCertificate) {
  const auto rejected = [&](const char* what) {
    return std::logic_error(fmt::format("the {} engine's {} failed its check", engine.name(), what));
  };
  Answer answer{.engine = engine.name()};
  if (outcome.witness) {
    answer.witness = certify(system, goal, *outcome.witness);
    if (!answer.witness) throw rejected("witness");
    answer.verdict = answer.witness->faults() ? Verdict::Fault : Verdict::Found;
    answer.path = std::move(*outcome.witness);
    answer.shortest = outcome.shortest || answer.witness->steps.empty();
    return answer;
  }
  if (outcome.isClosureChecked) answer.proofCheck = ProofCheck::Closure;
  if (outcome.certificate) {
    if (!recheck(*outcome.certificate, budget)) throw rejected("invariant");
    answer.proofCheck = ProofCheck::Certificate;
    if (keepCertificate) answer.certificate = toSmtLib(*outcome.certificate);
  }
  if (!outcome.proved && !goal.bound) throw rejected("answer");
  answer.verdict = Verdict::None;
  answer.proved = outcome.proved;
  answer.method = std::move(outcome.method);
  return answer;
}

std::string summaryOf(const Answer& answer) {
  if (answer.witness) return fmt::format("a witness of length {}", answer.witness->steps.size());
  if (answer.verdict == Verdict::Unknown) return answer.method;
  return answer.proved ? "a proof" : "a bounded pass";
}

}  // namespace fsmcheck
