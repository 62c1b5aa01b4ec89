#include <fmt/core.h>

#include "support/imported.hpp"

using namespace fsmcheck;
using namespace fsmcheck::testing;

namespace {

/// A machine with one state and a context, whose transition on E is given.
std::string withTransition(const std::string& transition, const std::string& before = {}) {
  return "import { createMachine, assign, raise, enqueueActions } from 'xstate';" + before +
         "\ncreateMachine({ id: 'M', context: { n: 0, k: 1, mode: 'a' }, initial: 's', states: { s: { on: { E: " +
         transition + " } } } });";
}

std::string textOf(const Reading& reading) { return syntax::print(reading.file()); }

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("XState: states, timeouts and invocations get their documented names") {
  const Reading reading("m.json", R"({"id": "M", "initial": "a", "states": {
    "a": {"initial": "idle", "states": {"idle": {"after": {"500": "#M.b"}}}},
    "b": {"initial": "idle", "states": {"idle": {}},
          "invoke": {"src": "load", "onDone": "a", "onError": "c"}},
    "c": {"type": "final"}}})");
  CHECK(reading.format() == "XState v5");
  CHECK(reading.states() == "a(a.idle) b(b.idle) c");
  CHECK(reading.transitions() ==
        Lines{"\"a.idle\" + after 500 -> b", "b + \"done.invoke.b\" -> a", "b + \"error.invoke.b\" -> c"});
  CHECK(reading.transitionLines() == std::vector<uint32_t>{2, 4, 4});
}

TEST_CASE("XState: an assign reads the context as it was") {
  const Reading swap("m.js", withTransition("{ actions: assign(({context: c}) => ({ n: c.k, k: c.n })) }"));
  CHECK(has(textOf(swap), "\"n.old2\" := n"));
  CHECK(has(textOf(swap), "k := \"n.old2\""));
  const Reading ordered("m.js", withTransition("{ actions: assign({ n: 5, k: ({context}) => context.n }) }"));
  CHECK(textOf(ordered).find("k := n") < textOf(ordered).find("n := 5"));
}

TEST_CASE("XState: payloads take their declared type, or else that of their use") {
  const Reading reading("m.ts", R"(import { setup, assign } from 'xstate';
    type Events = { type: 'TURN'; to: 'up' | 'down' } | { type: 'SAY'; word: string };
    setup({ types: { events: {} as Events } }).createMachine({ id: 'M', context: { n: 0 }, on: {
      TURN: { guard: ({ event }) => event.to === 'up' },
      SAY: { guard: ({ event }) => event.word === 'yes' },
      SET: { actions: assign({ n: ({ event }) => event.n }) } } });)");
  for (const char* part : {"enum M_to { down, up }", "enum M_word { yes, other }",
                           "SET(\"event.n\": real, \"event.n.type\": M_n)", "var n: real = 0"}) {
    CHECK(has(textOf(reading), part));
  }
  CHECK(reading.messages().empty());
}

TEST_CASE("XState: an entry action reads the event that led to it") {
  const Reading reading("m.js", R"(createMachine({ context: { n: 0 }, initial: 'a', states: {
    a: { on: { GO: 'b' } }, b: { entry: assign({ n: ({ event }) => event.by }) } } }))");
  CHECK(has(textOf(reading), "\"b.event.by\" := by"));
  CHECK(has(textOf(reading), "n := \"b.event.by\""));
}

TEST_CASE("XState: what is not translated is a free choice with a note") {
  CHECK(Reading("m.js", withTransition("{ guard: ({context}) => context.n > 1 && isLate() }")).messages() ==
        Lines{"2: not translated, so it may be true or false: isLate()"});
  CHECK(Reading("m.js",
                withTransition("{ guard: () => flag }", "let flag = true; export const f = () => { flag = false; };"))
            .transitions() == Lines{"s + E [unknown \"flag\"]"});
  CHECK(Reading("m.js", withTransition("{ guard: () => limits.on }",
                                       "const limits = { on: true }; const l = limits; l.on = false;"))
            .transitions() == Lines{"s + E [unknown \"limits.on\"]"});
  CHECK(Reading("m.js", withTransition("{ actions: assign({ n: () => Math.random() }) }")).transitions() ==
        Lines{"s + E { n := unknown \"Math.random()\" }"});
}

TEST_CASE("XState: recursion is followed a few levels and no further") {
  const Reading reading(
      "m.js", withTransition("{ guard: ({context}) => f(context.n) > 1 }", "function f(x) { return f(x) + f(x); }"));
  CHECK(reading.messages() == Lines{"2: not translated, so it may be true or false: f(context.n) > 1"});
}

TEST_CASE("XState: nothing happens in a final state of the machine") {
  const Reading reading(
      "m.js",
      "createMachine({ initial: 'z', states: { z: { type: 'final', after: { 5: 'z' } } }, on: { '*': '.z' } })");
  CHECK(reading.transitions() == Lines{"* + \"*\" -> z"});
}

TEST_CASE("XState: nothing is known of a field that is changed in place") {
  const auto withAction = [](const std::string& code) {
    return Reading("m.js",
                   withTransition("{ actions: ({context}) => { " + code + " } }", "function bump(c) { c.n++; }"));
  };
  CHECK(withAction("bump(context)").transitions() ==
        Lines{R"(s + E { n := unknown "c.n++"; "n.type" := unknown "c.n++" })"});
  CHECK(has(textOf(withAction("bump(context)")), "var n: real = unknown"));
  CHECK(has(textOf(withAction("context[key] = 1")), "k := unknown"));
  for (const char* harmless : {"bump({ n: 1 })", "const copy = { ...context }; copy.n = 2", "element.n = context.k",
                               "context.list[i] = 1", "context.list.reduce((sum, x) => { sum[x] = 1; }, {})"}) {
    const std::string source = "createMachine({ context: { n: 0, list: [] }, on: { E: { actions: ({context}) => { " +
                               std::string(harmless) + " } } } }); function bump(c) { c.n++; }";
    CHECK(has(textOf(Reading("m.js", source)), "var n: int = 0"));
  }
  CHECK(has(textOf(Reading("m.js", withTransition("{ actions: 'elsewhere' }"))), "k := unknown"));
}

TEST_CASE("XState: code that changes other objects leaves the context and the constants known") {
  const auto staysKnown = [](const std::string& update, const std::string& before) {
    const std::string text = textOf(Reading(
        "m.js", withTransition("{ guard: ({context}) => context.n < LIMITS.max, actions: assign(({context}) => { " +
                                   update + " }) }",
                               "const LIMITS = { max: 3, name: 'a.b' };" + before)));
    return has(text, "[n < 3]") && has(text, "var n: int") && !has(text, " n := unknown");
  };
  for (const char* update : {"const next = { ...context }; next.k = 2; return next;",
                             "const patch = {}; if (context.n) patch.k = 2; return patch;",
                             "const { k, ...rest } = context; return { ...rest, mode: 'b' };",
                             "return Object.assign({}, context, { k: 2 });",
                             "const call = { headers: {}, body: context }; call.headers[name] = 1; return {};",
                             "const el = find(); el.text = context.n; el.dataset.n = 1; return {};"}) {
    INFO(update);
    CHECK(staysKnown(update, ""));
  }
  for (const char* before :
       {"const short = (s) => s.split('.').pop(); short(LIMITS.name);",
        "function Form({ onChange }) { onChange(LIMITS); const clear = (e) => { e.target.max = 0; }; }",
        "const el = find(); el.limit = LIMITS.max; el.style.max = 1;"}) {
    INFO(before);
    CHECK(staysKnown("return {};", before));
  }
}

TEST_CASE("XState: a timeout is spent only where its state may outlast it") {
  const auto isSpent = [](const std::string& after) {
    return has(textOf(Reading(
                   "m.js", "createMachine({ initial: 'a', states: { b: {}, a: { after: { 5: " + after + " } } } })")),
               "spent");
  };
  CHECK(isSpent("{ guard: 'late', target: 'b' }"));
  CHECK(isSpent("{}"));
  CHECK(isSpent("'a'"));
  CHECK_FALSE(isSpent("{ target: 'a', reenter: true }"));
  CHECK_FALSE(isSpent("[{ guard: 'late', target: 'b' }, 'b']"));
}

TEST_CASE("XState: queued events come late only where an action with no implementation may run before them") {
  const auto isDelayed = [](const std::string& a, const std::string& onDone) {
    return has(
        textOf(Reading("m.js", "createMachine({ initial: 'p', states: { z: {}, p: { initial: 'a', onDone: " + onDone +
                                   ", states: { f: { type: 'final' }, b: { on: { GO: 'f' } }, c: { always: 'f' }, a: " +
                                   a + " } } } })")),
        "late.done.p");
  };
  CHECK(isDelayed("{ on: { GO: { target: 'f', actions: 'log' } } }", "'z'"));
  CHECK(isDelayed("{ exit: 'log', on: { GO: 'f' } }", "'z'"));
  CHECK(isDelayed("{ exit: 'log', on: { GO: 'c' } }", "'z'"));
  CHECK(isDelayed("{ entry: 'log', always: 'f' }", "'z'"));
  CHECK_FALSE(isDelayed("{ entry: 'log', exit: 'log', on: { GO: 'b' } }", "'z'"));
  CHECK_FALSE(isDelayed("{ on: { GO: 'f' } }", "{ target: 'z', actions: 'log' }"));
}

TEST_CASE("XState: only a failure that no transition is sure to take crashes the machine") {
  const auto mayCrash = [](const std::string& invoke) {
    return has(textOf(Reading("m.js",
                              "import { setup, fromCallback } from 'xstate';"
                              "setup({ actors: { listen: fromCallback(() => {}) } }).createMachine({ invoke: " +
                                  invoke + " })")),
               "crashed := true");
  };
  CHECK(mayCrash("{ src: 'load' }"));
  CHECK(mayCrash("{ src: 'load', onError: { guard: 'isMinor' } }"));
  CHECK_FALSE(mayCrash("{ src: 'load', onError: {} }"));
  CHECK_FALSE(mayCrash("{ src: 'listen' }"));
}

TEST_CASE("XState: a comparison is exact unless rounding may decide it") {
  const auto isExact = [](const std::string& step) {
    return !has(
        textOf(Reading(
            "m.js", withTransition("{ guard: ({context}) => context.n < 0.3, actions: assign({ n: ({context: c}) => " +
                                   step + " }) }"))),
        "rounding in ");
  };
  for (const char* step : {"c.n + 1", "c.n + 0.25", "0.1", "c.n / 2", "c.k / 10"}) CHECK(isExact(step));
  for (const char* step : {"c.n + 0.1", "c.n + 1 / 3", "c.k / 10 * 3", "c.n / 3"}) CHECK_FALSE(isExact(step));
}

TEST_CASE("XState: an action that cannot be seen into covers everything, and a note says so") {
  const auto firstNote = [](const std::string& action, const std::string& before = "") {
    return Reading("m.js", withTransition("{ actions: " + action + " }", before)).messages().at(0);
  };
  CHECK(firstNote("track", "import { track } from 'analytics';") ==
        "2: the action 'track' cannot be read, so it may assign and raise anything");
  CHECK(firstNote("raise(() => pick())") == "2: cannot work out what is raised here or when, so it may be any event");
  CHECK(firstNote("enqueueActions(({enqueue}) => { list.forEach(() => enqueue.raise({type: 'E'})); })") ==
        "2: the action 'enqueue.raise' is called by code that is not followed, so it may assign and raise anything");
}

TEST_CASE("XState: eventless transitions of two regions load only if their order does not matter") {
  const auto chart = [](const std::string& second) {
    return "createMachine({ type: 'parallel', context: { n: 0, k: 0 }, states: {"
           "a: { always: { guard: ({context}) => context.n < 1, actions: assign({ n: 1 }) } },"
           "b: { always: { guard: ({context}) => context.k < 1, actions: assign(" +
           second + ") } } } })";
  };
  CHECK(refusal("m.js", chart("{ k: 1 }")) == "accepted");
  CHECK(has(refusal("m.js", chart("{ k: 1, n: 2 }")), "whose order matters"));
}

TEST_CASE("XState: a faulty configuration is refused at its line") {
  CHECK(refusal("m.js", withTransition("'t'")) == "2: there is no state 't' here");
  CHECK(refusal("m.js", "createMachine(\nconfig)") ==
        "2: cannot work out the machine's configuration without running the code");
  CHECK(refusal("m.js", "createMachine({ states: { a: {} } })") ==
        "1: a state that has child states needs an 'initial'");
  CHECK(refusal("m.js", "import { createMachine } from 'robot3'; createMachine({});") ==
        "1: there is no XState machine in this file");
  CHECK(refusal("m.js", "createMachine({ entry: 'a' }, { actions: { a: 'a' } })") ==
        "1: this leads to more than the limit of 500 guards and actions");
}

TEST_CASE("XState: constants, enums and actions come from relative imports") {
  const Folder folder;
  folder.write("names.ts", "export enum Names { Go = 'GO' }\nexport const MAX = 2 * 3;");
  folder.write("parts/index.ts",
               "import { assign } from 'xstate';\nexport * from '../names';\nexport const reset = assign({ n: 0 });");
  const Reading reading(folder / "m.ts", R"(import { createMachine } from 'xstate';
    import { Names, MAX, reset } from './parts';
    createMachine({ context: { n: 1 }, initial: 's',
      states: { s: { on: { [Names.Go]: { guard: ({ context }) => context.n < MAX, actions: reset } } } } });)");
  CHECK(reading.transitions() == Lines{"s + GO [n < 6] { n := 0 }"});
}

TEST_CASE("XState and SCXML: wildcards that expand past the limit are refused") {
  std::string states;
  std::string elements;
  for (int i = 0; i < 1300; ++i) {
    states += fmt::format("s{0}: {{ on: {{ E{0}: 's0', '*': 's0' }} }}, ", i);
    elements += fmt::format("<state><transition event='E{} *'/></state>", i);
  }
  const std::string message = "1: more transitions than the limit of 1500000";
  CHECK(refusal("m.js", "createMachine({ initial: 's0', states: { " + states + "} })") == message);
  CHECK(refusal("m.scxml", "<scxml>" + elements + "</scxml>") == message);
}

TEST_CASE("XState: the version shows in the text") {
  const Reading reading("m.js", withTransition("{ target: 's', actions: assign({ n: (ctx) => ctx.n + 1 }) }"));
  CHECK(reading.format() == "XState v4");
  CHECK(reading.transitions() == Lines{"s + E -> s { n := n + 1 }"});
  CHECK(Reading("m.js", withTransition("'s'")).transitions() == Lines{"s + E -> within s"});
  CHECK(Reading("m.js", withTransition("'s'"), {.dialect = "v4"}).transitions() == Lines{"s + E -> s"});
  CHECK(Reading("m.js", withTransition("{ actions: assign({ n: (_, { by }) => by }) }")).format() == "XState v4");
  CHECK(Reading("m.js", withTransition("{ actions: (ctx) => log(ctx.event) }")).format() == "XState v5");
}

TEST_CASE("XState: package.json tells the version") {
  const Folder folder;
  folder.write("package.json", R"({"keywords": ["xstate"], "dependencies": {"xstate": "^4.38.0"}})");
  folder.write("new/package.json", R"({"dependencies": {"xstate": "5.1.0"}})");
  CHECK(Reading(folder / "src/m.js", withTransition("'s'")).format() == "XState v4");
  CHECK(Reading(folder / "new/m.js", withTransition("'s'")).format() == "XState v5");
  CHECK(Reading(folder / "m.js", withTransition("{ reenter: true }")).format() == "XState v4");
}

TEST_CASE("SCXML: descriptors take the events that they are a prefix of") {
  const Reading reading("m.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml">
    <state id="a">
      <transition event="key.up" cond="_event.data.code &gt; 3" target="b"/>
      <transition event="key" target="b"/>
    </state><final id="b"/></scxml>)");
  CHECK(reading.transitions() ==
        Lines{R"(a + "key.up" ["code.type" == m_code.number and code > 3] -> b)", "a + \"key.up\", key -> b"});
  CHECK(reading.transitionLines() == std::vector<uint32_t>{3, 4});
  CHECK(refusal("m.scxml", "<scxml>\n<state id='a'>\n<onentry><beep/></onentry></state></scxml>") ==
        "3: <beep> cannot stand in <onentry>");
  CHECK(has(refusal("m.scxml", "<scxml>\n<state></scxml>"), "2: the XML is not well-formed"));
}

TEST_CASE("SCXML: nothing that is misspelt passes in silence") {
  const auto chart = [](const std::string& inner) { return "<scxml><state id='a'>\n" + inner + "</state></scxml>"; };
  CHECK(Reading("m.scxml", chart("<transition event='e' cnd='false' qt:x='1'/>")).messages() ==
        Lines{"2: <transition> has no attribute 'cnd', so it is ignored"});
  CHECK(refusal("m.scxml", chart("<history id='h' type='Deep'/>")) == "2: type=\"Deep\" is not supported");
  CHECK(refusal("m.scxml", chart("<datamodel><dat id='x'/></datamodel>")) == "2: <dat> cannot stand in <datamodel>");
  CHECK(refusal("m.scxml", chart("<onentry><if cnd='x'/></onentry>")) == "2: <if> needs 'cond'");
  CHECK(has(refusal("m.scxml", chart("<state id='b' src='b.scxml'/>")), "2: 'src' on <state> is from a draft"));
}

TEST_CASE("SCXML: no write to data is missed") {
  const auto chart = [](const std::string& content, const std::string& event = "other") {
    return "<scxml><datamodel><data id='one' expr='({score: 0})'/><data id='same' expr='one'/></datamodel>"
           "<state id='a'><transition event='e'>\n" +
           content + "</transition><transition event='" + event + "'/></state></scxml>";
  };
  CHECK(has(textOf(Reading("m.scxml", chart("<assign location='same.score' expr='1'/>"))), "\"one.score\" := unknown"));
  CHECK(has(textOf(Reading("m.scxml", chart("<log expr='one.score++'/>"))), "\"one.score\" := unknown"));
  CHECK(has(textOf(Reading("m.scxml", chart("<assign location='same' expr='_event.data.x'/>", "error"))),
            "raise \"error.execution\""));
}
