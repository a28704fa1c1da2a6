// Fetches from the program that serves the page or, in an exported file, from the page itself.

export const isExported = document.getElementById("manifest") !== null;

/**
 * @param {string} path "manifest", "overview", "cells", "stretch/N" or "team/T/stretch/N".
 * @returns {Promise<Response>}
 */
export async function request(path) {
  if (isExported) {
    const text = atob(document.getElementById(path)?.textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }
  const response = await fetch(path);
  if (!response.ok) throw new Error(await response.text());
  return response;
}
