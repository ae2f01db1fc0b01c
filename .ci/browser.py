"""Opens every report in a folder in headless Chromium, on a laptop's screen and a phone's.

A page must play its replay, raise no error, ask for nothing, and fit the screen.
"""

import pathlib
import shutil
import sys
from typing import Literal

from playwright.sync_api import Browser, Dialog, Page, Request, ViewportSize, sync_playwright

Scheme = Literal["light", "dark"]

SCREENS: dict[Scheme, ViewportSize] = {"light": {"width": 1280, "height": 800}, "dark": {"width": 360, "height": 740}}


def play(page: Page) -> None:
    """Scrubs to the start, plays, pauses, and sees the picture move."""
    replay = page.locator(".replay").first
    slider, button = replay.locator("input"), replay.locator("button")
    slider.fill("0")
    before = replay.locator(".panes").inner_html()
    button.click()
    replay.locator("output", has_not_text="step 0").wait_for()
    slider.fill("1")
    assert button.inner_text() == "Play", "scrubbing must pause"
    page.wait_for_timeout(100)
    assert slider.input_value() == "1" and replay.locator(".panes").inner_html() != before


def check(browser: Browser, path: pathlib.Path, scheme: Scheme) -> bool:
    """Checks one page, and says whether it had a replay."""
    page = browser.new_page(viewport=SCREENS[scheme], color_scheme=scheme)
    faults: list[object] = []

    def on_dialog(dialog: Dialog) -> None:
        faults.append(dialog)
        dialog.dismiss()

    def on_request(request: Request) -> None:
        if request.url != path.as_uri():
            faults.append(request.url)

    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", on_dialog)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", on_request)
    page.goto(path.as_uri())
    has_replay = page.locator(".replay").count() > 0
    if has_replay:
        play(page)
    assert page.locator("html").evaluate("root => root.scrollWidth <= innerWidth"), f"{path} is too wide"
    assert not faults, f"{path}: {faults}"
    page.close()
    return has_replay


def main() -> None:
    paths = sorted(pathlib.Path(sys.argv[1]).resolve().rglob("*.html"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        replays = [check(browser, path, scheme) for path in paths for scheme in SCREENS]
    assert any(replays), "no page had a replay"
    print(f"{len(replays)} passed, 0 failed")


if __name__ == "__main__":
    main()
