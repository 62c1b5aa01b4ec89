// Loads the two specs of a comparison, side by side where they are large.
#include <algorithm>
#include <filesystem>
#include <future>

#include <fmt/core.h>

#include "check/loaded_spec.hpp"
#include "fsmcheck/equiv.hpp"
#include "import/link/formats.hpp"

namespace fsmcheck {
namespace {

bool declares(const Spec& spec, const std::string& name) {
  const auto& constants = spec.loaded().tree.constants;
  return std::any_of(constants.begin(), constants.end(), [&](const auto& each) { return each.name.text == name; });
}

Spec loadSide(const std::array<std::string, 2>& paths, size_t side, const LoadOptions& given) {
  LoadOptions options = isNative(paths[side]) && !isNative(paths[1 - side]) ? LoadOptions() : given;
  options.imports = side == 0 ? given.imports : decltype(given.imports)();
  options.constants.clear();
  Spec spec = Spec::load(paths[side], options);
  for (const auto& constant : given.constants) {
    if (declares(spec, constant.first)) options.constants.insert(constant);
  }
  return options.constants.empty() ? spec : Spec::load(paths[side], options);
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
    if (declares(specs[0], constant.first) || declares(specs[1], constant.first)) continue;
    throw InputError(fmt::format("neither {} nor {} has a constant '{}'", paths[0], paths[1], constant.first));
  }
  return specs;
}

}  // namespace fsmcheck
