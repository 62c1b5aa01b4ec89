#include "import/core/choose.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck {

size_t chooseMachine(const std::vector<syntax::Name>& candidates, const std::string& wanted) {
  const Source* source = candidates.front().place.source;
  if (candidates.size() == 1 && (wanted.empty() || (source && wanted == nameFromPath(source->path())))) return 0;
  const auto isWanted = [&](const syntax::Name& name) { return !wanted.empty() && name.text == wanted; };
  const auto named = std::count_if(candidates.begin(), candidates.end(), isWanted);
  if (named == 1) return std::find_if(candidates.begin(), candidates.end(), isWanted) - candidates.begin();

  std::string list;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (wanted == std::to_string(index + 1)) return index;
    const syntax::Name& name = candidates[index];
    list += fmt::format("{}{}{} (line {})", index > 0 ? ", " : "", index + 1,
                        name.text.empty() ? "" : fmt::format(" '{}'", name.text), name.place.location().line);
  }
  fail(candidates.front().place,
       wanted.empty()
           ? fmt::format("this file holds {} machines", candidates.size())
           : fmt::format("this file has {} called '{}'", named > 1 ? "several machines" : "no machine", wanted),
       "choose by name or number with --machine, or with `machine` after an import: " + list);
}

std::string nameFromPath(const std::string& path) { return std::filesystem::path(path).stem().string(); }

}  // namespace fsmcheck
