"""Runs each page's Python samples in order, as one script with small budgets."""

import os
import re
import sys
import tempfile
from pathlib import Path

NEAT_PYTHON_SETTINGS = Path("crates/neatwork-python/examples/xor.ini").read_text()

for page, text in [(page, Path(page).read_text()) for page in sys.argv[1:]]:
    samples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert samples, page
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("xor.ini").write_text(NEAT_PYTHON_SETTINGS)
        names: dict[str, object] = {"__name__": "__main__"}
        for sample in samples:
            exec(compile(sample.replace("1_000_000", "20_000"), page, "exec"), names)  # noqa: S102
        os.chdir("/")
    print(f"{page}: {len(samples)} samples ran")
