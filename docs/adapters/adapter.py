"""The stress protocol over Python's int. To test another library, change `number`."""
import math
import operator
import sys

# Python 3.11 limits decimal conversions to 4,300 digits.
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)

number = int
HEX_RESULTS = dict(
    add=operator.add, sub=operator.sub, mul=operator.mul, div=operator.floordiv, rem=operator.mod,
    shl=operator.lshift, shr=operator.rshift, pow=operator.pow, gcd=math.gcd, sqrt=math.isqrt,
    sqr=lambda a: a**2, hex=lambda a: a,
)

for request in sys.stdin:
    op, *texts = request.split()
    operands = [number(text, 10 if op == "hex" else 16) for text in texts]
    if op in HEX_RESULTS:
        reply = format(HEX_RESULTS[op](*operands), "x")
    else:
        reply = str(operands[0]) if op == "dec" else "unsupported"
    print(reply, flush=True)
