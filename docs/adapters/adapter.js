// The stress protocol over JavaScript's BigInt.
const { createInterface } = require('node:readline');

const results = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  sqr: (a) => a * a,
  div: (a, b) => a / b,
  rem: (a, b) => a % b,
  shl: (a, k) => a << k,
  shr: (a, k) => a >> k,
  pow: (a, k) => a ** k,
  dec: (a) => a,
  hex: (a) => a,
};

createInterface({ input: process.stdin }).on('line', (request) => {
  const [op, ...texts] = request.split(' ');
  const operands = texts.map((text) => BigInt(op === 'hex' ? text : `0x${text}`));
  const reply = results[op]?.(...operands).toString(op === 'dec' ? 10 : 16) ?? 'unsupported';
  process.stdout.write(`${reply}\n`);
});
