#!/usr/bin/env python3
"""Times the Python package beside math.comb, gmpy2 and SymPy in one process, and checks that they agree.

Usage: benches/python.py    It needs `pip install . gmpy2 sympy`.
"""

from __future__ import annotations

import math
import sys
import timeit
from collections.abc import Callable
from functools import partial

import gmpy2
import sympy

import pawnpath

SIDES = [10, 10**3, 10**5, 10**6, 10**7]
# Beyond this, one call of math.comb takes over ten minutes.
LAST_SIDE_OF_MATH_COMB = 10**6
LAST_CASE = 300
ROUNDS = 3
# A call that takes longer is timed once.
SLOW_SECONDS = 2

Job = Callable[[], object]


def timed(job: Job) -> tuple[float, object]:
    """The seconds of one call in the fastest round, and its result."""
    start = timeit.default_timer()
    result = job()
    first = timeit.default_timer() - start
    if first > SLOW_SECONDS:
        return first, result
    calls, _ = timeit.Timer(job).autorange()
    return min(timeit.repeat(job, repeat=ROUNDS, number=calls)) / calls, result


def spelled(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def race(title: str, *jobs: Job) -> None:
    runs = [timed(job) for job in jobs]
    if any(result != runs[0][1] for _, result in runs):
        sys.exit(f"{title}: the results differ")
    print("|", " | ".join([title, *(spelled(seconds) for seconds, _ in runs)]), "|", flush=True)


def verified(threads: int | None) -> bool:
    return bool(pawnpath.verify("sum(k=0..n, C(n,k)^2) = C(2n,n)", n=range(LAST_CASE + 1), threads=threads))


def verified_by_sympy() -> bool:
    binomial = sympy.binomial
    return all(
        sum(binomial(n, k) ** 2 for k in range(n + 1)) == binomial(2 * n, n) for n in range(LAST_CASE + 1)
    )


def main() -> None:
    print("| n | `count(n, n)` | On one thread | `gmpy2.comb` | `math.comb` |\n|---|---|---|---|---|")
    for n in SIDES:
        count = partial(pawnpath.count, n, n)
        combs = [gmpy2.comb, math.comb] if n <= LAST_SIDE_OF_MATH_COMB else [gmpy2.comb]
        rivals = [partial(comb, 2 * n, n) for comb in combs]
        race(f"{n:,}", count, partial(count, threads=1), *rivals)
    print("\n| n up to | `verify` | On one thread | A SymPy loop |\n|---|---|---|---|")
    race(f"{LAST_CASE}", partial(verified, None), partial(verified, 1), verified_by_sympy)


if __name__ == "__main__":
    main()
