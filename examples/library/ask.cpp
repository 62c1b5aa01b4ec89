// Prints the events of the shortest way to a condition: ask FILE CONDITION
#include <iostream>

#include <fsmcheck/spec.hpp>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: ask FILE CONDITION\n";
    return 2;
  }
  try {
    const fsmcheck::Spec spec = fsmcheck::Spec::load(argv[1]);
    const fsmcheck::Question question{.kind = fsmcheck::QueryKind::Reach, .formula = argv[2]};
    const fsmcheck::Result result = spec.ask(question, {.timeoutSeconds = 60, .shortest = true});
    if (result.verdict != fsmcheck::Verdict::Found) {
      std::cout << (result.proved ? "out of reach\n" : "no answer\n");
      return 1;
    }
    for (const fsmcheck::TraceStep& step : result.trace->steps) std::cout << step.event.value_or("(silent)") << '\n';
  } catch (const fsmcheck::InputError& error) {
    std::cerr << error.what();
    return 2;
  }
}
