#include "import/mermaid/blocks.hpp"

#include <algorithm>

#include "base/diagnostics.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::mermaid {
namespace {

using Lines = std::vector<std::string_view>;

class Finder {
 public:
  explicit Finder(const Source& source) : source_(source) {}

  std::vector<Block> find() && {
    const Lines lines = splitTrimmed(source_.text(), '\n');
    readMarkdown(lines);
    if (!fenced_) readDiagram(lines, {});
    if (!blocks_.empty()) return std::move(blocks_);
    constexpr std::string_view kHint =
        "a state diagram starts with `stateDiagram-v2`, in Markdown after a line ```mermaid";
    if (!fenced_ && !otherKind_.empty())
      fail(placeOf(otherKind_), "this is not a Mermaid state diagram", std::string(kHint));
    fail(otherKind_.empty() ? source_.place(0) : placeOf(otherKind_), "this file has no Mermaid state diagram",
         std::string(kHint));
  }

 private:
  Place placeOf(std::string_view text) const { return source_.place(text.data() - source_.text().data(), text.size()); }

  static std::string_view withoutLeading(std::string_view line, std::string_view signs) {
    return line.substr(std::min(line.find_first_not_of(signs), line.size()));
  }

  /// The run of backticks, tildes or colons that starts the line, if it is long enough for a fence.
  static std::string_view fenceOf(std::string_view line) {
    if (line.empty() || std::string_view("`~:").find(line[0]) == kNowhere) return {};
    const std::string_view run = line.substr(0, line.find_first_not_of(line[0]));
    return run.size() >= 3 ? run : "";
  }

  /// Other fences are not tracked: pages that show a diagram's text inside one are rarer than pages that leave one
  /// open.
  void readMarkdown(const Lines& lines) {
    std::string_view heading;
    for (size_t at = 0; at < lines.size(); ++at) {
      const std::string_view line = withoutLeading(lines[at], "> \t-*+.0123456789");
      if (lines[at].starts_with('#')) heading = trim(withoutLeading(lines[at], "#"));
      const std::string_view fence = fenceOf(line);
      if (fence.empty() || !startsWithAnyCase(withoutLeading(line.substr(fence.size()), " \t{."), "mermaid")) continue;
      fenced_ = true;
      const bool quoted = lines[at].starts_with('>');
      Lines body;
      for (++at; at < lines.size(); ++at) {
        const std::string_view inner = quoted ? withoutLeading(lines[at], "> \t") : lines[at];
        if (fenceOf(inner).starts_with(fence)) break;
        body.push_back(inner);
      }
      readDiagram(body, heading);
    }
  }

  /// Skips front matter, directives and comments, and keeps the title.
  static size_t skipPreamble(const Lines& lines, std::string_view& title) {
    bool inFrontMatter = false;
    bool inDirective = false;
    size_t at = 0;
    for (; at < lines.size(); ++at) {
      const std::string_view line = lines[at];
      if (line == "---") {
        inFrontMatter = !inFrontMatter;
      } else if (inFrontMatter) {
        if (line.starts_with("title:")) title = unquoted(trim(line.substr(line.find(':') + 1)));
      } else if (inDirective || line.starts_with("%%{")) {
        inDirective = line.find("}%%") == kNowhere;
      } else if (!line.empty() && !line.starts_with("%%") && !line.starts_with('#')) {
        break;
      }
    }
    return at;
  }

  static std::string_view unquoted(std::string_view text) {
    const bool quoted = text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return quoted ? text.substr(1, text.size() - 2) : text;
  }

  void readDiagram(const Lines& lines, std::string_view title) {
    const size_t header = skipPreamble(lines, title);
    if (header == lines.size()) return;
    const std::string_view kind = lines[header].substr(0, lines[header].find_first_of(" \t;"));
    if (!startsWithAnyCase(kind, "statediagram")) {
      if (otherKind_.empty()) otherKind_ = kind;
      return;
    }
    Block& block = blocks_.emplace_back();
    block.name = {std::string(title), placeOf(kind)};
    block.lines.push_back(placeOf(lines[header].substr(kind.size())));
    for (size_t at = header + 1; at < lines.size(); ++at) block.lines.push_back(placeOf(lines[at]));
  }

  const Source& source_;
  std::vector<Block> blocks_;
  bool fenced_ = false;
  std::string_view otherKind_;  // The first word of the first diagram of another kind.
};

}  // namespace

std::vector<Block> findDiagrams(const Source& source) { return Finder(source).find(); }

}  // namespace fsmcheck::mermaid
