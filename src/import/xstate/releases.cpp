#include "import/xstate/releases.hpp"

#include <algorithm>
#include <charconv>
#include <climits>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "import/core/text.hpp"
#include "import/js/project.hpp"

namespace fsmcheck::xstate {
namespace {

constexpr Release kLast = {UINT_MAX, UINT_MAX, UINT_MAX};

/// The releases that the first number in the text stands for: `5.2` and `5.2.x` stand for all their patches.
std::optional<Releases> releasesNamedIn(std::string_view text) {
  const size_t start = text.find_first_of("0123456789");
  if (start == kNowhere) return std::nullopt;
  Releases named{{}, kLast};
  const char* end = text.data() + text.size();
  const char* next = text.data() + start;
  for (size_t i = 0; i < named.lowest.size(); ++i) {
    const auto [after, error] = std::from_chars(next, end, named.lowest[i]);
    if (error != std::errc()) break;
    named.highest[i] = named.lowest[i];
    if (after == end || *after != '.') break;
    next = after + 1;
  }
  return named;
}

/// From the lowest to the highest release that npm's range allows. A path, an address or a tag tells nothing.
std::optional<Releases> releasesAllowedBy(std::string_view range) {
  if (range.starts_with("npm:")) range.remove_prefix(range.rfind('@') + 1);
  if (range.find_first_of(":/") != kNowhere) return std::nullopt;
  std::optional<Releases> all;
  for (const std::string_view written : std::vector<std::string>(absl::StrSplit(std::string(range), "||"))) {
    const std::string_view part = trim(written);
    std::optional<Releases> own = releasesNamedIn(part);
    if (!own || (absl::ascii_isalpha(part[0]) && part[0] != 'v')) return std::nullopt;
    if (part[0] == '^') own->highest[1] = UINT_MAX;
    if (part[0] == '^' || part[0] == '~') own->highest[2] = UINT_MAX;
    if (part[0] == '>') own->highest = kLast;
    if (part[0] == '<') own->lowest = {};
    if (const auto bound = releasesNamedIn(part.substr(std::min({part.find('<'), part.find(" - "), part.size()})))) {
      const bool endsBeforeMajor = part.find("<=") == kNowhere && part.find('<') != kNowhere && bound->lowest[1] == 0;
      own->highest = endsBeforeMajor ? Release{bound->lowest[0] - 1, UINT_MAX, UINT_MAX} : bound->highest;
    }
    all = all ? Releases{std::min(all->lowest, own->lowest), std::max(all->highest, own->highest)} : own;
  }
  return all;
}

/// The allowed releases in a lock file. npm and Yarn give one as a `version` after the name; pnpm and Bun join the two.
std::optional<Releases> releasesLockedIn(const Source& lock, bool hasVersionKeys, const Releases& allowed) {
  constexpr std::string_view kName = "xstate";
  const std::string_view text = lock.text();
  std::optional<Releases> all;
  for (size_t at = 0; (at = text.find(kName, at + 1)) != kNowhere;) {
    const std::string_view after = text.substr(at + kName.size());
    const bool isJoined = after.size() > 1 && (after[0] == '@' || after[0] == '/') && absl::ascii_isdigit(after[1]);
    const bool isEntry = hasVersionKeys ? after.starts_with('@') || after.starts_with("\": {") : isJoined;
    if (!isEntry || std::string_view(" /\"'\n").find(text[at - 1]) == kNowhere) continue;
    const auto own = releasesNamedIn(after.substr(hasVersionKeys ? std::min(after.find("version"), after.size()) : 0));
    if (!own || !allowed.has(own->lowest)) continue;
    if (!all) all = {own->lowest, own->lowest, lock.place(at, kName.size())};
    all->lowest = std::min(all->lowest, own->lowest);
    all->highest = std::max(all->highest, own->lowest);
  }
  return all;
}

}  // namespace

std::optional<Releases> releasesFor(const std::string& path, js::Program& program) {
  js::Project& project = program.project();
  js::Json wanted;
  std::optional<Releases> allowed;
  for (const js::Project::Path& folder : js::Project::foldersAround(js::Project::absolute(path).parent_path())) {
    if (!wanted && (wanted = js::dependencyOn(project.json(folder / "package.json"), "xstate"))) {
      allowed = releasesAllowedBy(wanted.text());
      if (allowed) allowed->place = wanted.place();
    }
    const Releases range = allowed.value_or(Releases{{}, kLast});
    const js::Json installed = project.json(folder / "node_modules/xstate/package.json")["version"];
    if (const auto own = releasesNamedIn(installed.text()); own && range.has(own->lowest))
      return Releases{own->lowest, own->lowest, installed.place()};
    if (!wanted || range.lowest == range.highest) continue;
    for (const std::string_view name : {"package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"}) {
      const Source* lock = js::tryToRead(folder / name, program.sources());
      const bool hasVersionKeys = name == "package-lock.json" || name == "yarn.lock";
      if (const auto locked = lock ? releasesLockedIn(*lock, hasVersionKeys, range) : std::nullopt) return locked;
    }
  }
  return allowed;
}

}  // namespace fsmcheck::xstate
