#include "tools/diff/revision.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fsmcheck/formats.hpp"

namespace fsmcheck::diffs {
namespace {

namespace fs = std::filesystem;

std::string contentOf(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> splitAtNuls(const std::string& text) { return absl::StrSplit(text, '\0', absl::SkipEmpty()); }

std::string withoutNewline(std::string line) {
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

/// Pictures and the like are left out, for speed. One with no extension may be a link to a folder.
bool mayBeRead(const std::string& file) {
  const fs::path extension = fs::path(file).extension();
  return hasSpecExtension(file) || extension.empty() || extension == ".yaml" || extension == ".yml" ||
         extension == ".lock" || extension == ".xml";
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Revision::TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string pattern = fs::canonical(fs::temp_directory_path(error), error) / "fsmcheck-XXXXXX";
  if (error || !mkdtemp(pattern.data())) {
    throw InputError(fmt::format("cannot make a temporary folder: {}", error ? error.message() : std::strerror(errno)),
                     "set TMPDIR to a folder that can be written");
  }
  path = pattern;
}

Revision::TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Revision::Revision(const std::string& name) : name_(name) {
  root_ = withoutNewline(git(Index::Checkout, {"rev-parse", "--show-toplevel"}));
  copy_ = folder_.path / "tree";
  std::string tree;
  try {
    tree = withoutNewline(git(Index::Checkout, {"rev-parse", "--verify", "--end-of-options", name + "^{tree}"}));
  } catch (const InputError&) {
    throw InputError(fmt::format("git knows no revision '{}'", name), "a shallow clone must fetch it first");
  }
  git(Index::Revision, {"-C", root_, "read-tree", tree});
  std::string wanted;
  for (const std::string& file : splitAtNuls(git(Index::Revision, {"-C", root_, "ls-files", "-z"}))) {
    if (mayBeRead(file)) wanted += file + '\0';
  }
  git(Index::Revision, {"-C", root_, "checkout-index", "--prefix=" + copy_.string() + '/', "-z", "--stdin"}, wanted);
  for (std::string& file : splitAtNuls(git(Index::Checkout, {"-C", root_, "ls-files", "-zco", "--exclude-standard"}))) {
    known_.insert(std::move(file));
  }
  const std::vector<std::string> bumps = {"-C",           root_, "diff-index", "--name-only",
                                          "-G\"xstate\"", tree,  "--",         "*package.json"};
  hasOtherXstate_ = !git(Index::Checkout, bumps).empty();
}

std::vector<std::string> Revision::oldFiles(const std::string& path) const {
  return splitAtNuls(git(Index::Revision, {"--literal-pathspecs", "ls-files", "-z", "--", path}));
}

std::vector<std::string> Revision::newFiles(const std::string& path) const {
  std::vector<std::string> files =
      splitAtNuls(git(Index::Checkout, {"--literal-pathspecs", "ls-files", "-zco", "--exclude-standard", "--", path}));
  std::error_code unreadable;
  std::erase_if(files, [&](const std::string& file) { return !fs::exists(file, unreadable); });
  return files;
}

std::string Revision::pathOf(const std::string& file) const {
  return (copy_ / fs::absolute(file).lexically_normal().lexically_relative(root_)).lexically_normal();
}

std::string Revision::shown(const std::string& text) const {
  return absl::StrReplaceAll(text, {{copy_.string() + '/', name_ + ':'}});
}

void Revision::lend(const std::vector<std::string>& files) const {
  for (const std::string& file : files) {
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    const std::string inside = real.lexically_relative(root_);
    if (error || inside.starts_with("../") || known_.contains(inside)) continue;
    if (hasOtherXstate_ && inside.find("node_modules/") != std::string::npos) continue;
    // The revision may have a link on the way, which must not lead the copy out of the temporary folder.
    const fs::path lent = fs::weakly_canonical(pathOf(file), error);
    if (error || !lent.string().starts_with(copy_.string() + '/')) continue;
    fs::create_directories(lent.parent_path(), error);
    fs::copy_file(real, lent, fs::copy_options::skip_existing, error);
  }
}

std::string Revision::git(Index index, std::vector<std::string> arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), {"git", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"});
  std::vector<std::string> variables;
  if (index == Index::Revision) variables.push_back("GIT_INDEX_FILE=" + (folder_.path / "index").string());
  for (char** each = environ; *each; ++each) {
    if (index == Index::Checkout || !std::string_view(*each).starts_with("GIT_INDEX_FILE="))
      variables.emplace_back(*each);
  }
  const fs::path in = folder_.path / "in", out = folder_.path / "out", errors = folder_.path / "errors";
  if (!(std::ofstream(in, std::ios::binary) << input << std::flush)) throw InputError("cannot write " + in.string());

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, "git", &files, nullptr, pointersTo(arguments).data(), pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw InputError(fmt::format("cannot run git: {}", std::strerror(failure)), "--base needs it");
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) throw InputError(fmt::format("git failed: {}", withoutNewline(contentOf(errors))));
  return contentOf(out);
}

}  // namespace fsmcheck::diffs
