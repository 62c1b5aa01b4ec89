// Parses what a statechart adds to a machine: its tree of states, and its settings.
#include <utility>

#include <fmt/core.h>

#include "syntax/file_parser.hpp"

namespace fsmcheck::syntax {

using Kind = TokenKind;

bool FileParser::machineSetting(Machine& machine) {
  if (in_.acceptWord("priority")) {
    if (in_.acceptWord("scxml")) {
      machine.priority = Priority::Scxml;
    } else if (in_.acceptWord("xstate")) {
      machine.priority = Priority::Xstate;
    } else {
      in_.unexpected("'scxml' or 'xstate'");
    }
  } else if (in_.acceptWord("ignores")) {
    if (!in_.acceptWord("unhandled")) in_.unexpected("'unhandled'");
    machine.ignoresUnhandled = true;
  } else {
    return false;
  }
  return true;
}

bool FileParser::stateDeclaration(std::vector<State>& siblings, Body& body) {
  if (in_.acceptWord("states") || in_.acceptWord("state")) {
    states(State::Kind::Plain, siblings, body);
  } else if (in_.acceptWord("parallel")) {
    states(State::Kind::Parallel, siblings, body);
  } else if (in_.acceptWord("final")) {
    states(State::Kind::Final, siblings, body);
  } else if (const bool deep = in_.acceptWord("deep"); in_.acceptWord("history")) {
    State history{in_.label("the history state's name"), deep ? State::Kind::DeepHistory : State::Kind::ShallowHistory};
    if (in_.accept(Kind::Arrow)) labels(history.initial, "a state");
    if (in_.atOnLine(Kind::LeftBrace)) history.initialAction = block();
    siblings.push_back(std::move(history));
  } else if (deep) {
    in_.unexpected("'history'");
  } else {
    return false;
  }
  return true;
}

void FileParser::states(State::Kind kind, std::vector<State>& siblings, Body& body) {
  list([&] {
    State state{in_.label("a state's name"), kind};
    if (in_.at(Kind::LeftBrace)) in_.block([&] { stateItem(state, body); });
    siblings.push_back(std::move(state));
  });
}

void FileParser::stateItem(State& state, Body& body) {
  const auto append = [&](Block& statements) {
    for (Statement& each : block()) statements.push_back(std::move(each));
  };
  if (in_.at(Kind::Star)) {
    in_.abandon(in_.place(), "'*' cannot stand inside a state",
                fmt::format("write '{}' for this state and all within it", state.name.place.text()));
  } else if (atTransition()) {
    addTransition(body);
  } else if (in_.acceptWord("entry")) {
    append(state.entry);
  } else if (in_.acceptWord("invariant")) {
    const Kind next = in_.peek().kind;
    const bool namesStates = in_.at(Kind::Star) || next == Kind::Colon || next == Kind::Comma;
    body.invariants.push_back(namesStates ? invariant() : Invariant{{state.name}, expressions_.expression()});
  } else if (in_.acceptWord("exit")) {
    append(state.exit);
  } else if (in_.acceptWord("initial")) {
    if (!in_.at(Kind::LeftBrace)) labels(state.initial, "a state");
    if (in_.atOnLine(Kind::LeftBrace)) append(state.initialAction);
  } else if (in_.at(Kind::Terminal)) {
    in_.abandon(in_.place(), "'terminal' cannot stand inside a state",
                "write 'final' for a state that completes this one");
  } else if (!stateDeclaration(state.children, body)) {
    const std::string hint = suggest(
        in_.token().text, {"states", "state", "parallel", "final", "history", "deep", "initial", "entry", "exit"});
    in_.unexpected("a state, 'initial', 'entry', 'exit' or a transition",
                   hint.empty() ? "events and variables are declared outside the states" : hint);
  }
}

bool FileParser::startsLabel(const Token& next) const {
  return next.isName() || next.kind == Kind::Number || (next.kind == Kind::Minus && in_.peek(2).kind == Kind::Number);
}

bool FileParser::acceptBeforeLabel(std::string_view word) {
  if (!in_.token().isWord(word)) return false;
  const Token next = in_.peek();
  return !next.startsLine && startsLabel(next) && in_.acceptWord(word);
}

}  // namespace fsmcheck::syntax
