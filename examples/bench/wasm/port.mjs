// The pool that a JavaScript game would have: an object of arrays, and a marker field on each item.
const PORT = `
  const pools = {};
  const poolOf = (sign) => pools[sign] || (pools[sign] = []);
  function take(sign, create) {
    const pool = poolOf(sign);
    const item = pool.length ? pool.pop() : create();
    item.inPool = false;
    return item;
  }
  function recover(sign, item) {
    if (item.inPool) return;
    item.inPool = true;
    poolOf(sign).push(item);
  }`;

// Runs `code` beside a copy of its own, so that one loop does not slow another, and returns its result.
export const withPort = (code) => new Function(`${PORT}\n${code}`)();
