// Every string goes into the page as a text node. The page's policy forbids parsing any as markup.

/** @import { Words } from "./words.js" */
import { effectColor, teamColor } from "./palette.js";

/** @typedef {Node | string | false} Child */

/**
 * @param {string} spec A tag and its classes, such as "span.muted".
 * @param {Child[]} children
 */
export function make(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * Leaves equal content alone, so that it keeps its focus and what the user has highlighted.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const fresh = [...make("div", ...children).childNodes];
  const old = [...parent.childNodes];
  fresh.forEach((node, i) => {
    if (i >= old.length) parent.append(node);
    else if (!node.isEqualNode(old[i])) old[i].replaceWith(node);
  });
  for (const node of old.slice(fresh.length)) node.remove();
}

/** @param {HTMLElement} element @param {string} color */
export function tinted(element, color) {
  element.style.setProperty("--tint", color);
  return element;
}

/** @param {HTMLElement} element @param {string} title */
export function titled(element, title) {
  element.title = title;
  return element;
}

/**
 * A click on it goes to that tick, selects that unit, or filters the log by that effect instance.
 * @param {HTMLElement} element
 * @param {"tick" | "unit" | "uid"} kind
 * @param {number} id
 */
export function linked(element, kind, id) {
  element.dataset[kind] = String(id);
  return element;
}

/** @param {Words} words @param {number} id */
export function unitLink(words, id) {
  if (id === 0) return make("span.muted", "nobody");
  return tinted(linked(make("button.link", words.unit(id)), "unit", id), teamColor(words.teamOf(id)));
}

/** @param {Words} words @param {number} effect @param {number} uid */
export function effectLink(words, effect, uid) {
  const name = words.name("effect", effect);
  if (uid === 0) return tinted(make("span.effect", name), effectColor(effect));
  const link = linked(
    make("button.link.effect", make("span.name", name), make("span.muted", ` @${uid}`)),
    "uid",
    uid,
  );
  return tinted(titled(link, `Show ${name} @${uid} in the log`), effectColor(effect));
}

/** A term and its value. @param {Child} name @param {Child[]} value */
export const pair = (name, ...value) => make("div.pair", make("dt", name), make("dd", ...value));

/** @param {number} tick */
export const tickLink = (tick) => linked(make("button.link", `tick ${tick}`), "tick", tick);

/** @param {number} share From 0 to 1. @param {string} color */
export function meter(share, color) {
  const bar = tinted(make("span.meter"), color);
  bar.style.setProperty("--share", `${(Math.max(0, Math.min(share || 0, 1)) * 100).toFixed(1)}%`);
  return bar;
}
