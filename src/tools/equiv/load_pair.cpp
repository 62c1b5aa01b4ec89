// Loads the two specs of a comparison, side by side where they are large.
#include <filesystem>
#include <future>

#include <fmt/core.h>

#include "check/loaded_spec.hpp"
#include "fsmcheck/equiv.hpp"
#include "import/link/formats.hpp"

namespace fsmcheck {
namespace {

Spec loadSide(const std::array<std::string, 2>& paths, size_t side, const LoadOptions& given) {
  LoadOptions options = isNative(paths[side]) && !isNative(paths[1 - side]) ? LoadOptions() : given;
  options.imports = side == 0 ? given.imports : decltype(given.imports)();
  options.constants = given.constants;
  return loadWithSharedConstants(paths[side], options);
}

}  // namespace

std::array<Spec, 2> loadPair(const std::array<std::string, 2>& paths, const LoadOptions& options) {
  constexpr uintmax_t kWorthAThread = 1 << 18;
  std::error_code unknown;
  const bool isLarge = std::filesystem::file_size(paths[1], unknown) >= kWorthAThread && !unknown;
  auto second =
      std::async(isLarge ? std::launch::async : std::launch::deferred, [&] { return loadSide(paths, 1, options); });
  std::array<Spec, 2> specs = {loadSide(paths, 0, options), second.get()};
  for (const auto& constant : options.constants) {
    if (specs[0].loaded().declares(constant.first) || specs[1].loaded().declares(constant.first)) continue;
    throw InputError(fmt::format("neither {} nor {} has a constant '{}'", paths[0], paths[1], constant.first));
  }
  return specs;
}

}  // namespace fsmcheck
