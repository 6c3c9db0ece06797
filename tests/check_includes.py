"""Fails if folders include each other in a ring, or if one includes what it must not know."""
from __future__ import annotations

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ("app", "model", "readers", "views")
# The first pattern is for the including file, and the second for the header.
FORBIDDEN = [
    (r"views/pages/(\w+)/", r"views/pages/(?!\1/)\w+/", "a page must not know another"),
    (r"views/(?!pages/)", r"views/pages/", "what pages share must not know them"),
    (r"readers/containers/", r"readers/(?!containers/)", "a container must know no format"),
    (r"readers/formats/", r"readers/folders/", "a format must know no folder"),
]


def main() -> int:
    uses: dict[Path, set[Path]] = defaultdict(set)
    faults = []
    for path in sorted(file for layer in LAYERS for file in (ROOT / layer).rglob("*")):
        if path.suffix not in (".h", ".cpp"):
            continue
        file = path.relative_to(ROOT)
        for header in re.findall(r'#include "([a-z]+/[^"]+)"', path.read_text()):
            faults += [f"{file} includes {header}: {reason}" for user, used, reason in FORBIDDEN
                       if re.match(f"{user}.* {used}", f"{file} {header}")]
            folder = Path(header).parent
            # A folder and its own subfolders are one.
            if not (folder.is_relative_to(file.parent) or file.parent.is_relative_to(folder)):
                uses[file.parent].add(folder)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        faults.append("a ring of includes: " + " <- ".join(map(str, cycle.args[1])))
    print(*faults, sep="\n", end="\n" * bool(faults), file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
