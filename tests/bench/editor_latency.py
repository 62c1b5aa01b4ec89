"""Times how soon `fsmcheck lsp` answers a keystroke in a spec of 2,000 lines.

    editor_latency.py build/fsmcheck [--sends]

Each of its 1,720 transitions has a guard and an assignment. With --sends, each also sends a record on a lossy channel.
"""
from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from typing import Any

URI = "file:///unsaved/large.fsm"
KEYSTROKES = 30


def machine(number: int) -> str:
    """Fifty lines."""
    states = ", ".join(f"s{i}" for i in range(12))
    send = f"; send link{number}.ASK(Vote(n, true))" if "--sends" in sys.argv else ""
    rows = "".join(f"  s{i % 12} + {f'link{number}.ASK' if send and i % 2 else 'GO'} [n < {i % 7 + 1}] "
                   f"-> s{(i * 5) % 12} {{ n := n + 1{send} }}\n" for i in range(43))
    return (f"channel link{number}: fifo 2 lossy {{ ASK(v: Vote) }}\nmachine M{number} {{\n"
            f"  states {states}\n  initial s0\n  events GO\n  var n: 0..9 = 0\n{rows}}}\n")


def main() -> None:
    server = subprocess.Popen([sys.argv[1], "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(method: str, **message: Any) -> None:
        assert server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, **message}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def wait_for(text: bytes) -> None:
        assert server.stdout
        while True:
            length = int(server.stdout.readline().split(b":")[1])
            if text in server.stdout.read(length + 2):
                return

    head = "record Vote { ballot: 0..9, yes: bool }\n" + "".join(machine(number) for number in range(40))
    send("initialize", id=0, params={})
    send("textDocument/didOpen", params={"textDocument": {"uri": URI, "text": head + "?"}})
    wait_for(b"publishDiagnostics")
    errors: list[float] = []
    completions: list[float] = []
    for key in range(KEYSTROKES):
        for asks in (False, True):
            line = f"check Q {{ always M7.x{key}x{asks} }}"
            document = {"textDocument": {"uri": URI}}
            start = time.perf_counter()
            send("textDocument/didChange", params={**document, "contentChanges": [{"text": head + line}]})
            if asks:
                position = {"line": head.count("\n"), "character": line.index(".") + 1}
                send("textDocument/completion", id=key + 1, params={**document, "position": position})
            wait_for(b'"label":"s11"' if asks else f"x{key}x{asks}".encode())
            (completions if asks else errors).append(1000 * (time.perf_counter() - start))
            if asks:
                wait_for(b"publishDiagnostics")
    server.terminate()
    server.wait()
    for name, times in (("errors", errors), ("completion", completions)):
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
