#include "import/dot/survey.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/core/text.hpp"

namespace fsmcheck::dot {
namespace {

constexpr size_t kMaxNesting = 100;

/// Matches `a -> b [label="text"];` and nothing that Graphviz would read in any other way.
class RowMatcher {
 public:
  explicit RowMatcher(std::string_view text) : rest(text) {}

  bool match() {
    if (!id(from)) return false;
    arrow = rest.data();
    if (!sign("->") || !id(to) || !sign("[") || !sign("label") || !sign("=") || !id(label) || !sign("]")) return false;
    return sign(";") || (!rest.empty() && (isWordByte(rest[0]) || rest[0] == '"' || rest[0] == '}'));
  }

  std::string_view from;
  std::string_view to;
  std::string_view label;
  const char* arrow = nullptr;
  std::string_view rest;

 private:
  void skip(size_t length) {
    while (length < rest.size() && isBlank(rest[length])) ++length;
    rest.remove_prefix(length);
  }

  bool sign(std::string_view text) {
    if (!rest.starts_with(text)) return false;
    skip(text.size());
    return true;
  }

  bool id(std::string_view& text) {
    size_t end = 0;
    if (rest.starts_with('"')) {
      for (end = 1; end < rest.size() && rest[end] != '"' && rest[end] != '\\' && rest[end] != '\n';) ++end;
      if (end == rest.size() || rest[end] != '"') return false;
      text = rest.substr(1, end++ - 1);
    } else {
      const auto continues = !rest.empty() && isDigit(rest[0]) ? isDigit : isWordByte;
      while (end < rest.size() && continues(rest[end])) ++end;
      text = rest.substr(0, end);
    }
    skip(end);
    return end > 0;
  }
};

class Surveyor {
 public:
  explicit Surveyor(const Source& source) : source_(source), text_(source.text()) {}

  Survey run() && {
    while (at_ < text_.size()) step();
    return std::move(survey_);
  }

 private:
  bool startsHere(std::string_view text) const { return text_.substr(at_).starts_with(text); }

  void step() {
    const char byte = text_[at_];
    if (isBlank(byte)) {
      ++at_;
    } else if (afterStatement_ && braces_ == 1 && !inAttributes_ && rowsArePlain_ && liftRow()) {
      return;
    } else if (isWordByte(byte) || byte == '.' || (byte == '-' && !startsHere("->"))) {
      word();
    } else if (byte == '"' || byte == '<') {
      string();
    } else if (byte == '#' || startsHere("//")) {
      at_ = text_.find('\n', at_);
    } else if (startsHere("/*")) {
      const size_t end = text_.find("*/", at_ + 2);
      if (end == std::string_view::npos) fail(source_.place(at_, 2), "this comment is never closed", "add */");
      at_ = end + 2;
    } else {
      sign(byte);
    }
  }

  bool liftRow() {
    RowMatcher row(text_.substr(at_));
    if (!row.match()) return false;
    Landmarks& graph = survey_.graphs.back();
    const uint32_t known = graph.rowNodes;
    const auto nodeOf = [&](std::string_view id) {
      Mention& mention = mentionOf(id);
      if (mention.rowNode == kNoRow) mention.rowNode = graph.rowNodes++;
      return mention.rowNode;
    };
    const bool sameSource = !graph.rows.empty() && row.from == lastSource_;
    const uint32_t from = sameSource ? graph.rows.back().from : nodeOf(row.from);
    const uint32_t to = nodeOf(row.to);
    if (graph.rowNodes > known) return false;

    lastSource_ = row.from;
    graph.rows.push_back({from, to, static_cast<uint32_t>(row.arrow - text_.data()), row.label});
    std::vector<Place>& lifted = survey_.lifted;
    if (lifted.empty() || lifted.back().offset + lifted.back().length != at_) lifted.push_back(source_.place(at_));
    at_ = row.rest.data() - text_.data();
    lifted.back().length = at_ - lifted.back().offset;
    return true;
  }

  Mention& mentionOf(std::string_view id) {
    return survey_.graphs.back()
        .mentions.try_emplace(id, Mention{static_cast<uint32_t>(id.data() - text_.data())})
        .first->second;
  }

  void word() {
    const size_t start = at_++;
    while (at_ < text_.size() && (isWordByte(text_[at_]) || text_[at_] == '.')) ++at_;
    const std::string_view word = text_.substr(start, at_ - start);
    const bool opensGraph = braces_ == 0 && !inGraph_;
    name(word);
    const auto is = [&](std::string_view keyword) {
      return word.size() == keyword.size() && startsWithAnyCase(word, keyword);
    };
    if (is("subgraph")) namesNoNode_ = true;
    if (opensGraph && is("strict")) {
      survey_.graphs.back().isStrict = true;
      survey_.lifted.push_back(source_.place(start, word.size()));
    }
    if (is("edge") || (braces_ == 0 && is("graph"))) rowsArePlain_ = false;
  }

  void string() {
    const size_t start = at_++;
    const bool html = text_[start] == '<';
    for (int depth = 1; depth > 0; ++at_) {
      if (at_ >= text_.size()) fail(source_.place(start, 1), "this string is never closed", html ? "add >" : "add \"");
      const char byte = text_[at_];
      if (byte == (html ? '>' : '"')) --depth;
      if (html && byte == '<') ++depth;
      if (!html && byte == '\\') ++at_;
    }
    name(text_.substr(start + 1, at_ - start - 2));
  }

  void name(std::string_view name) {
    settle();
    if (braces_ == 0 && !inGraph_) {
      survey_.graphs.push_back({source_.place(name.data() - text_.data(), name.size())});
      inGraph_ = rowsArePlain_ = true;
    }
    afterStatement_ = false;
    if (braces_ > 0 && !inAttributes_ && !namesNoNode_) candidate_ = name;
    namesNoNode_ = false;
  }

  void sign(char byte) {
    if (byte == '=') candidate_ = {};
    settle();
    afterStatement_ = byte == ';' || byte == ']';
    namesNoNode_ = byte == '=' || byte == ':';
    if (byte == '[' || byte == ']') inAttributes_ = byte == '[';
    if (byte == '-') survey_.arrows.push_back(at_++);
    if (byte == '}' && braces_ > 0 && --braces_ == 0) inGraph_ = rowsArePlain_ = false;
    if (byte == '@') fail(source_.place(at_, 1), "unexpected '@'", "put a name that holds one in double quotes");
    if (byte == '{' && ++braces_ > kMaxNesting) {
      fail(source_.place(at_, 1), fmt::format("subgraphs are nested more than {} deep", kMaxNesting));
    }
    ++at_;
  }

  void settle() {
    if (candidate_.data() && !survey_.graphs.empty()) mentionOf(candidate_);
    candidate_ = {};
  }

  const Source& source_;
  std::string_view text_;
  size_t at_ = 0;
  Survey survey_;
  size_t braces_ = 0;
  bool inGraph_ = false;
  bool inAttributes_ = false;
  bool afterStatement_ = false;
  bool rowsArePlain_ = false;    // In a digraph that has set no defaults for edges.
  std::string_view lastSource_;  // Of the last row.
  bool namesNoNode_ = false;     // Whether the next name is a value, a port or a subgraph's.
  std::string_view candidate_;   // A name that is a node's unless `=` follows.
};

}  // namespace

Survey survey(const Source& source) { return Surveyor(source).run(); }

}  // namespace fsmcheck::dot
