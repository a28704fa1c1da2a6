/**
 * The first position in a sorted list whose value is at least `value`, or the list's length.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function lowerBound(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The positions in a sorted list that hold `value`.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function positionsOf(sorted, value) {
  const positions = [];
  for (let at = lowerBound(sorted, value); sorted[at] === value; at++) positions.push(at);
  return positions;
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
