"""Files of any size in every format, for timing the commands and the importers."""
from __future__ import annotations

import json
import random
from collections.abc import Callable

Table = list[list[tuple[int, int]]]  # by state and event: the target and the output


def random_table(states: int, events: int = 10) -> Table:
    """Complete and strongly connected: event 0 goes round a ring, and the others anywhere."""
    rng = random.Random(states)
    return [
        [(rng.randrange(states) if e else (s + 1) % states, rng.randrange(4)) for e in range(events)]
        for s in range(states)
    ]


def renamed(table: Table) -> Table:
    """The same machine with its states, but for the first, in the opposite order."""
    return [[(-target % len(table), output) for target, output in table[-s]] for s in range(len(table))]


def rows(table: Table, form: str) -> str:
    return "".join(form.format(s=s, e=e, t=t, o=o) for s, row in enumerate(table) for e, (t, o) in enumerate(row))


def fsm(table: Table, row: str = "s{s} + E{e} -> s{t} / O{o}", declarations: str = "") -> str:
    states = ", ".join(f"s{s}" for s in range(len(table)))
    events = ", ".join(f"E{e}" for e in range(len(table[0])))
    head = f"machine M {{\n  states {states}\n  events {events}\n  outputs O0, O1, O2, O3\n  initial s0\n"
    # The first follows from the table's shape, and the second takes a search of every state.
    checks = "check Moves { always not deadlock }\ncheck Ring { always (s1 and E0 implies next s2) }\n"
    return head + declarations + rows(table, f"  {row}\n") + "}\n" + checks


def dot(table: Table) -> str:
    edges = rows(table, 's{s} -> s{t} [label="E{e}/O{o}"];\n')
    return f'digraph {{\n__start0 [shape=none, label=""];\n__start0 -> s0;\n{edges}}}\n'


def gv2fsm(table: Table) -> str:
    return "digraph {\nstart -> s0;\n" + rows(table, 's{s} -> s{t} [label="go_{s}_{e}"];\n') + "}\n"


def mermaid(table: Table) -> str:
    return "stateDiagram-v2\n[*] --> s0\n" + rows(table, "s{s} --> s{t} : E{e}\n")


def markdown(table: Table) -> str:
    return f"# The machine\n\n```mermaid\n{mermaid(table)}```\n"


def xstate_json(table: Table) -> str:
    states = {f"s{s}": {"on": {f"E{e}": f"s{t}" for e, (t, _) in enumerate(row)}} for s, row in enumerate(table)}
    return json.dumps({"initial": "s0", "states": states}, indent=1)


def xstate(table: Table) -> str:
    return f"export const machine = createMachine({xstate_json(table)});\n"


def typescript(table: Table) -> str:
    """Each transition has a guard and an action."""
    def state(s: int) -> str:
        ways = "".join(f"    E{e}: {{ target: 's{t}', guard: ({{ context }}) => context.last !== {o}, "
                       f"actions: assign({{ last: {o} }}) }},\n" for e, (t, o) in enumerate(table[s]))
        return f"  s{s}: {{ on: {{\n{ways}  }} }},\n"

    return ("import { assign, setup } from 'xstate';\n"
            "export const machine = setup({ types: { context: {} as { last: number } } }).createMachine({\n"
            f"context: {{ last: 0 }}, initial: 's0', states: {{\n{''.join(map(state, range(len(table))))}}} }});\n")


def scxml(table: Table) -> str:
    def state(s: int) -> str:
        ways = "".join(f' <transition event="E{e}" target="s{t}"/>\n' for e, (t, _) in enumerate(table[s]))
        return f'<state id="s{s}">\n{ways}</state>\n'

    states = "".join(map(state, range(len(table))))
    return f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">\n{states}</scxml>\n'


def jade(table: Table) -> str:
    states = "".join(f'f.register{"" if s else "First"}State(new Step(), "s{s}");\n' for s in range(len(table)))
    ways = rows(table, 'f.registerTransition("s{s}", "s{t}", {e});\n')
    return "class Big extends Agent { void setup() {\nFSMBehaviour f = new FSMBehaviour();\n" + states + ways + "} }\n"


FORMATS: dict[str, Callable[[Table], str]] = {
    "dot": dot, "gv": gv2fsm, "mmd": mermaid, "md": markdown, "js": xstate, "ts": typescript, "json": xstate_json,
    "scxml": scxml, "java": jade,
}


def events(count: int) -> list[str]:
    return random.Random(count).choices([f"E{e}" for e in range(10)], k=count)


# By extension: the start of a log, a record, what stands between two, and the end.
LOGS = {
    "log": ("", "{event}", "\n", "\n"),
    "jsonl": ("", '{{"time": {time}, "run": "r{run}", "event": "{event}"}}', "\n", "\n"),
    "json": ("[", '{{"time": {time}, "event": "{event}"}}', ",\n", "]\n"),
    "csv": ("time,run,event\n", "{time},r{run},{event}", "\n", "\n"),
}


def log(extension: str, count: int) -> str:
    start, record, between, end = LOGS[extension]
    records = (record.format(time=time, run=time % 7, event=event) for time, event in enumerate(events(count)))
    return start + between.join(records) + end


def locks(count: int) -> str:
    """A row of doors, of which one needs a key that is never there."""
    doors = "".join(f"  s{i} + OPEN [keys > {3 if i == count // 2 else i % 3}] -> s{i + 1}\n" for i in range(count))
    states = ", ".join(f"s{i}" for i in range(count + 1))
    return (f"machine M {{\n  states {states}\n  events OPEN, FIND\n  initial s0\n  var keys: 0..9 = 0\n"
            f"  * + FIND [keys < 3] {{ keys := keys + 1 }}\n{doors}}}\n")


def counters(top: int) -> str:
    """An XState machine with 10 * top * top reachable states."""
    def counts(name: str, limit: int) -> str:
        return (f"{name.upper()}: {{ guard: ({{ context }}) => context.{name} < {limit - 1}, "
                f"actions: assign({{ {name}: ({{ context }}) => context.{name} + 1 }}) }}")

    return f"""import {{ assign, createMachine }} from 'xstate';
export const machine = createMachine({{
  context: {{ a: 0, b: 0, c: 0 }},
  initial: 'counting',
  states: {{
    counting: {{ on: {{ {counts("a", top)}, {counts("b", top)}, PAUSE: 'paused' }} }},
    paused: {{ on: {{ {counts("c", 5)}, RESUME: 'counting' }} }},
  }},
}});
"""


def regions(count: int) -> str:
    """Workers in parallel regions that share one lock."""
    workers = "".join(f"""    state Worker{i} {{
      states Idle{i}, Waiting{i}
      state Busy{i} {{ entry {{ locked := true }}; exit {{ locked := false }} }}
      Idle{i} + ASK[{i}] -> Waiting{i}
      Waiting{i} + ENTER[{i}] [not locked] -> Busy{i}
      Busy{i} + LEAVE[{i}] -> Idle{i}
      Waiting{i} + CANCEL -> Idle{i}
    }}
""" for i in range(count))
    busy = " + ".join(f"(if Busy{i} then 1 else 0)" for i in range(count))
    return f"""machine Pool {{
  events ASK[0..{count - 1}], ENTER[0..{count - 1}], LEAVE[0..{count - 1}], CANCEL
  var locked: bool = false
  initial Working
  parallel Working {{
{workers}  }}
}}
check Exclusive {{ always ({busy} <= 1) }}
"""


def ring(nodes: int, checks: str) -> str:
    """A token ring whose nodes also work on their own, so it has about nodes * 2^nodes states."""
    return f"""const N = {nodes}
var token: 0..N-1 = 0
machine Node[i in 0..N-1] {{
  states idle, waiting, inside
  events ASK, ENTER, LEAVE, PASS
  initial idle
  fair ENTER, LEAVE, PASS
  idle + ASK -> waiting
  idle + PASS [token == i] {{ token := (i + 1) % N }}
  waiting + ENTER [token == i] -> inside
  inside + LEAVE -> idle {{ token := (i + 1) % N }}
}}
{checks}
"""
