// The libFuzzer target for every reader. FSMCHECK_FUZZ says what the input is: a spec's extension, such as `fsm` or
// `scxml`; `formula`; `regex`; `c`, for the code that gen merges into; or `log.` and a log's extension. Bad input must
// be refused, and never crash or hang.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

#include <unistd.h>

#include "base/budget.hpp"
#include "check/loaded_spec.hpp"
#include "fsmcheck/convert.hpp"
#include "fsmcheck/equiv.hpp"
#include "fsmcheck/replay.hpp"
#include "tools/gen/scan.hpp"

namespace fsmcheck {
namespace {

const Spec& fixedSpec() {
  static const Spec spec = Spec::parse(R"(
    enum Colour { red, green }
    machine M {
      states a, b
      events A, B(n: 0..3), C(colour: Colour, x: real), 0, 1
      outputs OK
      initial a
      var total: int = 0
      var seen: bool[4] = false
      a + A, 0 -> b / OK
      * + B { seen[n] := true; total := total + n }
      b + C [x > 0.5] -> a
      b + 1 -> a
    })");
  return spec;
}

void readLog(const std::string& name, const std::string& text) {
  const auto path = std::filesystem::temp_directory_path() / ("fsmcheck-" + std::to_string(getpid()) + name);
  std::ofstream(path, std::ios::binary) << text;
  replay(fixedSpec(), {path.string()});
}

/// What `convert` writes must load.
void readSpec(const std::string& extension, const std::string& text) {
  // The folder does not exist, so no import finds a file.
  const std::string converted = toFsm(Spec::parse(text, "no-such-folder/input." + extension));
  try {
    Spec::parse(converted, "converted.fsm");
  } catch (const InputError& error) {
    std::cerr << converted << error.what();
    std::abort();
  }
}

void read(const std::string& kind, const std::string& text) {
  if (kind == "formula") {
    fixedSpec().loaded().compile(text, QueryKind::Run);
  } else if (kind == "regex") {
    specOfRegex(text, fixedSpec());
  } else if (kind.starts_with("log.")) {
    readLog(kind, text);
  } else if (kind == "c") {
    gen::definitions(text);
    gen::mentions(text, "do_idle");
  } else {
    readSpec(kind, text);
  }
}

}  // namespace
}  // namespace fsmcheck

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const kind = std::getenv("FSMCHECK_FUZZ");
  try {
    fsmcheck::read(kind ? kind : "fsm", {data, data + size});
  } catch (const fsmcheck::InputError&) {
    return 0;
  } catch (const fsmcheck::Undecided&) {
    return 0;
  }
  return 0;
}
