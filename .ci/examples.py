"""Follow pages of the manual as a reader would, each in an empty folder.

A block with a title is saved under that name, and a shell block is run. The other Python blocks
make one script, which runs last.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# The benchmark comes from the local copy, and not from its authors' site.
PRELUDE = """
booklens() {
    if [ "$1" = datasets ]; then set -- "$@" --from "$BOOKLENS_DATA/goodreads.tar.xz"; fi
    command booklens "$@"
}
"""


def saving(name: str, text: str) -> str:
    return f"mkdir -p {Path(name).parent}; printf %s {shlex.quote(text)} > {name}"


for page in sys.argv[1:]:
    steps, python = [], ""
    for language, title, text in BLOCK.findall(Path(page).read_text("utf-8")):
        if title or language == "sh":
            steps.append(saving(title, text) if title else text)
        elif language == "python":
            python += text
    steps += [saving("example.py", python), "python example.py"] if python else []
    if not steps:
        sys.exit(f"{page} has no example.")
    print(f"-- {page}", flush=True)
    with TemporaryDirectory() as folder:
        subprocess.run(["bash", "-ec", "\n".join([PRELUDE, *steps])], cwd=folder, check=True)
