// The body of an `equiv` query.
#include "syntax/file_parser.hpp"

namespace fsmcheck::syntax {

Comparison FileParser::comparison() {
  const Place start = in_.place();
  std::optional<Comparison> found;
  in_.block([&] {
    if (found) in_.abandon(in_.place(), "an equiv query makes one comparison", "give this one a query of its own");
    Comparison& comparison = found.emplace();
    const auto side = [&] {
      Compared read = compared();
      if (in_.acceptWord("hiding")) list([&] { comparison.hidden.push_back(expressions_.postfix()); });
      return read;
    };
    comparison.sides[0] = side();
    comparison.refines = in_.acceptWord("refines");
    if (in_.token().text == "\\") in_.abandon(in_.place(), "unexpected character '\\'", "write 'hiding A, B'");
    if (!comparison.refines && !in_.accept(TokenKind::Equal))
      in_.unexpected("'==' or 'refines'", "write 'Implementation refines Reference', and perhaps 'by failures'");
    comparison.sides[1] = side();
    const auto isRegex = [&](size_t index) { return comparison.sides[index].kind == Compared::Kind::Regex; };
    if (isRegex(0) && isRegex(1)) {
      in_.abandon(comparison.sides[1].names[0].place, "only one side can be a regex", "the other gives it its events");
    }
    if (!in_.acceptWord("by")) return;
    comparison.byLanguage = in_.acceptWord("language");
    if (comparison.byLanguage) return;
    if (isRegex(0) || isRegex(1)) in_.unexpected("'language'", "a regular expression has words, but no traces");
    comparison.byFailures = in_.acceptWord("failures");
    if (!comparison.byFailures && !in_.acceptWord("traces")) in_.unexpected("'traces', 'failures' or 'language'");
  });
  if (!found) in_.report(start, "this query compares nothing", "write '{ Implementation == Reference }'");
  return found.value_or(Comparison());
}

Compared FileParser::compared() {
  if (in_.peek().kind == TokenKind::Quoted) {
    if (in_.acceptWord("regex")) return {Compared::Kind::Regex, {in_.name("an expression")}};
    if (in_.acceptWord("file")) return {Compared::Kind::File, {in_.name("a path")}};
  }
  Compared side;
  do {
    side.names.push_back(in_.name("a machine, 'file \"PATH\"' or 'regex \"EXPRESSION\"'"));
  } while (in_.accept(TokenKind::Comma));
  return side;
}

}  // namespace fsmcheck::syntax
