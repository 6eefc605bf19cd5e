"""Headless Chromium, driven over a pair of pipes. It resolves no names and opens no port."""

import base64
import json
import os
import select
import signal
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    # Chromium refuses to start as root with its sandbox, and CI runs as root.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
PATIENCE_SECONDS = 120


class Browser:
    def __init__(self, home: Path) -> None:
        commands, self._commands = os.pipe()
        self._replies, replies = os.pipe()
        self._process = os.posix_spawnp(
            "chromium",
            ["chromium", *FLAGS, f"--user-data-dir={home / 'profile'}", "about:blank"],
            {"HOME": str(home), "PATH": os.environ["PATH"]},
            file_actions=[
                (os.POSIX_SPAWN_DUP2, commands, 3),
                (os.POSIX_SPAWN_DUP2, replies, 4),
                (os.POSIX_SPAWN_OPEN, 2, str(home / "log"), os.O_WRONLY | os.O_CREAT, 0o600),
            ],
            setpgroup=0,
        )
        os.close(commands)
        os.close(replies)
        self._unread = b""
        self._last_id = 0
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []

        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        os.killpg(self._process, signal.SIGKILL)
        os.waitpid(self._process, 0)
        os.close(self._commands)
        os.close(self._replies)

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            ready = select.select([self._replies], [], [], PATIENCE_SECONDS)[0]
            more = os.read(self._replies, 1 << 20) if ready else b""
            if not more:
                raise ConnectionError("Chromium does not answer")
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(
        self, page: Path, *, dark: bool = False, scripts: bool = True, width: int = 1280
    ) -> None:
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=720,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        return reply["result"].get("value")

    def texts(self, selector: str) -> Any:
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"
        )

    def press(self, *keys: str) -> None:
        for key in keys:
            code, text = {"Tab": (9, ""), "Enter": (13, "\r")}.get(key) or (ord(key.upper()), key)
            for phase in ("keyDown", "keyUp"):
                self.call(
                    "Input.dispatchKeyEvent",
                    type=phase,
                    key=key,
                    text=text,
                    windowsVirtualKeyCode=code,
                )

    def capture(self, method: str) -> bytes:
        """The result of `Page.captureScreenshot` or `Page.printToPDF`."""
        return base64.b64decode(self.call(method)["data"])
