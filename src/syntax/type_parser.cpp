// Parses types, records and channels.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "syntax/file_parser.hpp"

namespace fsmcheck::syntax {
namespace {

/// Whether the operand before this token is the start of a range's end, rather than a type.
bool extendsNumber(const Token& token) {
  const Operator* op = operatorOf(token, true);
  return token.kind == TokenKind::DotDot || token.kind == TokenKind::LeftParen ||
         (op && op->level >= Precedence::BitOr);
}

Type holding(Type::Kind kind, Type element, ExprPtr size = nullptr) {
  return {.kind = kind, .element = std::make_shared<const Type>(std::move(element)), .size = std::move(size)};
}

}  // namespace

TypeDeclaration FileParser::typeDeclaration() {
  TypeDeclaration declared{in_.name("the type's name")};
  in_.expect(TokenKind::Is, "'='");
  const Place start = in_.place();
  const Token next = in_.peek();
  if (in_.at(TokenKind::LeftBrace)) {
    in_.unexpected("a type", fmt::format("write 'enum {0} {{ a, b }}' or 'record {0} {{ field: 0..3 }}'",
                                         declared.name.place.text()));
  }
  const bool isSize = next.isName() || next.kind == TokenKind::Number || next.kind == TokenKind::LeftParen;
  if (isSize && !next.startsLine && in_.acceptWord("symmetric")) {
    declared.type = {.kind = Type::Kind::Symmetric, .size = expressions_.expression(Precedence::BitOr)};
    declared.type.place = in_.since(start);
  } else {
    declared.type = type();
  }
  return declared;
}

TypeDeclaration FileParser::record() {
  TypeDeclaration declared{in_.name("the record's name")};
  bool isEmpty = true;
  in_.block([&] {
    isEmpty = false;
    list([&] {
      if (!in_.at(TokenKind::RightBrace)) declared.fields.push_back(typedName("a field's name"));
    });
  });
  if (isEmpty) in_.abandon(declared.name.place, "a record needs a field");
  return declared;
}

Parameter FileParser::typedName(std::string_view expected) {
  Name name = in_.name(expected);
  in_.expect(TokenKind::Colon, "':' and a type");
  return {std::move(name), type()};
}

Type FileParser::type() {
  const Cursor::Level level(in_);
  const Place start = in_.place();
  Type type = plainType();
  if (type.range && type.range->high->kind == ExprKind::Index) {
    in_.abandon(in_.since(start), "an array of a range needs parentheses", "write '(low..high)[size]'");
  }
  for (int dimension = 0, suffixes = 0;; ++suffixes) {
    type.place = in_.since(start);
    if (suffixes > kMaxNesting) in_.tooDeep(type.place);
    if (in_.atOnLine(TokenKind::Question)) {
      in_.advance();
      type = holding(Type::Kind::Optional, std::move(type));
      dimension = 0;
    } else if (in_.atOnLine(TokenKind::LeftBracket)) {
      in_.advance();
      if (in_.at(TokenKind::RightBracket)) in_.unexpected("a size", "for up to 3 values, write 'list 3 of T'");
      type.dimensions.insert(type.dimensions.begin() + dimension++, expressions_.itemOrSpan());
      in_.expect(TokenKind::RightBracket, "']'");
    } else {
      return type;
    }
  }
}

/// A type without the `?` and `[n]` after it.
Type FileParser::plainType() {
  const auto range = [&] {
    Range ends = expressions_.range();
    if (!ends.high) in_.unexpected("'..'", "a range is written 'low..high'");
    return ends;
  };
  if (atTypeInParentheses()) {
    in_.advance();
    Type inside = type();
    in_.expect(TokenKind::RightParen, "')'");
    return inside;
  }
  const Token next = in_.peek();
  if (in_.token().isWord("Seq") && next.kind == TokenKind::LeftParen && in_.peek(3).kind == TokenKind::DotDot)
    in_.unexpected("a type", "for up to 3 values, write 'list 3 of T'");
  if (in_.token().isWord("seq") && next.isWord("of"))
    in_.unexpected("a type", "for up to 3 values, write 'list 3 of T'");
  if (in_.token().isWord("map") && in_.continues(next) && (next.isName() || next.kind == TokenKind::Less))
    in_.unexpected("a type", "write an array, 'Value[Key]', or 'Value?[Key]' if a key may have no value");
  const bool isSubset = in_.token().isWord("SUBSET") && (next.isName() || next.kind == TokenKind::Number);
  if (in_.continues(next) && (isSubset || (in_.token().isName() && next.kind == TokenKind::Less)))
    in_.unexpected("a type", "write 'set of T', or 'list 3 of T' for up to 3 values");
  if (in_.continues(next) && (next.isName() || next.kind == TokenKind::Number || next.kind == TokenKind::LeftParen)) {
    if (in_.acceptWord("set")) {
      if (!in_.acceptWord("of")) in_.unexpected("'of'", "write 'set of 0..3'");
      return holding(Type::Kind::Set, type());
    }
    if (in_.acceptWord("list")) {
      if (next.isWord("of")) in_.unexpected("the most that the list holds", "write 'list 3 of T'");
      ExprPtr size = expressions_.expression(Precedence::BitOr);
      if (!in_.acceptWord("of")) in_.unexpected("'of'", "write 'list 3 of T'");
      return holding(Type::Kind::List, type(), std::move(size));
    }
    if (in_.token().isWord("symmetric") && next.kind != TokenKind::LeftParen)
      in_.abandon(in_.place(), "a symmetric type needs a name", "declare it: 'type Node = symmetric 3'");
  }
  Type type;
  if (!in_.token().isName() || (extendsNumber(next) && in_.continues(next))) {
    type.range = range();
  } else if (in_.acceptWord("bool")) {
    type.kind = Type::Kind::Bool;
  } else if (const bool real = in_.acceptWord("real"); real || in_.acceptWord("int")) {
    type.kind = real ? Type::Kind::Real : Type::Kind::Int;
    if (in_.accept(TokenKind::In)) type.range = range();
  } else {
    type.kind = Type::Kind::Enum;
    type.enumeration = in_.name("a type");
  }
  return type;
}

/// Tells `(0..3)[4]` from `(N - 1)..N`.
bool FileParser::atTypeInParentheses() const {
  if (!in_.at(TokenKind::LeftParen)) return false;
  Lexer ahead = in_.rest();
  for (int open = 1; open > 0;) {
    const TokenKind kind = ahead.next().kind;
    if (kind == TokenKind::End || open > kMaxNesting) return true;
    open += static_cast<int>(kind == TokenKind::LeftParen) - static_cast<int>(kind == TokenKind::RightParen);
  }
  const Token after = ahead.next();
  return !extendsNumber(after) || !in_.continues(after);
}

Channel FileParser::channel() {
  Channel channel{in_.name("the channel's name")};
  if (in_.accept(TokenKind::LeftBracket)) {
    channel.indices = expressions_.range();
    in_.expect(TokenKind::RightBracket, "']'");
  }
  if (!in_.accept(TokenKind::Colon)) in_.unexpected("':'", "write 'channel c: fifo 2 { MESSAGE(n: 0..3) }'");
  channelOptions(channel);
  bool isEmpty = true;
  in_.block([&] {
    isEmpty = false;
    list([&] {
      if (in_.at(TokenKind::RightBrace)) return;
      const Event& message = channel.messages.emplace_back(event());
      if (message.indices) in_.abandon(message.indices->place(), "a message takes no index", "give it an argument");
    });
  });
  if (isEmpty) in_.abandon(channel.name.place, "a channel needs a message", "write '{ MESSAGE(n: 0..3) }'");
  return channel;
}

void FileParser::channelOptions(Channel& channel) {
  const auto* kind = std::find(kChannelKinds.begin(), kChannelKinds.end(), in_.token().text);
  if (kind == kChannelKinds.end()) in_.unexpected("'fifo', 'bag', 'set' or 'sync'");
  in_.advance();
  channel.kind = static_cast<Channel::Kind>(kind - kChannelKinds.begin());
  const auto option = [&]() -> bool* {
    if (in_.token().isWord("blocking")) return &channel.blocking;
    if (in_.token().isWord("lossy")) return &channel.lossy;
    return in_.token().isWord("duplicating") ? &channel.duplicating : nullptr;
  };
  if (channel.kind == Channel::Kind::Set || channel.kind == Channel::Kind::Sync) {
    if (!option() && !in_.at(TokenKind::Number)) return;
    in_.abandon(in_.place(), fmt::format("a {} channel takes no capacity and no options", *kind),
                channel.kind == Channel::Kind::Set ? "it already loses, delays and repeats its messages"
                                                   : "it stores nothing; for that, write 'fifo 1'");
  }
  if (option() || in_.at(TokenKind::LeftBrace)) in_.unexpected("a capacity", fmt::format("write '{} 2'", *kind));
  channel.capacity = expressions_.expression(Precedence::BitOr);
  while (bool* chosen = option()) {
    *chosen = true;
    if (channel.blocking && channel.lossy) {
      in_.abandon(in_.place(), "a channel cannot be both blocking and lossy",
                  "a send to a full channel either waits or is lost");
    }
    in_.advance();
    in_.accept(TokenKind::Comma);
  }
  if (in_.token().isName()) {
    in_.unexpected("'blocking', 'lossy', 'duplicating' or '{'",
                   in_.token().isWord("of") ? "name its messages: '{ MESSAGE(n: 0..3) }'" : "");
  }
}

}  // namespace fsmcheck::syntax
