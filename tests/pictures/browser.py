"""Drives a headless Chromium through its DevTools pipe."""
from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or "chromium"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1400,900", "--remote-debugging-pipe"]


class Browser:
    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.send(f"{domain}.enable")

    def close(self) -> None:
        self.process.communicate(timeout=120)  # It leaves once its pipe is closed.
        self.profile.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            piece = self.process.stdout.read(1 << 16)
            assert piece, "Chromium has stopped"
            self.unread += piece
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def send(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        command = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        assert "result" in message, message
        return message["result"]

    def seen(self, method: str) -> list[Any]:
        """The events of that kind since the page was opened."""
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page: Path, width: int = 1280, height: int = 800, scheme: str = "light") -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.load("Page.navigate", url=page.as_uri())

    def load(self, method: str, **params: Any) -> None:
        self.events.clear()
        self.send(method, **params)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key)

    def texts(self, selector: str) -> list[str]:
        """The text of each element that matches."""
        return list(self.each(selector, "each.textContent.trim()"))

    def each(self, selector: str, expression: str) -> Any:
        """The value of `expression`, which reads `each`, for each element that matches."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((each) => {expression})")

    def evaluate(self, script: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")
