#include "import/dot/landmarks.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/text.hpp"

namespace fsmcheck::dot {
namespace {

constexpr size_t kMaxNesting = 100;

class Surveyor {
 public:
  explicit Surveyor(const Source& source) : source_(source), text_(source.text()) {}

  Survey run() && {
    if (const size_t nul = text_.find('\0'); nul != std::string_view::npos) {
      fail(source_.place(nul), "this is not DOT text: it holds a NUL byte", "save the file as UTF-8");
    }
    while (at_ < text_.size()) step();
    return std::move(survey_);
  }

 private:
  bool startsHere(std::string_view text) const { return text_.substr(at_).starts_with(text); }

  void step() {
    const char byte = text_[at_];
    if (isBlank(byte)) {
      ++at_;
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

  void word() {
    const size_t start = at_++;
    while (at_ < text_.size() && (isWordByte(text_[at_]) || text_[at_] == '.')) ++at_;
    const std::string_view word = text_.substr(start, at_ - start);
    name(word);
    if (word.size() == 8 && startsWithAnyCase(word, "subgraph")) namesNoNode_ = true;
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
      inGraph_ = true;
    }
    if (braces_ > 0 && !inAttributes_ && !namesNoNode_) candidate_ = name;
    namesNoNode_ = false;
  }

  void sign(char byte) {
    if (byte == '=') candidate_ = {};
    settle();
    namesNoNode_ = byte == '=' || byte == ':';
    if (byte == '[' || byte == ']') inAttributes_ = byte == '[';
    if (byte == '-') survey_.arrows.push_back(at_++);
    if (byte == '}' && braces_ > 0) inGraph_ = --braces_ > 0;
    if (byte == '@') fail(source_.place(at_, 1), "unexpected '@'", "put a name that holds one in double quotes");
    if (byte == '{' && ++braces_ > kMaxNesting) {
      fail(source_.place(at_, 1), fmt::format("subgraphs are nested more than {} deep", kMaxNesting));
    }
    ++at_;
  }

  void settle() {
    if (candidate_.data() && !survey_.graphs.empty()) {
      survey_.graphs.back().firstMentions.try_emplace(candidate_, candidate_.data() - text_.data());
    }
    candidate_ = {};
  }

  const Source& source_;
  std::string_view text_;
  size_t at_ = 0;
  Survey survey_;
  size_t braces_ = 0;
  bool inGraph_ = false;
  bool inAttributes_ = false;
  bool namesNoNode_ = false;    // Whether the next name is a value, a port or a subgraph's.
  std::string_view candidate_;  // A name that is a node's unless `=` follows.
};

}  // namespace

Survey survey(const Source& source) { return Surveyor(source).run(); }

}  // namespace fsmcheck::dot
