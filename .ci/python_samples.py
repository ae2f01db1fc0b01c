"""Runs each page's Python samples in order, as one script with small budgets, after the page's runs.

python_samples.py PATH_TO_NEATWORK PAGE...
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(sys.argv[1]).resolve()
NEAT_PYTHON_SETTINGS = Path("crates/neatwork-python/examples/xor.ini").read_text()

for page, text in [(page, Path(page).read_text()) for page in sys.argv[2:]]:
    samples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert samples, page
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("xor.ini").write_text(NEAT_PYTHON_SETTINGS)
        for arguments in re.findall(r"(?m)^neatwork (run .*)", text):
            subprocess.run([PROGRAM, *arguments.split(), "--max-evaluations", "2000"], check=True)
        names: dict[str, object] = {"__name__": "__main__"}
        for sample in samples:
            exec(compile(sample.replace("1_000_000", "20_000"), page, "exec"), names)  # noqa: S102
        os.chdir("/")
    print(f"{page}: {len(samples)} samples ran")
