"""Headless Chromium and Firefox behind one small interface.

Playwright cannot drive Debian's Firefox, so that is spoken to in WebDriver BiDi.
"""

import json
import pathlib
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from playwright.sync_api import Dialog, Page, sync_playwright
from websockets.sync.client import ClientConnection, connect

PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    scheme: Literal["light", "dark"]


class Tab(Protocol):
    faults: list[str]
    """Errors, console messages, dialogs, and requests for anything but a page itself."""

    def open(self, url: str) -> None: ...
    def evaluate(self, expression: str) -> Any: ...
    def point(self, x: int, y: int) -> None: ...
    def tap(self, x: int, y: int) -> None: ...
    def press(self, key: Literal["Tab", "Escape"]) -> None: ...


class ChromiumTab:
    def __init__(self, page: Page) -> None:
        self.page, self.url = page, ""
        self.faults: list[str] = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("request", lambda request: self.faults.extend({request.url} - {self.url}))
        page.on("dialog", self.on_dialog)

    def on_dialog(self, dialog: Dialog) -> None:
        self.faults.append(dialog.message)
        dialog.dismiss()

    def open(self, url: str) -> None:
        self.url = url
        self.page.goto(url)

    def evaluate(self, expression: str) -> Any:
        return self.page.evaluate(expression)

    def point(self, x: int, y: int) -> None:
        self.page.mouse.move(x, y)

    def tap(self, x: int, y: int) -> None:
        self.page.touchscreen.tap(x, y)

    def press(self, key: Literal["Tab", "Escape"]) -> None:
        self.page.keyboard.press(key)


class FirefoxTab:
    def __init__(self, socket: ClientConnection, screen: Screen) -> None:
        self.socket, self.url, self.sent = socket, "", 0
        self.faults: list[str] = []
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.userPromptOpened"]
        self.call("session.subscribe", events=events, contexts=[self.context])
        viewport = {"width": screen.width, "height": screen.height}
        self.call("browsingContext.setViewport", context=self.context, viewport=viewport)

    def call(self, method: str, **params: Any) -> Any:
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            url = message["params"].get("request", {}).get("url", "")
            # Firefox also reports what it reads from memory, such as its own font for list markers.
            if url != self.url and not url.startswith("data:"):
                self.faults.append(str(message))
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url: str) -> None:
        self.url = url
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression: str) -> Any:
        expression = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        answer = self.call(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def act(self, **source: Any) -> None:
        self.call("input.performActions", context=self.context, actions=[source])

    def point(self, x: int, y: int) -> None:
        self.act(type="pointer", id="mouse", actions=[{"type": "pointerMove", "x": x, "y": y}])

    def tap(self, x: int, y: int) -> None:
        self.point(x, y)
        self.act(
            type="pointer", id="mouse", actions=[{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        )

    def press(self, key: Literal["Tab", "Escape"]) -> None:
        code = {"Tab": "\ue004", "Escape": "\ue00c"}[key]
        self.act(type="key", id="keyboard", actions=[{"type": way, "value": code} for way in ("keyDown", "keyUp")])


@contextmanager
def chromium(screen: Screen) -> Iterator[ChromiumTab]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield ChromiumTab(
            browser.new_page(
                viewport={"width": screen.width, "height": screen.height}, color_scheme=screen.scheme, has_touch=True
            )
        )


@contextmanager
def firefox(screen: Screen) -> Iterator[FirefoxTab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        profile = pathlib.Path(folder)
        scheme = ["dark", "light"].index(screen.scheme)
        (profile / "user.js").write_text(f'user_pref("layout.css.prefers-color-scheme.content-override", {scheme});')
        command = ["firefox-esr", "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                with connect(address_in(profile), max_size=None, proxy=None) as socket:
                    yield FirefoxTab(socket, screen)
            finally:
                process.terminate()


def address_in(profile: pathlib.Path) -> str:
    """Waits for Firefox to say where it listens."""
    note, deadline = profile / "WebDriverBiDiServer.json", time.monotonic() + PATIENCE_SECONDS
    while not (note.exists() and note.stat().st_size):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    server = json.loads(note.read_text())
    return f"ws://{server['ws_host']}:{server['ws_port']}/session"
