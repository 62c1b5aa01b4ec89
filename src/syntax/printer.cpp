#include "syntax/printer.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "syntax/joined.hpp"
#include "syntax/lexer.hpp"
#include "syntax/table.hpp"

namespace fsmcheck::syntax {
namespace {

constexpr size_t kLineWidth = 120;
constexpr size_t kWidestColumn = 32;  // One long name should not push every row of a table to the right.

std::string spell(const Name& name) { return printName(name.text); }

/// An event's name needs no quotes if it is an integer.
std::string spellEvent(const Name& name) {
  const bool digits = !name.text.empty() && name.text.find_first_not_of("0123456789") == std::string::npos;
  return digits ? name.text : spell(name);
}

std::string spellParameter(const Parameter& each) { return spell(each.name) + ": " + print(each.type); }

std::string spellHead(std::string_view keyword, const Name& name, const std::vector<Name>& parameters) {
  return fmt::format("{} {}{}", keyword, spell(name),
                     parameters.empty() ? "" : "(" + joined(parameters, ", ", spell) + ")");
}

std::string spellDeclaration(const Event& event) {
  std::string text = spellEvent(event.name);
  if (event.indices) text += "[" + print(*event.indices) + "]";
  if (event.parameters.empty()) return text;
  return text + "(" + joined(event.parameters, ", ", spellParameter) + ")";
}

std::string spellChannel(const Channel& channel) {
  return fmt::format("channel {}{}: {}{}{}{}{} {{ {} }}", spell(channel.name),
                     channel.indices ? "[" + print(*channel.indices) + "]" : "",
                     kChannelKinds[static_cast<size_t>(channel.kind)],
                     channel.capacity ? " " + print(Range{channel.capacity}) : "", channel.blocking ? " blocking" : "",
                     channel.lossy ? " lossy" : "", channel.duplicating ? " duplicating" : "",
                     joined(channel.messages, ", ", spellDeclaration));
}

/// `data.FRAME` needs no quotes where `data` is a channel.
std::string spellEventOrMessage(const Name& name, std::span<const Channel> channels) {
  for (const Channel& channel : channels) {
    if (name.text.starts_with(channel.name.text + "."))
      return spell(channel.name) + "." + spellEvent({name.text.substr(channel.name.text.size() + 1)});
  }
  return spellEvent(name);
}

std::string spellTrigger(const Trigger& trigger, std::span<const Channel> channels) {
  if (trigger.kind == Trigger::Kind::Else) return "else";
  if (trigger.kind == Trigger::Kind::Done) return "done";
  if (trigger.kind == Trigger::Kind::DoneOf) return "done " + spell(trigger.name);
  if (const auto& delay = trigger.delay)
    return "after " + printDuration(*delay->low) + (delay->high ? ".." + printDuration(*delay->high) : "");
  if (trigger.kind == Trigger::Kind::After) return "after " + spellEvent(trigger.name);
  std::string text = spellEventOrMessage(trigger.name, channels);
  if (const auto& pattern = trigger.pattern) {
    if (trigger.index) text += "[" + print(*trigger.index) + "]";
    if (pattern->message) text += "." + spellEvent(*pattern->message);
    const auto argument = [](const ExprPtr& each) { return print(*each); };
    return pattern->arguments.empty() ? text : text + "(" + joined(pattern->arguments, ", ", argument) + ")";
  }
  if (!trigger.index) return text;
  const ExprKind kind = trigger.index->kind;
  const bool plainlyGuard = kind == ExprKind::Not || (kind >= ExprKind::And && kind <= ExprKind::GreaterEqual);
  return fmt::format("{}{}[{}]", text, plainlyGuard ? " " : "", print(*trigger.index));
}

/// The parts of a transition that line up in a table: its sources, its events with the guard, and its target.
std::array<std::string, 3> columnsOf(const Transition& transition, std::span<const Channel> channels) {
  const auto trigger = [&](const Trigger& each) { return spellTrigger(each, channels); };
  std::string middle = transition.triggers.empty() ? "" : " + " + joined(transition.triggers, ", ", trigger);
  if (transition.eventless) middle = " + always";
  if (transition.guard) middle += " [" + print(*transition.guard) + "]";
  const char* arrow = transition.scope == Scope::Internal ? " -> within " : " -> ";
  std::string end = transition.targets.empty() ? "" : arrow + joined(transition.targets, ", ", spell);
  if (!transition.outputs.empty()) end += " / " + joined(transition.outputs, ", ", spell);
  return {transition.sources.empty() ? "*" : joined(transition.sources, ", ", spell), std::move(middle),
          std::move(end)};
}

bool declaresDone(const Body& body) {
  return std::any_of(body.events.begin(), body.events.end(),
                     [](const Event& each) { return each.name.text == "done"; });
}

/// Visits the same transition with `done STATE` for each bare `done`.
void namingDoneStates(const Transition& transition, absl::FunctionRef<void(const Transition&)> visit) {
  const auto isDone = [](const Trigger& trigger) { return trigger.kind == Trigger::Kind::Done; };
  if (std::none_of(transition.triggers.begin(), transition.triggers.end(), isDone)) return visit(transition);
  for (const Name& source : transition.sources) {
    Transition one = transition;
    one.sources = {source};
    std::replace_if(one.triggers.begin(), one.triggers.end(), isDone, Trigger{source, nullptr, Trigger::Kind::DoneOf});
    visit(one);
  }
}

bool hasBlock(const State& state) {
  return !state.children.empty() || !state.initial.empty() || !state.initialAction.empty() || !state.entry.empty() ||
         !state.exit.empty();
}

class Printer {
 public:
  std::string file(const File& file) {
    doneIsShared_ = !file.imports.empty() || declaresDone(file.body);
    for (const Import& each : file.imports) import(each);
    gap();
    for (const Constant& each : file.constants)
      line(fmt::format("const {} = {}", spell(each.name), print(*each.value)));
    for (const Enumeration& each : file.enumerations) {
      line(fmt::format("enum {} {{ {} }}", spell(each.name), joined(each.members, ", ", spell)));
    }
    for (const TypeDeclaration& each : file.types) {
      line(each.fields.empty()
               ? fmt::format("type {} = {}", spell(each.name), print(each.type))
               : fmt::format("record {} {{ {} }}", spell(each.name), joined(each.fields, ", ", spellParameter)));
    }
    channels_ = file.channels;
    for (const Channel& each : file.channels) line(spellChannel(each));
    body(file.body);
    for (const Machine& each : file.machines) machine(each);
    gap();
    for (const Query& each : file.queries) query(each);
    return std::move(text_);
  }

 private:
  void line(std::string_view content) {
    if (std::exchange(gap_, false) && !text_.empty() && !text_.ends_with("{\n")) text_ += '\n';
    text_.append(indent_, ' ').append(content) += '\n';
  }
  /// Puts an empty line before the next one.
  void gap() { gap_ = true; }

  template <class Inside>
  void braces(const std::string& head, Inside inside) {
    line(head + " {");
    indent_ += 2;
    inside();
    indent_ -= 2;
    gap_ = false;
    line("}");
  }

  /// Nothing for no items; a long list goes on after a comma.
  template <class Items, class Spell>
  void list(std::string_view keyword, const Items& items, Spell spellItem) {
    std::string current(keyword);
    for (size_t i = 0; i < items.size(); ++i) {
      const std::string item = spellItem(items[i]) + (i + 1 < items.size() ? "," : "");
      if (i > 0 && indent_ + current.size() + item.size() >= kLineWidth) {
        line(std::exchange(current, std::string(keyword.size(), ' ')));
      }
      current += " " + item;
    }
    if (!items.empty()) line(current);
  }

  void import(const Import& import) {
    std::string text = "import " + quote(import.path.text);
    if (import.alias) text += " as " + spell(*import.alias);
    if (!import.machine.empty()) text += " machine " + printName(import.machine);
    line(text);
    list("  initial", import.initial, spell);
    list("  accepting", import.accepting, spell);
  }

  void machine(const Machine& machine) {
    std::string head = "machine " + spell(machine.name);
    if (machine.index) head += fmt::format("[{} in {}]", spell(*machine.index), print(*machine.indices));
    gap();
    for (const Assumption& assumption : machine.assumptions) line("// This assumes that " + assumption.text + ".");
    braces(head, [&] {
      if (machine.priority != Priority::Tiers) {
        line(machine.priority == Priority::Scxml ? "priority scxml" : "priority xstate");
      }
      if (machine.ignoresUnhandled) line("ignores unhandled");
      body(machine.body);
    });
  }

  /// In their order, with each run of simple ones as a list.
  void states(const std::vector<State>& all) {
    const auto isSimple = [](const State& each) { return each.kind == State::Kind::Plain && !hasBlock(each); };
    for (auto run = all.begin(); run != all.end();) {
      const auto end = std::find_if_not(run, all.end(), isSimple);
      list("states", std::span(run, end), [](const State& each) { return spell(each.name); });
      if (end == all.end()) break;
      state(*end);
      run = end + 1;
    }
  }

  void state(const State& state) {
    constexpr std::array<std::string_view, 5> kKinds = {"state", "parallel", "final", "history", "deep history"};
    const std::string head = fmt::format("{} {}", kKinds[static_cast<size_t>(state.kind)], spell(state.name));
    const std::string defaults = state.initial.empty() ? "" : " " + joined(state.initial, ", ", spell);
    if (state.kind == State::Kind::ShallowHistory || state.kind == State::Kind::DeepHistory) {
      return withBlock(head + (defaults.empty() ? "" : " ->" + defaults), state.initialAction);
    }
    if (!hasBlock(state)) return line(head);
    braces(head, [&] {
      if (!state.entry.empty()) withBlock("entry", state.entry);
      if (!state.exit.empty()) withBlock("exit", state.exit);
      if (!state.initial.empty() || !state.initialAction.empty()) withBlock("initial" + defaults, state.initialAction);
      states(state.children);
    });
  }

  void events(const std::vector<Event>& all) {
    std::array<std::vector<Event>, 2> byKind;
    for (const Event& each : all) byKind[each.internal ? 1 : 0].push_back(each);
    list("events", byKind[0], spellDeclaration);
    list("internal events", byKind[1], spellDeclaration);
  }

  void body(const Body& body) {
    states(body.states);
    events(body.events);
    list("outputs", body.outputs, spell);
    list("listens", body.listens, [](const Trigger& each) { return spellTrigger(each, {}); });
    list("initial", body.initial, spell);
    list("terminal", body.terminal, spell);
    list("accepting", body.accepting, spell);
    list("committed", body.committed, spell);
    list("urgent", body.urgent, [](const ExprPtr& each) { return print(*each); });
    for (const Variable& each : body.variables) {
      if (each.type.kind == Type::Kind::Clock) {
        line("clock " + spell(each.name) + print(each.type));
        continue;
      }
      line(fmt::format("var {}: {}{}", spell(each.name), print(each.type),
                       each.initial ? " = " + print(*each.initial) : ""));
    }
    for (const Invariant& each : body.invariants) {
      line(fmt::format("invariant {}: {}", each.states.empty() ? "*" : joined(each.states, ", ", spell),
                       print(*each.condition)));
    }
    for (const Definition& each : body.definitions)
      line(spellHead("def", each.name, each.parameters) + " = " + print(*each.body));
    for (const Action& each : body.actions)
      withBlock(spellHead("action", each.name, each.parameters) + (each.body.empty() ? " { }" : ""), each.body);
    for (const ExprPtr& each : body.inits) {
      const std::string text = print(*each);
      line(text.starts_with('[') || text.starts_with('{') ? "init (" + text + ")" : "init " + text);
    }
    for (const Fairness& each : body.fairness) line((each.strong ? "strong fair " : "fair ") + print(*each.item));
    gap();
    transitions(body);
    for (const Repetition& each : body.repetitions) {
      braces(fmt::format("for {} in {}", spell(each.variable), print(each.range)), [&] { this->body(each.body); });
    }
  }

  void transitions(const Body& body) {
    const bool namesDone =
        std::any_of(body.states.begin(), body.states.end(), hasBlock) && (doneIsShared_ || declaresDone(body));
    const auto forEach = [&](absl::FunctionRef<void(const Transition&)> visit) {
      forEachTransition(body, [&](const Transition& each) { namesDone ? namingDoneStates(each, visit) : visit(each); });
    };
    std::array<size_t, 2> widths{};
    forEach([&](const Transition& each) {
      const auto columns = columnsOf(each, channels_);
      for (size_t i = 0; i < widths.size(); ++i) {
        if (const size_t width = countCharacters(columns[i]); width <= kWidestColumn)
          widths[i] = std::max(widths[i], width);
      }
    });
    std::string row;
    forEach([&](const Transition& each) {
      const auto columns = columnsOf(each, channels_);
      row.clear();
      for (size_t i = 0; i < widths.size(); ++i)
        row.append(columns[i]).append(widths[i] - std::min(widths[i], countCharacters(columns[i])), ' ');
      row += columns[2];
      row.erase(row.find_last_not_of(' ') + 1);
      const bool isBare = each.triggers.empty() && !each.eventless && columns[2].empty() && each.action.empty();
      withBlock(isBare ? row + " { }" : row, each.action);
    });
  }

  /// `head`, then the block if it is not empty: on the same line where it fits.
  void withBlock(const std::string& head, const Block& block) {
    if (block.empty()) return line(head);
    const std::string oneLine = fmt::format("{} {{ {} }}", head, print(block));
    if (block.size() <= 1 || indent_ + oneLine.size() <= kLineWidth) return line(oneLine);
    braces(head, [&] {
      for (const Statement& each : block) line(print(Block{each}));
    });
  }

  static std::string compared(const Compared& side) {
    if (side.kind == Compared::Kind::Machines)
      return joined(side.names, ", ", [](const Name& name) { return spell(name); });
    return (side.kind == Compared::Kind::File ? "file " : "regex ") + quote(side.names.front().text);
  }

  void query(const Query& query) {
    constexpr std::array<std::string_view, 4> kKinds = {"run", "reach", "check", "equiv"};
    const std::string head = fmt::format("{} {}", kKinds[static_cast<size_t>(query.kind)], spell(query.name));
    if (const auto& comparison = query.comparison) {
      const std::string hidden = joined(comparison->hidden, ", ", [](const ExprPtr& each) { return print(*each); });
      const char* const by = comparison->byLanguage ? " by language" : comparison->byFailures ? " by failures" : "";
      line(fmt::format("{} {{ {}{} {} {}{} }}", head, compared(comparison->sides[0]),
                       hidden.empty() ? "" : " hiding " + hidden,
                       comparison->refines ? "refines" : "==", compared(comparison->sides[1]), by));
    } else if (query.formulas.size() > 1) {
      braces(head, [&] {
        for (const ExprPtr& each : query.formulas) line(print(*each));
      });
    } else {
      line(head + (query.formulas.empty() ? " {}" : " { " + print(*query.formulas.front()) + " }"));
    }
    text_.pop_back();
    if (query.steps) {
      const bool plain = query.steps->kind == ExprKind::Number;
      text_ += plain ? " for " + print(*query.steps) : " for (" + print(*query.steps) + ")";
    }
    if (query.expect) text_ += *query.expect ? " expect 1" : " expect 0";
    text_ += '\n';
  }

  std::string text_;
  std::span<const Channel> channels_;
  size_t indent_ = 0;
  bool gap_ = false;
  bool doneIsShared_ = false;  // Whether a bare `done` may mean an event of the top level.
};

}  // namespace

std::string print(const File& file) { return Printer().file(file); }

}  // namespace fsmcheck::syntax
