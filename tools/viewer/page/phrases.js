// A sentence is first a list of plain pieces, so that the log's filter can read it without making elements.

/** @import { Words } from "./words.js" */
import { effectLink, make, unitLink } from "./dom.js";

/**
 * @typedef {object} Phrase
 * @property {string} text
 * @property {() => HTMLElement} element
 */

/** @typedef {Phrase | string | false} Piece */

/** @param {string} spec A tag and its classes. @param {string} text @returns {Phrase} */
export const styled = (spec, text) => ({ text, element: () => make(spec, text) });

/** @param {Words} words @param {number} id @returns {Phrase} */
export const unitPhrase = (words, id) => ({
  text: id === 0 ? "nobody" : words.unit(id),
  element: () => unitLink(words, id),
});

/** @param {Words} words @param {number} effect @param {number} uid @returns {Phrase} */
export const effectPhrase = (words, effect, uid) => ({
  text: words.name("effect", effect) + (uid === 0 ? "" : ` @${uid}`),
  element: () => effectLink(words, effect, uid),
});

/** @param {Piece[]} pieces */
export function textOf(pieces) {
  let text = "";
  for (const piece of pieces) text += typeof piece === "object" ? piece.text : piece || "";
  return text;
}

/** @param {Piece[]} pieces */
export const nodesOf = (pieces) =>
  pieces.map((piece) => (typeof piece === "object" ? piece.element() : piece));
