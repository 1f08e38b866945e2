// @ts-check
// What the admin's sections share.

import { fill, h } from "../shared/ui.js";

/**
 * A section is drawn once for each hearing, so that nothing typed in it is ever thrown away.
 * @typedef {object} Context
 * @property {any} api The hearing's routes.
 * @property {any} server
 * @property {any} link
 * @property {string} name
 * @property {any} details The hearing, as it was last read.
 * @property {(update: (details: any) => unknown) => void} follow The update runs before the
 *   section is first shown, and then every few seconds while it is.
 * @property {() => Promise<unknown>} refresh It runs the updates now.
 */

/**
 * A node that is drawn from data. Drawing again what has not changed would take the focus from it.
 * @param {(data: any) => unknown} draw
 */
export function drawnFrom(draw, node = h("div.stack.drawn")) {
  let drawn;
  function show(data) {
    const key = JSON.stringify(data);
    if (key !== drawn) fill(node, draw(data));
    drawn = key;
  }
  return { node, show };
}

/** @param {Pick<Context, "name" | "details">} context */
export function caseOf({ name, details: { settings } }) {
  return [settings.case_number, settings.title].filter(Boolean).join("　") || name;
}

// What a dialog is about to act on.
export const subject = (...words) => h("blockquote", words.filter(Boolean).join("　·　"));
