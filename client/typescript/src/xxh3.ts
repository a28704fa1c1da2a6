// XXH3-64 with seed 0, after xxHash's specification (doc/xxhash_spec.md). A state holds only 32-bit cells, so the
// input is whole little-endian words, and the result does not depend on the machine's byte order.

const PRIME32_1 = 0x9e3779b1;
const PRIME32_2 = 0x85ebca77n;
const PRIME32_3 = 0xc2b2ae3dn;
const PRIME64_1 = 0x9e3779b185ebca87n;
const PRIME64_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME64_3 = 0x165667b19e3779f9n;
const PRIME64_4 = 0x85ebca77c2b2ae63n;
const PRIME64_5 = 0x27d4eb2f165667c5n;
const PRIME_MX1 = 0x165667919e3779f9n;
const PRIME_MX2 = 0x9fb21c651e98df25n;

const SECRET_HEX =
  "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f" +
  "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c" +
  "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8" +
  "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364" +
  "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e" +
  "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e";
const secretBytes = new DataView(
  Uint8Array.from(SECRET_HEX.match(/../g)!, (pair) => parseInt(pair, 16)).buffer,
);

/** The secret's words from a byte on. */
const secretFrom = (byte: number) =>
  Int32Array.from({ length: (192 - byte) >> 2 }, (_, word) => secretBytes.getInt32(byte + 4 * word, true));

const SECRET = secretFrom(0);
const LATE_CHUNKS_SECRET = secretFrom(3);
const LAST_CHUNK_SECRET = secretFrom(119);
const LAST_STRIPE_SECRET = secretFrom(121);
const SCRAMBLE_SECRET = secretFrom(128);
const MERGE_SECRET = secretFrom(11);

const CHUNK_WORDS = 4;
const STRIPE_WORDS = 16;
const BLOCK_STRIPES = 16;
const BLOCK_WORDS = STRIPE_WORDS * BLOCK_STRIPES;
const WORD_RANGE = 2 ** 32;

const FIRST_ACCUMULATORS = Int32Array.from(
  [PRIME32_3, PRIME64_1, PRIME64_2, PRIME64_3, PRIME64_4, PRIME32_2, PRIME64_5, BigInt(PRIME32_1)].flatMap(
    wordsOf,
  ),
);

/** Eight numbers of 64 bits, each as its low word and then its high one. */
const accumulators = new Int32Array(STRIPE_WORDS);
const joiner = new DataView(new ArrayBuffer(8));

/** The low word and the high one. */
export function wordsOf(value: bigint): [number, number] {
  return [Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n))];
}

function join(low: number, high: number): bigint {
  joiner.setInt32(0, low, true);
  joiner.setInt32(4, high, true);
  return joiner.getBigUint64(0, true);
}

const wrap = (value: bigint) => BigInt.asUintN(64, value);
const rotateLeft = (value: bigint, bits: bigint) => wrap(value << bits) | (value >> (64n - bits));

/** 64 bits of `words`, xored with 64 of `secret`. */
const keyed = (words: Int32Array, at: number, secret: Int32Array, key: number) =>
  join(words[at] ^ secret[key], words[at + 1] ^ secret[key + 1]);

function foldedProduct(left: bigint, right: bigint): bigint {
  const product = left * right;
  return wrap(product) ^ (product >> 64n);
}

const mixChunk = (words: Int32Array, at: number, secret: Int32Array, key: number) =>
  foldedProduct(keyed(words, at, secret, key), keyed(words, at + 2, secret, key + 2));

function avalanche(sum: bigint): bigint {
  let value = wrap(sum);
  value = wrap((value ^ (value >> 37n)) * PRIME_MX1);
  return value ^ (value >> 32n);
}

function hashNothing(): bigint {
  let value = keyed(SECRET, 14, SECRET, 16);
  value = wrap((value ^ (value >> 33n)) * PRIME64_2);
  value = wrap((value ^ (value >> 29n)) * PRIME64_3);
  return value ^ (value >> 32n);
}

const HASH_OF_NOTHING = hashNothing();

function hashUpTo8Bytes(words: Int32Array): bigint {
  let value = keyed(SECRET, 2, SECRET, 4) ^ join(words[words.length - 1], words[0]);
  value = wrap((value ^ rotateLeft(value, 49n) ^ rotateLeft(value, 24n)) * PRIME_MX2);
  value = wrap((value ^ ((value >> 35n) + BigInt(words.byteLength))) * PRIME_MX2);
  return value ^ (value >> 28n);
}

function hashUpTo16Bytes(words: Int32Array): bigint {
  const low = keyed(SECRET, 6, SECRET, 8) ^ join(words[0], words[1]);
  const high = keyed(SECRET, 10, SECRET, 12) ^ join(words[words.length - 2], words[words.length - 1]);
  joiner.setBigUint64(0, low, true);
  const swapped = joiner.getBigUint64(0, false);
  return avalanche(BigInt(words.byteLength) + swapped + high + foldedProduct(low, high));
}

function hashUpTo128Bytes(words: Int32Array): bigint {
  let sum = BigInt(words.byteLength) * PRIME64_1;
  for (let at = 0; 2 * at < words.length; at += CHUNK_WORDS) {
    sum += mixChunk(words, at, SECRET, 2 * at);
    sum += mixChunk(words, words.length - at - CHUNK_WORDS, SECRET, 2 * at + CHUNK_WORDS);
  }
  return avalanche(sum);
}

function hashUpTo240Bytes(words: Int32Array): bigint {
  const earlyWords = 8 * CHUNK_WORDS;
  let sum = BigInt(words.byteLength) * PRIME64_1;
  for (let at = 0; at < earlyWords; at += CHUNK_WORDS) sum += mixChunk(words, at, SECRET, at);
  sum = avalanche(sum);
  for (let at = earlyWords; at + CHUNK_WORDS <= words.length; at += CHUNK_WORDS) {
    sum += mixChunk(words, at, LATE_CHUNKS_SECRET, at - earlyWords);
  }
  return avalanche(sum + mixChunk(words, words.length - CHUNK_WORDS, LAST_CHUNK_SECRET, 0));
}

/**
 * The high word of a sum whose exact low word is known. BigInt is too slow for a long input, so a sum is kept both
 * in 32 bits and as a double. It stays below 2^69, where a double is off by far less than half of 2^32.
 */
function highWord(roughSum: number, low: number): number {
  return ((roughSum - (low >>> 0)) / WORD_RANGE + 0.5) | 0;
}

/** Takes at most a block. It goes down each pair of lanes in turn, so that their sums stay in registers. */
function accumulate(words: Int32Array, start: number, stripes: number, secret: Int32Array): void {
  for (let lane = 0; lane < STRIPE_WORDS; lane += 4) {
    let evenLow = accumulators[lane];
    let evenHigh = accumulators[lane + 1];
    let oddLow = accumulators[lane + 2];
    let oddHigh = accumulators[lane + 3];
    let evenRough = evenLow >>> 0;
    let oddRough = oddLow >>> 0;
    const keyEnd = lane + 2 * stripes;
    for (let key = lane, at = start + lane; key < keyEnd; key += 2, at += STRIPE_WORDS) {
      const a = words[at];
      const b = words[at + 1];
      const c = words[at + 2];
      const d = words[at + 3];
      const keyedA = a ^ secret[key];
      const keyedB = b ^ secret[key + 1];
      const keyedC = c ^ secret[key + 2];
      const keyedD = d ^ secret[key + 3];
      evenLow = (evenLow + Math.imul(keyedA, keyedB) + c) | 0;
      evenRough += (keyedA >>> 0) * (keyedB >>> 0) + (c >>> 0);
      evenHigh = (evenHigh + d) | 0;
      oddLow = (oddLow + Math.imul(keyedC, keyedD) + a) | 0;
      oddRough += (keyedC >>> 0) * (keyedD >>> 0) + (a >>> 0);
      oddHigh = (oddHigh + b) | 0;
    }
    accumulators[lane] = evenLow;
    accumulators[lane + 1] = evenHigh + highWord(evenRough, evenLow);
    accumulators[lane + 2] = oddLow;
    accumulators[lane + 3] = oddHigh + highWord(oddRough, oddLow);
  }
}

function scramble(): void {
  for (let lane = 0; lane < STRIPE_WORDS; lane += 2) {
    const low = accumulators[lane] ^ (accumulators[lane + 1] >>> 15) ^ SCRAMBLE_SECRET[lane];
    const high = accumulators[lane + 1] ^ SCRAMBLE_SECRET[lane + 1];
    const productLow = Math.imul(low, PRIME32_1);
    accumulators[lane] = productLow;
    accumulators[lane + 1] = Math.imul(high, PRIME32_1) + highWord((low >>> 0) * PRIME32_1, productLow);
  }
}

function hashLong(words: Int32Array): bigint {
  accumulators.set(FIRST_ACCUMULATORS);
  let at = 0;
  for (; words.length - at > BLOCK_WORDS; at += BLOCK_WORDS) {
    accumulate(words, at, BLOCK_STRIPES, SECRET);
    scramble();
  }
  accumulate(words, at, Math.floor((words.length - at - 1) / STRIPE_WORDS), SECRET);
  accumulate(words, words.length - STRIPE_WORDS, 1, LAST_STRIPE_SECRET);
  let sum = BigInt(words.byteLength) * PRIME64_1;
  for (let lane = 0; lane < STRIPE_WORDS; lane += CHUNK_WORDS)
    sum += mixChunk(accumulators, lane, MERGE_SECRET, lane);
  return avalanche(sum);
}

export function xxh3(words: Int32Array): bigint {
  const bytes = words.byteLength;
  if (bytes === 0) return HASH_OF_NOTHING;
  if (bytes <= 8) return hashUpTo8Bytes(words);
  if (bytes <= 16) return hashUpTo16Bytes(words);
  if (bytes <= 128) return hashUpTo128Bytes(words);
  return bytes <= 240 ? hashUpTo240Bytes(words) : hashLong(words);
}
