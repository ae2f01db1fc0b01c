"""Checks that the manual's Python compiles, its shell parses, and its flags and links exist."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

program = sys.argv[1]
commands = 0
for page in [Path("README.md"), *Path("docs").glob("*.md"), *Path("crates").glob("*/README.md")]:
    text = page.read_text()
    for sample in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        compile(sample, page, "exec")
    for sample in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        subprocess.run(["sh", "-n"], input=sample, text=True, check=True)
        call = r"(?m)(?:(?<!add )\bneatwork|cargo run --release --) (.*)"
        for arguments in re.findall(call, sample.replace("\\\n", "")):
            # The arguments are checked in order, so the help is reached only if all are known.
            words = shlex.split(arguments, comments=True)
            subprocess.run([program, *words, "--help"], stdout=subprocess.DEVNULL, check=True)
            commands += 1
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        headings = [] if target.is_dir() else re.findall(r"(?m)^#+ (.*)", target.read_text())
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, f"{page} links to {path}#{anchor}"
assert commands > 20
print(f"{commands} commands are sound")
