#include "cli/vitest.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "cli/output.hpp"

namespace fsmcheck::cli {

void checkVitestOption(const Arguments& arguments, const Spec& spec) {
  if (!arguments.has(kVitest)) return;
  requireVitestSubject(spec);
  const std::string path = arguments.text(kVitest);
  if (path.empty() || path == "-") refuse(kVitest, "a file, such as machine.test.ts", path);
  if (std::error_code isMissing; !std::filesystem::is_regular_file(path, isMissing)) return;
  std::ifstream file(path);
  if (std::string first; std::getline(file, first) && first.find(VitestFile::kMark) == std::string::npos) {
    throw InputError(fmt::format("{} was not written by fsmcheck, so it is not written over", path),
                     "name another file");
  }
}

void writeVitestFile(const Arguments& arguments, const Spec& spec, const std::vector<TitledTrace>& tests) {
  const VitestFile file = vitestFile(spec, tests, arguments.text(kVitest));
  show(file.warnings);
  replaceFile(arguments.text(kVitest), file.text);
}

}  // namespace fsmcheck::cli
