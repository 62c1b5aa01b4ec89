// Each part of an action becomes a function that says whether it moved. It reads `s->now` and writes `s->next`, so a
// step that is blocked or faults half way changes nothing.
#include "tools/gen/events/steps.hpp"

#include <algorithm>
#include <functional>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "model/data/layout.hpp"
#include "system/execution.hpp"
#include "tools/gen/events/block.hpp"
#include "tools/gen/scan.hpp"

namespace fsmcheck::gen {
namespace {

constexpr std::string_view kSettle = R"(// Takes eventless and raised transitions until there are none.
static void settle(step_t *s) {
  for (int firings = 0; s->result == @STEP_TAKEN && is_unsettled(s); ++firings) {
    if (firings == %LIMIT% || !(%FIRINGS%)) stop_step(s, @STEP_FAULT, %MESSAGE%);
  }
}

)";

std::string braced(const std::string& head, const std::string& body) { return head + " {\n" + indented(body) + "}\n"; }

/// `statements`, under `if` unless the condition always holds.
std::string when(const Block& block, Term condition, const std::string& statements) {
  if (condition.isConstant()) return condition.isTrue() ? statements : "";
  const std::string head = fmt::format("if ({})", block(condition));
  const bool isShort = statements.find('\n') == statements.size() - 1 && head.size() + statements.size() < 100;
  return isShort ? head + ' ' + statements : braced(head, statements);
}

class StepWriter {
 public:
  explicit StepWriter(const Layout& layout) : layout_(layout), system_(layout.system) {}

  Steps write() && {
    addSettling();
    addInit();
    for (const Layout::Entry& entry : layout_.entries) addEntry(entry);
    return std::move(steps_);
  }

 private:
  std::string stop(std::string_view result, const std::string& message) const {
    return fmt::format("stop_step(s, {}STEP_{}, {})", upper(layout_.prefix), result, literal(message));
  }

  /// Adds a static function, and gives a call of it.
  std::string addFunction(const std::string& wanted, std::span<const Term> arguments, std::string body) {
    // With this prefix, a public name could be the same.
    const std::string name =
        names_.claim(layout_.prefix == "fire_" && wanted.starts_with("fire_") ? "do_" + wanted : wanted);
    std::string parameters = "step_t *s", values = "s";
    for (const Term argument : arguments) {
      const std::string& each = layout_.arguments.at(argument);
      if (!mentions(body, each)) continue;
      parameters += fmt::format(", {} {}", layout_.typeOf(argument.sort()), each);
      values += ", " + each;
    }
    if (!mentions(body, "s")) body.insert(0, "(void)s;\n");
    steps_.internals += braced(fmt::format("static bool {}({})", name, parameters), body) + '\n';
    return fmt::format("{}({})", name, values);
  }

  /// The ends of the leaf's range that `name` may lie beyond, as a condition; empty if there are none.
  std::string isOutside(Term leaf, const std::string& name, Place place) const {
    if (leaf.sort() == Sort::Bool) return "";
    const bool isReal = leaf.sort() == Sort::Real;
    std::vector<std::string> tests;
    const auto add = [&](const std::optional<Number>& end, char sign) {
      if (!end) return;
      const std::string limit = layout_.constant(*end, leaf.sort(), place);
      tests.push_back(isReal ? fmt::format("real_compare({}, {}) {} 0", name, limit, sign)
                             : fmt::format("{} {} {}", name, sign, limit));
    };
    if (isReal) tests.push_back(fmt::format("!real_reduce(&{})", name));
    if (!isReal && !leaf.range().low) tests.push_back(name + " == INT64_MIN");
    add(leaf.range().low, '<');
    add(leaf.range().high, '>');
    return absl::StrJoin(tests, " || ");
  }

  /// Declares `name` as the hook's value for the leaf.
  std::string ask(Term leaf, const std::string& name, Place place) const {
    const std::string& id = layout_.choices[layout_.choiceOfLeaf.at(leaf)].constant;
    if (leaf.sort() == Sort::Bool) return fmt::format("const bool {} = ask_hook(s, {}, 0, 1, NULL) != 0;\n", name, id);
    if (leaf.sort() == Sort::Int) {
      const auto end = [&](const std::optional<Number>& value, const char* otherwise) {
        return value ? layout_.constant(*value, Sort::Int, place) : otherwise;
      };
      return fmt::format("const int64_t {} = ask_hook(s, {}, {}, {}, NULL);\n", name, id,
                         end(leaf.range().low, "-INT64_MAX"), end(leaf.range().high, "INT64_MAX"));
    }
    return fmt::format("{} {} = ask_real_hook(s, {}, {});\nif ({}) return {};\n", layout_.typeOf(Sort::Real), name, id,
                       layout_.constant(defaultValue(leaf), Sort::Real, place), isOutside(leaf, name, place),
                       stop("BAD_VALUE", "choose_real gave a value outside its range"));
  }

  std::string hazardText(const Hazard& hazard) const {
    const char* value = hazard.message.starts_with("{}") ? "the value" : "?";
    return fmt::format("{}: {}", shortPlace(hazard.place), faultOf(hazard, value).message);
  }

  /// The statements of a move, ending in a return.
  std::string take(Frame& frame, const Part& part, const Move& move) const {
    const std::vector<Term>& choices = system_.effects[move.effect].choices;
    for (const Term choice : choices)
      frame.choices[choice] = layout_.asks(choice) ? fmt::format("c{}", ++frame.names) : "false";
    const std::string code = effectOf(frame, part, move);
    std::string head;
    for (const std::string& line : layout_.describe(move)) head += fmt::format("// {}\n", remark(line));
    for (const Term choice : choices) {
      if (!layout_.asks(choice)) continue;
      const std::string& name = frame.choices.at(choice);
      head += ask(choice, name, layout_.placeOf(move));
      if (!mentions(code, name)) head += fmt::format("(void){};\n", name);
    }
    return head + code;
  }

  std::string effectOf(Frame& frame, const Part& part, const Move& move) const {
    const Effect& effect = system_.effects[move.effect];
    const Block block(frame, termsOf(effect, Reports::Without), layout_.placeOf(move));
    std::string code;
    for (const Hazard& hazard : effect.hazards) {
      code += when(block, hazard.when, fmt::format("return {};\n", stop("FAULT", hazardText(hazard))));
      if (hazard.when.isTrue()) return block.around(code);
    }
    for (const Assignment& each : effect.assignments) {
      const Variable& variable = system_.variables[each.variable];
      std::string statements =
          fmt::format("s->next.{} = {};\n", layout_.fields[each.variable], block.valueFor(variable.term, each.value));
      if (const auto found = std::find(contested_.begin(), contested_.end(), each.variable);
          found != contested_.end()) {
        statements += fmt::format("if (s->assigned[{0}]) return {1};\ns->assigned[{0}] = true;\n",
                                  found - contested_.begin(), stop("FAULT", clashOver(system_, each.variable)));
      }
      code += when(block, each.when, statements);
    }
    if (move.target != kNone && move.target != move.source) {
      code += fmt::format("s->next.{} = {};\n", layout_.fields[part.control],
                          layout_.valueOf(system_.variables[part.control].term, move.target));
    }
    for (const Mark& output : effect.outputs)
      code += when(block, output.when, fmt::format("give_output(s, {});\n", layout_.outputs[output.index]));
    return block.around(code + "return true;\n");
  }

  /// Runs the statements that `ifEnabled` gives for each move whose source and guard hold.
  std::string dispatch(Frame& frame, const Part& part, const std::function<std::string(const Move&)>& ifEnabled) {
    const auto tryEach = [&](std::span<const Move> moves) {
      std::string code;
      for (const Move& move : moves) {
        const Block block(frame, {&move.guard, 1}, layout_.placeOf(move));
        code += block.around(when(block, move.guard, ifEnabled(move)));
      }
      return code;
    };
    std::string cases;
    for (size_t next = 0; next < part.moves.size() && part.moves[next].source != kNone;) {
      const std::span<const Move> moves = part.movesFrom(part.moves[next].source);
      next += moves.size();
      cases += braced(fmt::format("case {}:", layout_.valueOf(system_.variables[part.control].term, moves[0].source)),
                      thenUnlessReturned(tryEach(moves), "break;\n"));
    }
    if (!cases.empty())
      cases = braced(fmt::format("switch (s->now.{})", layout_.fields[part.control]), cases + "default: break;\n");
    return cases + tryEach(part.movesFrom(kNone));
  }

  static std::string thenUnlessReturned(const std::string& code, const char* statement) {
    const size_t lastLine = code.size() < 2 ? 0 : code.rfind('\n', code.size() - 2) + 1;
    return std::string_view(code).substr(lastLine).starts_with("return ") ? code : code + statement;
  }

  std::string partBody(const Part& part) {
    Frame frame{layout_};
    const auto choice = layout_.choiceOfPart.find(&part);
    if (choice == layout_.choiceOfPart.end()) {
      return thenUnlessReturned(dispatch(frame, part, [&](const Move& move) { return take(frame, part, move); }),
                                "return false;\n");
    }
    size_t most = 0;
    std::string cases;
    const std::string offers = dispatch(frame, part, [&](const Move& move) {
      most = std::max(most, part.movesFrom(move.source).size() + part.movesFrom(kNone).size());
      const ptrdiff_t number = &move - part.moves.data();
      cases += braced(fmt::format("case {}:", number), take(frame, part, move));
      return fmt::format("options[count] = {};\nmoves[count++] = {};\n",
                         literal(absl::StrJoin(layout_.describe(move), "; ")), number);
    });
    return fmt::format(
               "const char *options[{0}];\nint32_t moves[{0}];\nint count = 0;\n{1}if (count == 0) return false;\n",
               most, offers) +
           braced(fmt::format("switch (moves[count == 1 ? 0 : ask_hook(s, {}, 0, count - 1, options)])",
                              layout_.choices[choice->second].constant),
                  cases + "default: return false;\n");
  }

  /// Adds the functions of an action, and gives a call that says whether it was enabled.
  std::string addAction(const Action& action, const std::string& name) {
    contested_ = contestedVariables(system_, action);
    if (action.parts.size() == 1) return addFunction("fire_" + name, action.arguments, partBody(action.parts[0]));
    const bool allListen =
        std::all_of(action.parts.begin(), action.parts.end(), [](const Part& part) { return part.listens; });
    std::string body = allListen ? "bool moved = false;\n" : "";
    bool hasAsked = false;
    for (const Part& part : action.parts) {
      const std::string owner = part.machine == kNone ? "all" : word(layout_.model.machines[part.machine].name);
      // A hook's answer is spent once it is given, so none is asked for while a later part may still refuse.
      if (hasAsked && !part.listens) {
        Frame frame{layout_};
        const std::string offers = dispatch(frame, part, [](const Move&) { return "return true;\n"; });
        body.insert(0, fmt::format("if (!{}) return false;\n",
                                   addFunction(fmt::format("can_{}_in_{}", name, owner), action.arguments,
                                               thenUnlessReturned(offers, "return false;\n"))));
      }
      const std::string code = partBody(part);
      hasAsked = hasAsked || mentions(code, "ask_hook") || mentions(code, "ask_real_hook");
      const std::string call = addFunction(fmt::format("fire_{}_in_{}", name, owner), action.arguments, code);
      body += allListen      ? fmt::format("if ({}) moved = true;\n", call)
              : part.listens ? call + ";\n"
                             : fmt::format("if (!{}) return false;\n", call);
    }
    return addFunction("fire_" + name, action.arguments, body + (allListen ? "return moved;\n" : "return true;\n"));
  }

  void addSettling() {
    if (system_.unsettled.isFalse()) return;
    std::vector<std::string> firings;
    for (const Action& action : system_.actions) {
      if (action.internal) firings.push_back(fmt::format("end_firing(s, {})", addAction(action, "internal")));
    }
    Frame frame{layout_};
    const Block block(frame, {&system_.unsettled, 1}, layout_.model.machines.front().place);
    addFunction("is_unsettled", {}, block.around(fmt::format("return {};\n", block(system_.unsettled))));
    steps_.internals += layout_.fill(
        kSettle, {{"%LIMIT%", std::to_string(System::kMaxSettling)},
                  {"%FIRINGS%", absl::StrJoin(firings, " || ")},
                  {"%MESSAGE%", literal(shortPlace(system_.settlingPlace) + ": this step never settles")}});
  }

  /// The body of a public function that runs `checks`, then the firing `call`, and settles.
  std::string wholeStep(const std::string& checks, const std::string& call,
                        std::string_view end = "return end_step(m, s);\n") const {
    const std::string firing = fmt::format("end_firing(s, {})", call);
    return fmt::format("step_t step, *s = begin_step(m, &step);\n{}if (!{}) return refuse_step(m, s);\n{}{}{}", checks,
                       firing, system_.unsettled.isFalse() ? "" : "settle(s);\n",
                       system_.timing ? "if (!keeps_invariants(s)) return refuse_step(m, s);\n" : "", end);
  }

  std::string initialValue(const Variable& variable, const std::string& field) const {
    const Term leaf = variable.term;
    if (variable.initial.size() == 1)
      return fmt::format("s->next.{} = {};\n", field, layout_.valueOf(leaf, variable.initial[0]));
    if (variable.initial.empty()) {
      const std::string cast = leaf.sort() == Sort::Int ? '(' + layout_.storageOf(leaf) + ')' : "";
      return "{\n" + indented(ask(leaf, "value", {}) + fmt::format("s->next.{} = {}value;\n", field, cast)) + "}\n";
    }
    std::vector<std::string> values, options;
    for (const Number& value : variable.initial)
      options.push_back(literal(values.emplace_back(layout_.valueOf(leaf, value))));
    return fmt::format(
        "{{\n  const {} values[] = {{{}}};\n  const char *const options[] = {{{}}};\n"
        "  s->next.{} = values[ask_hook(s, {}, 0, {}, options)];\n}}\n",
        layout_.storageOf(leaf), absl::StrJoin(values, ", "), absl::StrJoin(options, ", "), field,
        layout_.choices[layout_.choiceOfLeaf.at(leaf)].constant, values.size() - 1);
  }

  void addInit() {
    std::string body;
    for (const bool isReal : {false, true}) {
      const auto& unknowns = layout_.model.freeChoices;
      if (std::any_of(unknowns.begin(), unknowns.end(),
                      [&](const auto& each) { return (each.term.sort() == Sort::Real) == isReal; })) {
        const std::string hook = isReal ? "choose_real" : "choose";
        body += fmt::format("if (!s->hooks->{}) return {};\n", hook,
                            stop("BAD_VALUE", "this machine needs the hook " + hook));
      }
    }
    for (size_t i = 0; i < system_.variables.size(); ++i) body += initialValue(system_.variables[i], layout_.fields[i]);
    if (!system_.start.isNull()) {
      Frame frame{layout_, "s->next."};
      const Term fails = !system_.start;
      const Block block(frame, {&fails, 1}, layout_.model.startConditions.back().place);
      body += block.around(
          when(block, fails, fmt::format("return {};\n", stop("BAD_VALUE", "the spec has no such start"))));
    }
    const std::string call = addFunction("fire_start", {}, body + "return true;\n");
    steps_.functions.push_back(
        {"// Puts the machine in an initial state. It copies `hooks`, which may be NULL.\n",
         layout_.fill("$result_t"),
         layout_.fill("$init"),
         {{layout_.fill("const $hooks_t *"), "hooks"}},
         "memset(m, 0, sizeof *m);\nif (hooks) m->hooks = *hooks;\n" +
             wholeStep("", call,
                       "s->given = 0;  // A start is no step, so it has no outputs.\nreturn end_step(m, s);\n")});
  }

  /// The system picks an unknown guard's value at the end of the step before. Asking when the event arrives comes to
  /// the same, as long as the state would have settled with that value too.
  std::string askUnknownGuards(const Action& action) const {
    std::string code;
    Frame frame{layout_};
    for (const Layout::UnknownGuard& guard : layout_.unknownGuardsOf(action)) {
      const Block block(frame, {&guard.isConsulted, 1}, {});
      const std::string& field = layout_.fields[guard.variable];
      std::string statements = fmt::format("s->now.{} = ask_hook(s, {}, 0, 1, NULL) != 0;\n", field,
                                           layout_.choices[layout_.choiceOfLeaf.at(guard.choice)].constant);
      if (layout_.asks(guard.choice))
        statements += fmt::format("if (is_unsettled(s)) s->now.{0} = s->next.{0};\n", field);
      code += block.around(when(block, guard.isConsulted, statements));
    }
    return code;
  }

  /// Declares the scalars of the arguments that are passed whole. What the caller left in unused room is ignored.
  std::string takeApart(const Layout::Entry& entry) const {
    std::string code;
    const Term* first = entry.arguments.data();
    for (const Layout::Argument& argument : entry.parameters) {
      const std::vector<Term> blank = model::blankOf(*argument.declared, *system_.terms);
      for (size_t i = 0; i < argument.members.size(); ++i) {
        const auto& [path, isUsed] = argument.members[i];
        code += fmt::format("{} {} = {};\n", layout_.typeOf(first[i].sort()), layout_.arguments.at(first[i]),
                            isUsed.empty() ? path
                                           : fmt::format("{} ? {} : {}", isUsed, path,
                                                         layout_.constant(blank[i].value(), first[i].sort(), {})));
      }
      first += blank.size();
    }
    return code;
  }

  void addEntry(const Layout::Entry& entry) {
    PublicFunction function{"", layout_.fill("$result_t"), entry.function};
    if (entry.constant.empty())
      function.comment = fmt::format("// Takes a transition of {} that has no event.\n", remark(entry.name));
    std::string checks = takeApart(entry);
    for (const Layout::Argument& each : entry.parameters) function.parameters.emplace_back(each.type + ' ', each.name);
    for (const Term argument : entry.arguments) {
      const std::string& name = layout_.arguments.at(argument);
      const std::string outside = isOutside(argument, name, {});
      checks += outside.empty()
                    ? fmt::format("(void){};\n", name)
                    : braced(fmt::format("if ({})", outside),
                             stop("BAD_VALUE", name + " is outside its range") + ";\nreturn end_step(m, s);\n");
    }
    if (entry.action != kNone) checks += askUnknownGuards(system_.actions[entry.action]);
    const std::string name = entry.constant.empty() ? "silent_" + word(entry.name) : word(entry.name);
    function.body = wholeStep(checks, entry.action == kNone ? "false" : addAction(system_.actions[entry.action], name));
    steps_.functions.push_back(std::move(function));
  }

  const Layout& layout_;
  const System& system_;
  Scope names_;
  std::vector<uint32_t> contested_;  // Of the action that is being written.
  Steps steps_;
};

}  // namespace

Steps writeSteps(const Layout& layout) { return StepWriter(layout).write(); }

}  // namespace fsmcheck::gen
