#include "import/mermaid/diagram.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "import/core/chart.hpp"
#include "import/core/label.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::mermaid {
namespace {

constexpr const char* kLongNameHint = "write `state \"Long name\" as Name`, and use Name in the arrows";

/// A label as it shows, with a newline for each break. A `<` that opens no break is text, as in `n < 3`.
std::string shownText(std::string_view written) {
  std::string text;
  for (size_t at = 0; at < written.size(); ++at) {
    const std::string_view rest = written.substr(at);
    const size_t close = startsWithAnyCase(rest, "<br") || startsWithAnyCase(rest, "</br") ? rest.find('>') : kNowhere;
    const size_t skipped = rest.starts_with("\\n") ? 1 : close <= 6 ? close : 0;
    text += skipped > 0 ? '\n' : written[at];
    at += skipped;
  }
  return decodeEntities(decodeEntities(text), '#');
}

void setLabel(Arrow& arrow, std::string_view written) {
  arrow.isQuoted = written.size() > 1 && written.starts_with('"') && written.find('"', 1) == written.size() - 1;
  const std::string shown = shownText(arrow.isQuoted ? written.substr(1, written.size() - 2) : written);
  for (const std::string_view line : splitTrimmed(shown, '\n')) {
    arrow.hadBreak = !arrow.label.empty();
    arrow.label.append(arrow.hadBreak ? " " : "").append(line);
  }
}

class Parser {
 public:
  Parser(const Block& block, Diagnostics& diagnostics) : block_(block), diagnostics_(diagnostics) {}

  Diagram parse() && {
    diagram_.scopes.emplace_back();
    for (; line_ < block_.lines.size(); ++line_) {
      rest_ = block_.lines[line_].text();
      try {
        while (!atEnd()) statement();
      } catch (const InputError& error) {
        for (const Diagnostic& diagnostic : error.diagnostics()) diagnostics_.add(diagnostic);
      }
    }
    diagnostics_.throwIfErrors();
    if (const uint32_t open = diagram_.scopes[scope_].owner; open != kNoMention) {
      fail(diagram_.mentions[open].id.place, "this composite state is never closed", "add }");
    }
    return std::move(diagram_);
  }

 private:
  Place placeOf(std::string_view text) const {
    const Source& source = *block_.name.place.source;
    return source.place(text.data() - source.text().data(), text.size());
  }

  [[noreturn]] void expected(std::string_view what, std::string hint = {}) const {
    fail(placeOf(rest_.substr(0, rest_.find(' '))), fmt::format("expected {}", what), std::move(hint));
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Skips blanks, and a comment up to the end of the line.
  bool atEnd() {
    rest_ = trim(rest_);
    if (rest_.starts_with("%%{") && rest_.find("}%%") == kNowhere) skipThrough("}%%", "directive");
    if (rest_.starts_with("%%") || rest_.starts_with('#')) take(kNowhere);
    return rest_.empty();
  }

  bool accept(std::string_view sign) { return !atEnd() && rest_.starts_with(sign) && !take(sign.size()).empty(); }

  /// Takes a keyword, in any case, unless it is a state's name here.
  bool keyword(std::string_view word) {
    if (atEnd() || !startsWithAnyCase(rest_, word) || leadingSpace(rest_.substr(word.size())) == 0) return false;
    const std::string_view after = trim(rest_.substr(word.size()));
    return !after.starts_with("-->") && !after.starts_with(':') && !take(word.size()).empty();
  }

  /// Skips to the end of the first line, from this one on, that holds `end`.
  void skipThrough(std::string_view end, std::string_view what) {
    const Place start = block_.lines[line_];
    const auto holdsEnd = [&](std::string_view line) {
      for (; !line.empty(); line.remove_prefix(1)) {
        if (startsWithAnyCase(line, end) && (line.size() == end.size() || !isWordByte(line[end.size()]))) return true;
        if (isWordByte(end[0])) break;  // A word counts only at the start of a line.
      }
      return false;
    };
    for (; !holdsEnd(rest_); rest_ = block_.lines[line_].text()) {
      if (++line_ == block_.lines.size())
        fail(start, fmt::format("this {} is never closed", what), fmt::format("add `{}`", end));
    }
    take(kNowhere);
  }

  void statement() {
    if (accept(";")) return;
    if (rest_.starts_with('}')) return close();
    if (rest_.starts_with("--") &&
        trim(rest_.substr(std::min(rest_.find_first_not_of('-'), rest_.size()))).find('>') != 0)
      return divide();
    if (rest_ == "stateDiagram" || rest_ == "stateDiagram-v2")
      fail(placeOf(rest_), "a second diagram starts here", "give each its own file, or its own block in Markdown");
    if (keyword("state")) return declaration();
    if (drawsArrow()) return arrowOrState();
    if (keyword("note")) return note();
    if (!skipDecoration()) arrowOrState();
  }

  /// `Title Screen --> Menu` only starts like a line that is for show.
  bool drawsArrow() const {
    const std::string_view head = rest_.substr(0, std::min(rest_.find_first_of(":;{\""), rest_.find("%%")));
    return head.find("-->") != kNowhere && !startsWithAnyCase(head, "direction ");
  }

  bool skipDecoration() {
    if (keyword("direction")) {
      atEnd();
      take(rest_.find_first_of(" \t;}"));
      return true;
    }
    const auto opens = [&](std::string_view word, char sign) {
      return startsWithAnyCase(rest_, word) && trim(rest_.substr(word.size())).starts_with(sign);
    };
    if (opens("accdescr", '{')) {
      skipThrough("}", "description");
      return true;
    }
    constexpr std::string_view kKeywords[] = {"classdef", "class", "style",     "click",    "hide",
                                              "scale",    "title", "linkstyle", "acctitle", "accdescr"};
    const bool skips =
        opens("acctitle", ':') || opens("accdescr", ':') ||
        std::any_of(std::begin(kKeywords), std::end(kKeywords), [&](std::string_view word) { return keyword(word); });
    if (skips) skipRest();
    return skips;
  }

  void skipRest() {
    const std::string_view skipped = trim(take(kNowhere));
    diagram_.isFromPython |= skipped.starts_with("s_default ") || skipped.starts_with("s_active ");
    if (const size_t end = skipped.find(';'); end != kNowhere && skipped.find("-->", end) != kNowhere) {
      diagnostics_.warning(placeOf(skipped.substr(end)),
                           "the rest of this line is only for show, so this arrow is left out",
                           "put the arrow on a line of its own");
    }
  }

  void note() {
    const bool floats = accept("\"");
    if (floats || rest_.find(':') != kNowhere) {
      take(kNowhere);
    } else {
      skipThrough("end note", "note");
    }
  }

  std::string_view quoted() {
    const size_t close = rest_.find('"', 1);
    if (close == kNowhere) fail(placeOf(rest_), "this text is never closed", "add \"");
    return take(close + 1).substr(1, close - 1);
  }

  std::string_view id() {
    if (!atEnd() && rest_.starts_with('"')) return quoted();
    size_t length = 0;
    for (; length < rest_.size(); ++length) {
      const std::string_view here = rest_.substr(length);
      if (leadingSpace(here) > 0 || std::string_view(":;{}").find(here[0]) != kNowhere || here.starts_with("--") ||
          here.starts_with("->") || here.starts_with("-.") || here.starts_with("<<") || here.starts_with("%%")) {
        break;
      }
    }
    return take(length);
  }

  uint32_t mention() {
    const std::string_view name = id();
    if (name.empty()) expected("a state's name", "a transition is written `A --> B : event`");
    if (name.starts_with('|')) fail(placeOf(name), "`|label|` belongs to flowcharts", "write `A --> B : label`");
    if (accept(":::")) id();
    if (name == "[*]") return kNoMention;
    if (name.ends_with("[H]") || name.ends_with("[H*]")) {
      diagnostics_.warning(placeOf(name), fmt::format("Mermaid has no history states, so '{}' is a plain state", name),
                           "fsmcheck's own language and SCXML have them");
    }
    if (name.find("：") != kNowhere || name.find("→") != kNowhere) {
      diagnostics_.warning(placeOf(name), fmt::format("'{}' is read as the name of one state", name),
                           "a transition is written `A --> B : event`, with these very signs");
    }
    diagram_.mentions.push_back({{std::string(name), placeOf(name)}, scope_});
    return diagram_.mentions.size() - 1;
  }

  std::string_view textAfterColon() {
    if (!accept(":")) return {};
    // A `;` is part of the text, unless another arrow follows it.
    const size_t arrow = rest_.substr(0, rest_.find("%%")).find("-->");
    std::string_view text = trim(take(arrow == kNowhere ? kNowhere : rest_.rfind(';', arrow)));
    text = trim(text.substr(0, text.find(" %%")));
    const size_t entity = text.find_last_of("&# ");
    if (text.ends_with(';') && (entity == kNowhere || text[entity] == ' ')) text.remove_suffix(1);
    return text;
  }

  bool atWord() { return !atEnd() && (isWordByte(rest_[0]) || std::string_view("&,/([").find(rest_[0]) != kNowhere); }

  /// Mermaid takes each word of `Waiting for input` as a state.
  void warnOfSecondWord(uint32_t state) {
    if (state == kNoMention || !atWord() || std::exchange(warnedLine_, line_) == line_) return;
    const syntax::Name& id = diagram_.mentions[state].id;
    diagnostics_.warning(id.place, fmt::format("a state's name is one word, so this one ends after '{}'", id.text),
                         kLongNameHint);
  }

  void arrowOrState() {
    const Place start = placeOf(rest_);
    const uint32_t from = mention();
    if (!accept("-->")) {
      if (rest_.starts_with('-') || rest_.starts_with("<-") || rest_.starts_with("==>")) {
        expected("`-->`", "a transition is written `A --> B : event`");
      }
      warnOfSecondWord(from);
      const std::string_view description = textAfterColon();
      if (from != kNoMention) diagram_.mentions[from].description = shownText(description);
      return;
    }
    const uint32_t to = mention();
    if (rest_.find("-->") == kNowhere) warnOfSecondWord(to);
    const std::string_view label = textAfterColon();
    diagram_.arrows.push_back({from, to, scope_, {}, start.through(placeOf(rest_.substr(0, 0)))});
    setLabel(diagram_.arrows.back(), label);
  }

  /// The `"text" as` before a state's name. The text may run over several lines.
  std::string quotedDescription() {
    std::string text;
    if (!rest_.starts_with('"')) return text;
    const std::string_view start = rest_;
    const size_t firstLine = line_;
    for (take(1); rest_.find('"') == kNowhere; rest_ = block_.lines[line_].text()) {
      text.append(rest_).append("\n");
      if (++line_ == block_.lines.size()) fail(placeOf(start), "this text is never closed", "add \"");
    }
    text += take(rest_.find('"'));
    take(1);
    if (keyword("as")) return shownText(text) + '\n';
    line_ = firstLine;  // It was the name itself.
    rest_ = start;
    return "";
  }

  /// `state A`, `state "text" as A`, `state A <<choice>>` and `state A {`.
  void declaration() {
    atEnd();
    const std::string description = quotedDescription();
    const Place start = placeOf(rest_);
    const uint32_t state = mention();
    if (state == kNoMention) fail(start, "`[*]` cannot be declared");
    if (keyword("as") && !atEnd()) {
      const bool isDescription = rest_.starts_with('"');
      if (const std::string_view alias = id(); !isDescription) {
        diagnostics_.warning(placeOf(alias),
                             fmt::format("this state is read as '{}', and '{}' is no name of it",
                                         diagram_.mentions[state].id.text, alias),
                             kLongNameHint);
      }
    }
    Mention& declared = diagram_.mentions[state];
    if (accept("<<") || accept("[[")) declared.shape = stereotype();
    declared.description = description + shownText(textAfterColon());
    if (atEnd() && line_ + 1 < block_.lines.size() && block_.lines[line_ + 1].text().starts_with('{')) {
      rest_ = block_.lines[++line_].text();
    }
    if (atWord() && rest_.ends_with('{') && !startsWithAnyCase(rest_, "state ")) {
      diagnostics_.error(declared.id.place, "a composite state's name is one word", kLongNameHint);
      take(rest_.size() - 1);
    }
    if (!accept("{")) return;
    if (++depth_ > Chart::kMaxDepth) fail(start, fmt::format("states are nested more than {} deep", Chart::kMaxDepth));
    declared.shape = Shape::Composite;
    diagram_.scopes.push_back({state, scope_});
    scope_ = diagram_.scopes.size() - 1;
  }

  Shape stereotype() {
    const std::string_view word = take(rest_.find_first_of(">]"));
    if (!accept(">>") && !accept("]]")) expected("`>>`");
    if (startsWithAnyCase(word, "choice")) return Shape::Choice;
    if (startsWithAnyCase(word, "fork")) return Shape::Fork;
    if (startsWithAnyCase(word, "join")) return Shape::Join;
    fail(placeOf(word), fmt::format("Mermaid has no <<{}>> state", word), "it has <<choice>>, <<fork>> and <<join>>");
  }

  void close() {
    const std::string_view brace = take(1);
    if (depth_ == 0) fail(placeOf(brace), "this } closes nothing", "a composite state opens with `state Name {`");
    --depth_;
    scope_ = diagram_.scopes[scope_].parent;
  }

  void divide() {
    take(rest_.find_first_not_of('-'));
    Scope& before = diagram_.scopes[scope_];
    before.region = std::max(before.region, 1U);
    diagram_.scopes.push_back({before.owner, before.parent, before.region + 1});
    scope_ = diagram_.scopes.size() - 1;
  }

  const Block& block_;
  Diagnostics& diagnostics_;
  Diagram diagram_;
  size_t line_ = 0;
  std::string_view rest_;  // Of that line.
  size_t warnedLine_ = kNowhere;
  uint32_t scope_ = 0;
  size_t depth_ = 0;
};

}  // namespace

Diagram parseDiagram(const Block& block, Diagnostics& diagnostics) { return Parser(block, diagnostics).parse(); }

}  // namespace fsmcheck::mermaid
