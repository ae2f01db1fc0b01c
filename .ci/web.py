"""Checks in Chromium that the example in `examples/web`, given as WebAssembly, draws and learns."""

import shutil
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from browser import wait_for
from browsers import Screen, chromium

# Over 40 seeds, the best of the first ships stays 0.19 to 0.73 away, and 0.105 is usual after 40 generations.
LEARNT = 0.15
STATUS = "document.querySelector('output').value"
GENERATION = f"{STATUS}.split(/[ :]/)[1]"
DISTANCE = f"Number({STATUS}.match(/stays (\\S+)/)[1])"
HAS_LIGHT = """(pixels => pixels.some((red, at) => at % 4 == 0 && red == 0xf0))(
  document.querySelector('canvas').getContext('2d').getImageData(0, 0, 600, 600).data)"""

with tempfile.TemporaryDirectory() as site:
    shutil.copy("examples/web/index.html", site)
    shutil.copy(sys.argv[1], site)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    with chromium(Screen(800, 800, "dark")) as tab:
        tab.open(f"{address}/?seed=1")
        wait_for(tab, f"{GENERATION} >= 2")
        first = tab.evaluate(DISTANCE)
        tab.evaluate("document.querySelector('input').value = 50")
        for generation in range(10, 41, 10):
            wait_for(tab, f"{GENERATION} >= {generation}")
        last = tab.evaluate(DISTANCE)
        assert last < LEARNT < first, f"the distance went from {first} to {last}"
        assert tab.evaluate(HAS_LIGHT), "nothing is drawn"
        assert tab.faults == [f"{address}/neatwork_web.wasm"], tab.faults
print(f"The distance fell from {first} to {last}")
