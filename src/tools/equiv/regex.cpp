// An expression becomes its position automaton (Glushkov, 1961), which has a state for each name in it and no silent
// step. That is an ordinary spec, so it is compared as any other.
#include "tools/equiv/regex.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/event_text.hpp"
#include "fsmcheck/equiv.hpp"
#include "tools/equiv/hiding.hpp"

namespace fsmcheck {
namespace equiv {
namespace {

constexpr size_t kMaxDepth = 256;
constexpr size_t kMaxSize = 1'000'000;  // Of states and transitions together.

bool isWordByte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || (byte & 0x80) != 0;
}

/// The positions at which the words of a subexpression may begin and end.
struct Piece {
  std::vector<uint32_t> first;
  std::vector<uint32_t> last;
  bool mayBeEmpty = true;
};

class RegexReader {
 public:
  RegexReader(const Source& source, const model::Model& model, const Hidden& hidden, Place writtenAt)
      : source_(source), text_(source.text()), model_(model), writtenAt_(writtenAt) {
    for (const model::Event& event : model.events) {
      if (!event.internal && !hidden.events.contains(event.name)) names_.insert(event.name);
    }
  }

  syntax::Machine machine() {
    const Piece whole = sequence({{0}, {0}, false}, alternatives());
    if (at_ < text_.size()) refuse(at_, "this ')' closes nothing");
    const Place place = source_.place(0, text_.size());
    const auto stateName = [&](uint32_t position) { return syntax::Name{fmt::format("@{}", position), place}; };
    syntax::Machine machine{{"regex", place}};
    syntax::Body& body = machine.body;
    for (const std::string_view name : names_) body.events.push_back({{std::string(name), place}});
    for (uint32_t position = 0; position < eventsAt_.size(); ++position) body.states.push_back({stateName(position)});
    body.initial = {stateName(0)};
    for (const uint32_t position : whole.last) body.accepting.push_back(stateName(position));
    for (const auto& [from, to] : follows_) {
      for (const std::string_view name : eventsAt_[to]) {
        body.transitions.push_back({.sources = {stateName(from)},
                                    .triggers = {syntax::Trigger{{std::string(name), place}}},
                                    .targets = {stateName(to)},
                                    .place = place});
      }
    }
    return machine;
  }

 private:
  [[noreturn]] void refuse(size_t at, std::string message, std::string hint = {}) const {
    fail(writtenAt_.source ? writtenAt_ : source_.place(at, at < text_.size() ? 1 : 0), std::move(message),
         std::move(hint));
  }

  void grow(size_t more) {
    if ((size_ += more) > kMaxSize) refuse(at_, fmt::format("the expression needs more than {} transitions", kMaxSize));
  }

  /// The next byte that is no space or comma, or 0 at the end.
  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n,", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool accept(char byte) {
    const bool isNext = peek() == byte;
    at_ += isNext ? 1 : 0;
    return isNext;
  }

  static void append(std::vector<uint32_t>& to, const std::vector<uint32_t>& more) {
    to.insert(to.end(), more.begin(), more.end());
  }

  void link(const Piece& from, const Piece& to) {
    for (const uint32_t next : to.first) {
      grow(from.last.size() * std::max<size_t>(1, eventsAt_[next].size()));
      for (const uint32_t last : from.last) follows_.emplace(last, next);
    }
  }

  Piece sequence(Piece head, Piece tail) {
    link(head, tail);
    if (head.mayBeEmpty) append(head.first, tail.first);
    if (tail.mayBeEmpty) append(tail.last, head.last);
    return {std::move(head.first), std::move(tail.last), head.mayBeEmpty && tail.mayBeEmpty};
  }

  Piece alternatives() {
    Piece all{.mayBeEmpty = false};
    do {
      Piece one;
      while (peek() != '\0' && peek() != '|' && peek() != ')') one = sequence(std::move(one), repetition(text_.size()));
      append(all.first, one.first);
      append(all.last, one.last);
      all.mayBeEmpty |= one.mayBeEmpty;
    } while (accept('|'));
    return all;
  }

  /// An atom with the operators that follow it before `end`.
  Piece repetition(size_t end) {
    const size_t start = at_;
    if (++depth_ > kMaxDepth) refuse(at_, fmt::format("the expression is nested more than {} deep", kMaxDepth));
    Piece piece = atom();
    while (std::string_view("*+?{").find(peek()) != std::string_view::npos && at_ < end) {
      const char sign = text_[at_++];
      if (sign == '{') {
        piece = counted(std::move(piece), start);
        continue;
      }
      if (sign != '?') link(piece, piece);
      piece.mayBeEmpty |= sign != '+';
    }
    --depth_;
    return piece;
  }

  std::optional<size_t> number() {
    size_t value = 0;
    at_ = std::min(text_.find_first_not_of(' ', at_), text_.size());
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc()) return std::nullopt;
    at_ = end - text_.data();
    return value;
  }

  /// `{n}`, `{n,}` or `{n,m}`. Each further copy of the piece is made by reading it again.
  Piece counted(Piece piece, size_t start) {
    const size_t brace = at_ - 1;
    const std::optional<size_t> least = number();
    std::optional<size_t> most = least;
    if (text_.substr(at_).starts_with(',')) {
      ++at_;
      most = number();
    }
    if (!least || !accept('}') || (most && *most < *least))
      refuse(brace, "this is no count", "write {2}, {2,} or {2,5}");
    const size_t resume = at_;
    Piece whole;
    std::vector<uint32_t> earlyEnds;
    const size_t copies = most.value_or(std::max<size_t>(*least, 1));
    for (size_t i = 0; i < copies; ++i) {
      grow(1);
      if (i > 0) {
        at_ = start;
        piece = repetition(brace);
      }
      if (!most && i + 1 == copies) link(piece, piece);
      if (i >= *least) append(earlyEnds, whole.last);
      whole = sequence(std::move(whole), piece);
    }
    append(whole.last, earlyEnds);
    std::sort(whole.last.begin(), whole.last.end());
    whole.last.erase(std::unique(whole.last.begin(), whole.last.end()), whole.last.end());
    whole.mayBeEmpty |= *least == 0;
    at_ = resume;
    return whole;
  }

  Piece atom() {
    const size_t start = at_;
    if (accept('(')) {
      Piece inner = alternatives();
      if (!accept(')')) refuse(start, "this '(' is never closed");
      return inner;
    }
    std::vector<std::string_view> events;
    if (accept('.')) {
      events.assign(names_.begin(), names_.end());
    } else {
      events = accept('[') ? eventClass(start) : std::vector{name()};
    }
    const auto position = static_cast<uint32_t>(eventsAt_.size());
    grow(1 + events.size());
    eventsAt_.push_back(std::move(events));
    return {{position}, {position}, false};
  }

  std::vector<std::string_view> eventClass(size_t start) {
    const bool isNegated = accept('^');
    std::set<std::string_view> listed;
    while (!accept(']')) {
      if (peek() == '\0') refuse(start, "this '[' is never closed");
      const std::string_view low = name();
      listed.insert(low);
      if (!accept('-')) continue;
      const size_t dash = at_ - 1;
      const std::string_view high = name();
      if (low.size() != 1 || high.size() != 1 || high < low) refuse(dash, "this is no range", "write [0-9] or [a-f]");
      for (const std::string_view each : names_) {
        if (each.size() == 1 && low <= each && each <= high) listed.insert(each);
      }
    }
    std::vector<std::string_view> events;
    std::copy_if(names_.begin(), names_.end(), std::back_inserter(events),
                 [&](std::string_view each) { return listed.contains(each) != isNegated; });
    return events;
  }

  /// A quoted name, or the longest whole word or words that name an event, or else one character that does.
  std::string_view name() {
    const char first = peek();
    const size_t start = at_;
    const std::string_view rest = text_.substr(start);
    if (first == '"' || first == '\'') {
      const size_t close = rest.find(first, 1);
      if (close == std::string_view::npos) refuse(start, "this quote is never closed");
      at_ += close + 1;
      return known(rest.substr(1, close - 1), start);
    }
    if (first == '\0' || std::string_view("*+?{}|()[]").find(first) != std::string_view::npos) {
      refuse(start, "expected the name of an event", "put a name that holds such a sign in quotes");
    }
    size_t length = 0;
    if (start == 0 || !isWordByte(text_[start - 1]) || !isWordByte(first)) {
      for (auto each = names_.lower_bound(rest.substr(0, 1)); each != names_.end() && each->starts_with(first);
           ++each) {
        const size_t size = each->size();
        if (rest.starts_with(*each) && !(size < rest.size() && isWordByte(rest[size]) && isWordByte(rest[size - 1]))) {
          length = size;
        }
      }
    }
    if (length == 0) {
      for (length = 1; length < rest.size() && (rest[length] & 0xC0) == 0x80;) ++length;
      const bool isEvent = names_.contains(rest.substr(0, length));
      while (!isEvent && isWordByte(first) && length < rest.size() && isWordByte(rest[length])) ++length;
    }
    at_ += length;
    return known(rest.substr(0, length), start);
  }

  std::string_view known(std::string_view name, size_t start) const {
    if (names_.contains(name)) return name;
    if (EventReader(model_).isDeclared(name)) refuse(start, fmt::format("'{}' is hidden, so no word has it", name));
    try {
      EventReader(model_).refuse(name);
    } catch (const InputError& error) {
      refuse(start, error.diagnostics().front().message, error.diagnostics().front().hint);
    }
  }

  const Source& source_;
  const std::string_view text_;
  const model::Model& model_;
  const Place writtenAt_;
  std::set<std::string_view> names_;
  size_t at_ = 0;
  size_t depth_ = 0;
  size_t size_ = 0;
  std::vector<std::vector<std::string_view>> eventsAt_ = {{}};  // By position. The first is the start.
  std::set<std::pair<uint32_t, uint32_t>> follows_;
};

}  // namespace

Spec specOfRegex(const std::string& text, const LoadedSpec& spec, const std::vector<std::string>& hidden,
                 Place writtenAt) {
  Hidden left;
  for (const std::string& name : hidden) left.add(name, std::array{&spec});
  auto sources = std::make_shared<Sources>();
  syntax::File file;
  file.machines.push_back(RegexReader(sources->add("regex", text), spec.model, left, writtenAt).machine());
  return specFromTree(std::move(file), text, std::move(sources));
}

}  // namespace equiv

Spec specOfRegex(const std::string& regex, const Spec& spec, const std::vector<std::string>& hidden) {
  return equiv::specOfRegex(regex, spec.loaded(), hidden, {});
}

}  // namespace fsmcheck
