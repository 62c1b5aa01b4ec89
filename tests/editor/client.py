"""A small client of the Language Server Protocol."""
from __future__ import annotations

import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import Any, Callable

from program import PROGRAM

PATIENCE_SECONDS = 120


def position(text: str, offset: int) -> dict[str, int]:
    before = text[:offset]
    return {"line": before.count("\n"), "character": len(before.rpartition("\n")[2].encode("utf-16-le")) // 2}


def offset_of(text: str, at: dict[str, int]) -> int:
    lines = text.split("\n")
    start = sum(len(line) + 1 for line in lines[:at["line"]])
    return start + len(lines[at["line"]].encode("utf-16-le")[:2 * at["character"]].decode("utf-16-le"))


def text_in(text: str, span: Any) -> str:
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text: str, edits: list[Any]) -> str:
    for start, end, new in sorted(((offset_of(text, edit["range"]["start"]), offset_of(text, edit["range"]["end"]),
                                    edit["newText"]) for edit in edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, root: Path) -> None:
        self.process = subprocess.Popen([PROGRAM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.incoming: queue.Queue[Any] = queue.Queue()
        self.unclaimed: list[Any] = []
        self.texts: dict[Path, str] = {}
        self.calls = 0
        threading.Thread(target=self.listen, daemon=True).start()
        capabilities = {"workspace": {"codeLens": {"refreshSupport": True}}}
        self.capabilities = self.call("initialize", rootUri=root.as_uri(), capabilities=capabilities)["capabilities"]

    def close(self) -> int:
        self.call("shutdown")
        self.send(method="exit")
        with self.process:
            return self.process.wait(PATIENCE_SECONDS)

    def listen(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.incoming.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.incoming.put(None)

    def send_bytes(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message: Any) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def wait_for(self, fits: Callable[[Any], bool]) -> Any:
        while not (found := [message for message in self.unclaimed if fits(message)]):
            self.unclaimed.append(self.incoming.get(timeout=PATIENCE_SECONDS))
            assert self.unclaimed[-1] is not None, "the server has stopped"
        self.unclaimed.remove(found[0])
        return found[0]

    def reply(self, method: str, **params: Any) -> Any:
        self.calls += 1
        self.send(id=self.calls, method=method, params=params)
        return self.wait_for(lambda message: message.get("id") == self.calls and "method" not in message)

    def call(self, method: str, **params: Any) -> Any:
        reply = self.reply(method, **params)
        assert "result" in reply, reply
        return reply["result"]

    def type(self, path: Path, text: str) -> None:
        """Opens the file, or changes it, without saving."""
        self.unclaimed.clear()
        document = {"uri": path.as_uri()}
        if path in self.texts:
            self.send(method="textDocument/didChange",
                      params={"textDocument": document, "contentChanges": [{"text": text}]})
        else:
            self.send(method="textDocument/didOpen", params={"textDocument": {**document, "text": text}})
        self.texts[path] = text

    def place(self, path: Path, offset: int) -> dict[str, Any]:
        return {"textDocument": {"uri": path.as_uri()}, "position": position(self.texts[path], offset)}

    def ask(self, topic: str, path: Path, offset: int = 0, **params: Any) -> Any:
        return self.call(f"textDocument/{topic}", **self.place(path, offset), **params)

    def diagnostics(self, path: Path, count: int) -> list[Any]:
        """Waits until that many are published."""
        return list(self.wait_for(lambda message: message.get("method") == "textDocument/publishDiagnostics"
                                  and message["params"]["uri"] == path.as_uri()
                                  and len(message["params"]["diagnostics"]) == count)["params"]["diagnostics"])
