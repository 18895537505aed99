"""What the benchmark scripts share: a release build, seeded boards, and the time and peak memory of a process."""
import collections
import functools
import hashlib
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SEED = int(os.environ.get("SEED", 1))
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)

# Runs order by their time. The scripts keep the fastest, since a neighbour on the machine only ever slows one.
Run = collections.namedtuple("Run", "seconds megabytes head digest")


@functools.cache
def pawnpath():
    if "PAWNPATH" in os.environ:
        return os.environ["PAWNPATH"]
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=PROJECT, check=True)
    return Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target"), "release", "pawnpath")


def run(*command):
    """Memory comes from GNU time, since a child of Python would be charged for Python's."""
    usage, output = SCRATCH / "usage", SCRATCH / "output"
    with output.open("wb") as stdout:
        start = time.perf_counter()
        subprocess.run(["time", "-f", "%M", "-o", usage, *map(str, command)], stdout=stdout, check=True)
        seconds = time.perf_counter() - start
    printed = output.read_bytes()
    return Run(seconds, int(usage.read_text()) * 1024 / 1e6, printed[:4096], hashlib.sha256(printed).digest())


@functools.cache
def grid(rows, columns):
    """A grid with 5% of its cells blocked, but none within ten rows of the top or the bottom."""
    path, rng = SCRATCH / f"grid-{rows}-{columns}", random.Random(SEED)
    cells = b"#" * 13 + b"." * 243
    with path.open("wb") as file:
        file.write(f"{rows} {columns}\n".encode())
        for x in range(rows):
            file.write((rng.randbytes(columns).translate(cells) if 10 <= x < rows - 10 else b"." * columns) + b"\n")
    return path


@functools.cache
def points(rows, columns, count, spread=None):
    """Distinct blocked cells off the edges, anywhere or within `spread` of the main diagonal."""
    path, rng, cells = SCRATCH / f"points-{rows}-{columns}-{count}-{spread}", random.Random(SEED), set()
    while len(cells) < count:
        x = rng.randrange(2, rows)
        y = rng.randrange(2, columns) if spread is None else x + rng.randint(-spread, spread)
        if 2 <= y < columns:
            cells.add((x, y))
    path.write_text("".join([f"{rows} {columns} {count}\n", *(f"{x} {y}\n" for x, y in cells)]))
    return path


def horses(n, m, count):
    """Options for horses spaced evenly along the diagonal."""
    return [f"--horse={n * i // (count + 1)},{m * i // (count + 1)}" for i in range(1, count + 1)]
