// Messages that say how a part of a diagram was read, where it could be read in another way. A generated diagram may
// have the same doubt on every line, so only the first few of each kind are shown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck {

class Doubts {
 public:
  /// Doubts with the same hint are of one kind.
  void warn(Place place, std::string message, std::string_view hint);
  /// For a reading that is very likely the one that was meant.
  void note(Place place, std::string message, std::string_view hint);
  /// Forgets those of one kind, once the rest of the diagram has settled the matter.
  void withdraw(std::string_view hint);

  /// For what the diagram cannot show. Every pass then says that it "assumes that" this is so.
  void assume(Place place, std::string_view text);

  void report(Diagnostics& diagnostics, syntax::Machine& machine) const;

 private:
  struct Kind {
    Diagnostic::Severity severity;
    std::string hint;
    std::vector<std::pair<Place, std::string>> shown;
    size_t others = 0;
  };

  void add(Diagnostic::Severity severity, Place place, std::string message, std::string_view hint);

  std::vector<Kind> kinds_;
  std::vector<syntax::Assumption> assumptions_;
};

}  // namespace fsmcheck
