#!/usr/bin/env python3
"""Times `--moves any` against Graphillion, as whole processes, and checks that they print the same.

Usage: benches/walks.py [SIDE]    It needs GNU time, and `pip install graphillion`.
"""
import sys

from timing import pawnpath, run

ROUNDS = 3
# Edges in row order are many times faster than Graphillion's default order, or its "bfs".
GRAPHILLION = """
import sys
from graphillion import GraphSet
width = int(sys.argv[1]) + 1
points = width * width
edges = [(a, b) for a in range(points) for b in (a + 1, a + width) if b < points and (b % width or b == a + width)]
GraphSet.set_universe(edges, traversal="as-is")
print(GraphSet.paths(0, points - 1).len())
"""

side = sys.argv[1] if sys.argv[1:] else 12
commands = {
    "Graphillion": [sys.executable, "-c", GRAPHILLION, side],
    "pawnpath": [pawnpath(), side, side, "--moves", "any"],
}
results = list(map(min, zip(*([run(*command) for command in commands.values()] for _ in range(ROUNDS)))))
if len({result.digest for result in results}) > 1:
    sys.exit("the results differ")
print("| Program | Seconds | Peak MB |\n|---|---|---|")
for name, result in zip(commands, results):
    print(f"| {name} | {result.seconds:.3g} | {result.megabytes:.0f} |")
