"""Opens every report in a folder in Chromium and Firefox, on a laptop's screen and a phone's.

A page must raise no error, ask for nothing and fit the screen. Its text must be legible, its replay
must play, and its networks must answer the pointer, a tap and the keyboard.
"""

import itertools
import json
import pathlib
import sys
from collections import Counter
from typing import Any

from browsers import Screen, Tab, chromium, firefox

SCREENS = [Screen(1280, 800, "light"), Screen(360, 740, "dark")]
LEAST_TEXT_SIZE = 11
LEAST_CONTROL_HEIGHT = 44
NO_VALUE = "\N{EN DASH}"

# Each label of a picture that is too small, cut off, or on top of another.
ILLEGIBLE = f"""svg => {{
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")].filter(text => text.textContent).map(text => {{
    const {{ a, b }} = text.getScreenCTM();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    // A line's box is a little larger than its letters.
    const {{ left, right, top, bottom }} = text.getBoundingClientRect(), slack = size / 5;
    return {{ text: text.textContent, size, left: left + slack, right: right - slack, top: top + slack, bottom: bottom - slack }};
  }});
  const meet = (p, q) => p !== q && p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom;
  const isCut = p => p.left < frame.left || p.right > frame.right || p.top < frame.top || p.bottom > frame.bottom;
  const faults = labels.filter(p => p.size < {LEAST_TEXT_SIZE} || isCut(p) || labels.some(q => meet(p, q)));
  return faults.map(p => `${{svg.ariaLabel}}: ${{p.text}} (${{p.size}} px)`);
}}"""


def each(tab: Tab, selector: str, function: str) -> list[Any]:
    """What a JavaScript function gives for each element."""
    return list(tab.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map({function})"))


def texts(tab: Tab, selector: str) -> list[str]:
    return each(tab, selector, "one => one.textContent")


def number(text: str) -> float:
    return float(text.replace("\N{MINUS SIGN}", "-"))


def middle(tab: Tab, selector: str) -> tuple[int, int]:
    """Scrolls to an element, and gives its place on the screen."""
    box = tab.evaluate(f"""(one => {{
      one.scrollIntoView({{ block: "center", inline: "center" }});
      return one.getBoundingClientRect().toJSON();
    }})(document.querySelector({json.dumps(selector)}))""")
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def wait_for(tab: Tab, condition: str) -> None:
    assert tab.evaluate(f"""(async () => {{
      for (let tries = 0; tries < 500 && !({condition}); tries++) await new Promise(done => setTimeout(done, 20));
      return {condition};
    }})()"""), f"never true: {condition}"


def check_labels(tab: Tab) -> None:
    illegible = [label for labels in each(tab, ".picture > svg", ILLEGIBLE) for label in labels]
    assert not illegible, illegible


def check_replay(tab: Tab) -> None:
    """Plays from the start, scrubs to the middle, and sees everything follow."""
    heights = each(tab, ".controls button, .controls input", "one => one.offsetHeight")
    assert min(heights) >= LEAST_CONTROL_HEIGHT, "the controls are hard to touch"
    slider = "document.querySelector('.replay input')"
    tab.evaluate(f"({slider}.value = 0, {slider}.dispatchEvent(new Event('input')))")
    moving = ".replay .actors, .replay .cursor"
    before = each(tab, moving, "one => one.outerHTML")
    tab.tap(*middle(tab, ".replay button"))
    wait_for(tab, f"{slider}.value > 0")
    tab.evaluate(f"({slider}.value = Math.ceil({slider}.max / 2), {slider}.dispatchEvent(new Event('input')))")
    step = texts(tab, ".replay output")
    tab.evaluate("new Promise(done => setTimeout(done, 100))")
    assert texts(tab, ".replay button")[0] == "Play" and texts(tab, ".replay output") == step, "scrubbing must pause"
    assert each(tab, moving, "one => one.outerHTML") != before, "nothing moved"

    plotted = dict(each(tab, "[data-signal]", "one => [one.ownerSVGElement.ariaLabel, one.textContent]"))
    assert all(plotted.values()), "a plot has no value"
    named = """one => [
      one.closest('.node').querySelector('title, text').textContent, one.textContent, one.matches('.unmapped')
    ]"""
    for name, value, is_unmapped in each(tab, "[data-value]", named):
        if is_unmapped and name in plotted and value not in (NO_VALUE, "NaN"):
            assert abs((number(value) + 1) / 2 - number(plotted[name])) < 0.002, f"{name} is not its plot's tanh"
        else:
            assert value and value == plotted.get(name, value), f"the node {name} differs from its plot"

    shown = tab.evaluate(f"""Array.from({{ length: Math.min(200, {slider}.max) + 1 }}, (_, frame) => {{
      {slider}.value = frame;
      {slider}.dispatchEvent(new Event("input"));
      return document.querySelector("[data-signal]").textContent;
    }})""")
    assert NO_VALUE not in itertools.dropwhile(NO_VALUE.__eq__, shown), "the last answer is not held"


def check_picked(tab: Tab, node: str | None) -> None:
    for ends, is_dimmed in each(tab, "#tried .link", "link => [link.dataset.ends, link.matches('.dimmed')]"):
        assert is_dimmed == (node is not None and node not in ends.split()), f"link {ends}, picking {node}"
    assert set(each(tab, "#tried .picked", "one => one.dataset.node")) == {node} - {None}


def check_chosen(tab: Tab, node: str | None) -> None:
    check_picked(tab, node)
    for ends, is_hidden in each(tab, "#tried tbody tr", "row => [row.dataset.ends, row.hidden]"):
        assert is_hidden == (node is not None and node not in ends.split()), f"row {ends}, choosing {node}"
    rows = len(each(tab, "#tried tbody tr:not([hidden])", "() => 0"))
    for summary in texts(tab, "#tried summary"):
        assert summary.startswith("The weights of" if node is None else f"Showing {rows:,} of"), summary


def check_network(tab: Tab) -> None:
    tab.evaluate("document.querySelector('.network:has(.node)').id = 'tried'")
    first, second, *_ = each(tab, "#tried .node", "one => one.dataset.node")
    place = middle(tab, "#tried .node text")
    tab.point(*place)
    check_picked(tab, first)
    tab.point(0, 0)
    check_picked(tab, None)
    tab.tap(*place)
    tab.point(0, 0)
    check_chosen(tab, first)
    tab.press("Tab")
    check_chosen(tab, second)
    tab.press("Escape")
    check_chosen(tab, None)


PARTS = {".picture": check_labels, ".replay": check_replay, ".node": check_network}


def check(tab: Tab, path: pathlib.Path, screen: Screen) -> list[str]:
    """Checks one page, and says which parts it had."""
    tab.open(path.as_uri())
    assert tab.evaluate(f"matchMedia('(prefers-color-scheme: {screen.scheme})').matches")
    assert tab.evaluate(f"document.documentElement.scrollWidth <= {screen.width}"), "it is too wide"
    found = [part for part in PARTS if each(tab, part, "() => 0")]
    for part in found:
        PARTS[part](tab)
    assert not tab.faults, tab.faults
    return found


def main() -> None:
    paths = sorted(pathlib.Path(sys.argv[1]).resolve().rglob("*.html"))
    counts: Counter[str] = Counter()
    for browser in (chromium, firefox):
        for screen in SCREENS:
            with browser(screen) as tab:
                for path in paths:
                    try:
                        counts.update([*check(tab, path, screen), "passed"])
                    except AssertionError as error:
                        print(f"{path} in {browser.__name__}, {screen.width} px wide: {error}")
                        counts["failed"] += 1
                        tab.faults.clear()
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    assert not counts["failed"] and all(counts[part] for part in PARTS)


if __name__ == "__main__":
    main()
