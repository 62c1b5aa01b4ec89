#include "cli/cli.hpp"

#include <new>
#include <optional>

#include "base/budget.hpp"
#include "base/internal_error.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/overwriting.hpp"
#include "cli/parse.hpp"
#include "cli/process.hpp"
#include "cli/watchdog.hpp"

namespace fsmcheck::cli {
namespace {

Exit carryOut(std::vector<std::string> words) {
  constexpr auto kError = Diagnostic::Severity::Error;
  try {
    const Call call = parse(std::move(words));
    if (call.command) {
      if (checkReportPaths(*call.command, call.arguments)) postponePrintErrors();
      if (call.arguments.has(kUnfold)) unfoldTraces();
      std::optional<Watchdog> watchdog;
      if (!call.command->serves) watchdog.emplace(setLimits(call.arguments));
      const Exit exit = call.command->run(call.arguments);
      finishPrinting();
      return exit;
    }
    print(call.reply);
    return Exit::Ok;
  } catch (const InputError& error) {
    show(error.diagnostics());
  } catch (const OutputError& error) {
    show(kError, error.what());
  } catch (const Undecided& reason) {
    show(kError, std::string("undecided: ") + reason.what());
    return Exit::Undecided;
  } catch (const std::bad_alloc&) {
    show(kError, "undecided: out of memory");
    return Exit::Undecided;
  } catch (const std::exception& error) {
    show(internalError(error).diagnostics());
  }
  return Exit::BadInput;
}

}  // namespace

int run(int argc, char** argv) {
  handleSignals();
  const Exit exit = carryOut({argv + 1, argv + argc});
  eraseProgress();
  leaveAtOnce(exit);
  return static_cast<int>(exit);
}

}  // namespace fsmcheck::cli
