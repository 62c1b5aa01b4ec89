// fsmcheck gen: C or C++ code, with gv2fsm's flags.
#include "fsmcheck/gen.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kCodeOutput{"-o,--output_file", "NAME",
                             "The files' path without an extension; by default the spec's name"};
constexpr Option kCpp{"--cpp", "", "Write C++17 instead of C99"};
constexpr Option kForce{"-f,--force", "", "Update files that exist, keeping the code written in them"};
constexpr Option kStyle{"--style", "functions|events",
                        "Hand-written state functions, as for gv2fsm, or a function for each event"};
constexpr Option kProject{"-p,--project", "NAME", "The project's name, and in C++ the namespace"};
constexpr Option kDescription{"-d,--description", "TEXT", "A line for the top of each file"};
constexpr Option kPrefix{"-x,--prefix", "PREFIX", "Start the generated names with this and _"};
constexpr Option kHeaderOnly{"-e,--header-only", "", "Write only the header"};
constexpr Option kSourceOnly{"-s,--source-only", "", "Write only the source file"};
constexpr Option kArduino{"-i,--ino", "", "Write C for an Arduino sketch"};
constexpr Option kLog{"-l,--log", "", "Log state functions and transitions to syslog, or to Serial"};
constexpr Option kTimed{"--timed", "", "Let the code keep its own timeouts, as it does in a spec with clocks"};
constexpr Option kTests{"--tests", "", "Also write the coverage suite as a test program"};
constexpr Option kWalks{"--walks", "N", "Add this many seeded random walks to the test program"};

constexpr uint64_t kMaxWalks = 10'000;

GenOptions genOptions(const Arguments& arguments) {
  if (arguments.has(kHeaderOnly) && arguments.has(kSourceOnly)) {
    throw InputError("--header-only and --source-only leave nothing to write");
  }
  using Language = GenOptions::Language;
  using Style = GenOptions::Style;
  const std::string style = arguments.text(kStyle);
  return {.language = arguments.has(kArduino) ? Language::Arduino
                      : arguments.has(kCpp)   ? Language::Cpp
                                              : Language::C,
          .style = style.empty()       ? Style::Auto
                   : style == "events" ? Style::Events
                                       : Style::Functions,
          .output = arguments.text(kCodeOutput),
          .project = arguments.text(kProject),
          .description = arguments.text(kDescription),
          .prefix = arguments.text(kPrefix),
          .header = !arguments.has(kSourceOnly),
          .source = !arguments.has(kHeaderOnly),
          .log = arguments.has(kLog),
          .tests = arguments.has(kTests) || arguments.has(kWalks),
          .walks = static_cast<uint32_t>(arguments.count(kWalks, 0, kMaxWalks).value_or(0)),
          .solve = surveyOptions(arguments),
          .timed = arguments.has(kTimed)};
}

/// Saves `text` beside the file under a name that is not in use, and gives that name.
std::string backUp(const std::string& path, const std::string& text) {
  std::string name = path + ".bak";
  std::error_code error;
  for (int number = 2; std::filesystem::exists(name, error); ++number) name = fmt::format("{}.{}.bak", path, number);
  replaceFile(name, text);
  return name;
}

/// Gives the line that says what it did.
std::string save(const GeneratedFile& file) {
  if (file.before == file.text) return fmt::format("{} {}\n", file.isMerged ? "Kept" : "Unchanged", file.path);
  std::string line = fmt::format("{} {}", file.isMerged ? "Updated" : "Wrote", file.path);
  if (!file.addedStubs.empty()) line += ", adding stubs for " + report::joined(file.addedStubs);
  if (file.needsBackup)
    line +=
        "; it was edited or not written by fsmcheck, and is saved as " + backUp(file.path, file.before.value_or(""));
  std::error_code replaceFileWillSay;
  std::filesystem::create_directories(std::filesystem::path(file.path).parent_path(), replaceFileWillSay);
  replaceFile(file.path, file.text);
  return line + '\n';
}

Exit gen(const Arguments& arguments) {
  const GenOptions options = genOptions(arguments);
  const Generated generated = generate(loadSpec(arguments), options);
  for (const GeneratedFile& file : generated.files) {
    if (file.before && !arguments.has(kForce)) {
      throw InputError(fmt::format("{} exists already", file.path), "add -f to update it; hand-written code is kept");
    }
  }
  show(generated.warnings);
  std::string report;
  try {
    for (const GeneratedFile& file : generated.files) report += save(file);
  } catch (const OutputError&) {
    print(report);
    throw;
  }
  print(report);
  return Exit::Ok;
}

}  // namespace

Command genCommand() {
  return {"gen",
          "Write the machine as C or C++ code",
          {{"Arguments",
            {kFile, kCodeOutput, kCpp, kForce, kStyle, kProject, kDescription, kPrefix, kHeaderOnly, kSourceOnly,
             kArduino, kLog, kTimed, kTests, kWalks}},
           loadGroup(),
           solveGroup()},
          {"gen --cpp -k stop -o src/fsm -f agent.dot", "gen triage.fsm --tests"},
          gen};
}

}  // namespace fsmcheck::cli
