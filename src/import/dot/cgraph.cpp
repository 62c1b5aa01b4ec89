// The parser reads through a callback. Handing it the text in pieces that stop before each arrow and after each line
// or `}` shows how far it has come whenever it makes an edge or reports an error.
#include "import/dot/cgraph.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <string>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "import/core/text.hpp"
#include "syntax/expression.hpp"

namespace fsmcheck::dot {
namespace {

class Feeder {
 public:
  Feeder(const Source& source, const Survey& survey)
      : source_(source), arrows_(survey.arrows), lifted_(survey.lifted) {}

  /// An exception that passed through the scanner would break it for the next file, so it ends the input instead.
  size_t read(char* buffer, size_t room) noexcept {
    try {
      return stop_ ? 0 : nextPiece(buffer, room);
    } catch (...) {
      stop_ = std::current_exception();
      return 0;
    }
  }

  void made(Agedge_t* edge) { edges_.push_back({edge}); }

  void made(Agnode_t* node) {
    if (const char* name = agnameof(node); *name == '%') names_.emplace(node, name);
  }

  ParsedGraph take(Agraph_t* graph) {
    placeEdges();
    placedEdges_ = 0;
    return {std::unique_ptr<Agraph_t, CloseGraph>(graph), std::exchange(edges_, {}), std::exchange(names_, {})};
  }

  /// A message comes in several parts, and ends with a newline.
  void report(std::string_view part) {
    if (messages_.empty() || messages_.back().text.ends_with('\n')) messages_.push_back({{}, lastPiece_});
    messages_.back().text += part;
  }

  void deliverMessages(Diagnostics& diagnostics) const {
    if (stop_) std::rethrow_exception(stop_);
    if (isCutShort_) fail(source_.place(at_), "this name, string or comment is longer than Graphviz's limit of 16 kB");
    for (const syntax::Name& message : messages_) {
      const std::string_view text = trim(message.text);
      if (text.starts_with("Error")) refuse(text, message.place);
      if (!text.starts_with("Warning")) continue;
      // `2a` is read as the two nodes `2` and `a`, which nobody means.
      if (text.find("badly delimited number") != std::string_view::npos) {
        fail(placeOfQuoted(text, message.place), "a name that starts with a digit needs double quotes");
      }
      diagnostics.warning(message.place, fmt::format("Graphviz says: {}", trim(text.substr(text.find(':') + 1))));
    }
  }

 private:
  size_t nextPiece(char* buffer, size_t room) {
    placeEdges();
    const std::string_view text = source_.text();
    if (skipped_ < lifted_.size() && lifted_[skipped_].offset == at_) at_ += lifted_[skipped_++].length;
    // A word that fills the scanner's buffer ends the input, as it does for `dot`. Each further piece would rescan it.
    isCutShort_ |= room <= 1;
    if (at_ == text.size() || isCutShort_) return 0;
    if (fedArrows_ < arrows_.size() && arrows_[fedArrows_] == at_) {
      // The scanner looks one byte past a name, and must not get the next arrow for that.
      padded_ = !padded_;
      if (padded_) {
        *buffer = ' ';
        return 1;
      }
      ++fedArrows_;
    }
    const size_t nextArrow = fedArrows_ < arrows_.size() ? arrows_[fedArrows_] : text.size();
    const size_t nextGap = skipped_ < lifted_.size() ? lifted_[skipped_].offset : text.size();
    std::string_view piece = text.substr(at_, std::min({room - 1, nextArrow - at_, nextGap - at_}));
    // Newer versions drop whatever they have read past the end of a graph.
    const auto end = std::find_if(piece.begin(), piece.end(), [](char byte) { return byte == '\n' || byte == '}'; });
    piece = piece.substr(0, end - piece.begin() + 1);
    std::memcpy(buffer, piece.data(), piece.size());
    lastPiece_ = source_.place(at_, piece.size());
    at_ += piece.size();
    return piece.size();
  }

  /// A statement's edges are made together at its end: one for each arrow, unless an arrow joins groups of nodes.
  void placeEdges() {
    const size_t count = edges_.size() - placedEdges_;
    if (count == 0) return;
    const bool oneEach = count == fedArrows_ - usedArrows_;
    for (size_t index = 0; index < count && fedArrows_ > 0; ++index) {
      edges_[placedEdges_ + index].arrow = arrows_[oneEach ? usedArrows_ + index : fedArrows_ - 1];
    }
    placedEdges_ = edges_.size();
    usedArrows_ = fedArrows_;
  }

  /// Where in `piece` the token stands that `message` quotes.
  Place placeOfQuoted(std::string_view message, Place piece) const {
    const size_t open = message.find('\'') + 1;
    const std::string_view token = open == 0 ? "" : message.substr(open, message.rfind('\'') - open);
    const size_t at = token.empty() ? std::string_view::npos : piece.text().find(token);
    return at == std::string_view::npos ? source_.place(piece.offset) : source_.place(piece.offset + at, token.size());
  }

  [[noreturn]] void refuse(std::string_view message, Place piece) const {
    const Place place = placeOfQuoted(message, piece);
    if (message.find("memory exhausted in line") != std::string_view::npos) {
      fail(place, "this chain of arrows is too long for Graphviz to read",
           "split it into statements of 2,000 or fewer");
    }
    if (place.length == 0) fail(place, "the graph ends too early", "is a } or ] missing?");
    const std::string_view token = place.text();
    fail(place, fmt::format("unexpected '{}' in this graph", token),
         token == "--" || token == "->" ? "a state machine is a `digraph`, with `->` between two nodes"
                                        : "a name or label needs double quotes if it is a keyword or holds signs");
  }

  const Source& source_;
  const std::vector<uint32_t>& arrows_;
  const std::vector<Place>& lifted_;
  size_t skipped_ = 0;
  size_t at_ = 0;
  Place lastPiece_;
  bool padded_ = false;
  bool isCutShort_ = false;
  std::exception_ptr stop_;
  size_t fedArrows_ = 0;
  size_t usedArrows_ = 0;
  std::vector<ParsedEdge> edges_;
  size_t placedEdges_ = 0;
  absl::flat_hash_map<const Agnode_t*, std::string> names_;
  std::vector<syntax::Name> messages_;
};

std::mutex libraryMutex;
Feeder* feeder = nullptr;  // The callbacks for errors and new objects carry no pointer of ours.

/// Graphs point into this for as long as they live.
Agdisc_t* discipline() {
  static Agiodisc_t input = AgIoDisc;
  static Agiddisc_t ids = AgIdDisc;
  static Agdisc_t whole = AgDefaultDisc;
  input.afread = [](void* channel, char* buffer, int room) {
    return static_cast<int>(static_cast<Feeder*>(channel)->read(buffer, room));
  };
  ids.idregister = [](void* /*state*/, int kind, void* object) {
    if (kind == AGEDGE) feeder->made(static_cast<Agedge_t*>(object));
    if (kind == AGNODE) feeder->made(static_cast<Agnode_t*>(object));
  };
  whole.io = &input;
  whole.id = &ids;
  return &whole;
}

/// Graphviz 2.42 crashes on a message that outgrows its buffer, unless that message has no arguments. This one makes
/// room for any other, which quotes a word and a file's name at most.
void widenMessageBuffer() {
  agseterrf([](char* /*part*/) { return 0; });
  agerr(AGWARN, std::string(40'000, ' ').c_str(), 0);
}

}  // namespace

ParsedFile parseGraphs(const Source& source, const Survey& survey, Diagnostics& diagnostics) {
  ParsedFile file{std::unique_lock(libraryMutex)};
  Feeder reading(source, survey);
  feeder = &reading;
  agattr(nullptr, AGNODE, cString("label"), cString("\\N"));
  const agerrlevel_t oldLevel = agseterr(AGWARN);
  const absl::Cleanup restore = [oldLevel, oldReporter = agseterrf(nullptr)] {
    agseterrf(oldReporter);
    agseterr(oldLevel);
    agreseterrors();
    feeder = nullptr;
  };
  static std::once_flag widened;
  std::call_once(widened, widenMessageBuffer);
  agseterrf([](char* part) {
    feeder->report(part);
    return 0;
  });
  // Reading to the end leaves nothing in the scanner's buffer for the next file.
  while (Agraph_t* graph = agread(&reading, discipline())) file.graphs.push_back(reading.take(graph));
  reading.deliverMessages(diagnostics);
  return file;
}

}  // namespace fsmcheck::dot
