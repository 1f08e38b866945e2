// @ts-check
// Names a key press in the same way on every browser and platform.

const INPUT_METHOD = 229;

/** @typedef {Partial<KeyboardEvent>} Press */

/**
 * On a Mac, Option with some letters starts an accent, which the browser reports as a composition.
 * @param {Press} press
 */
export const isDeadKey = ({ key, altKey }) => key === "Dead" && Boolean(altKey);

/**
 * Safari sends the Enter or Esc that ends a composition after it has ended, marked only by its code.
 * @param {Press} press
 */
export const isForInputMethod = ({ isComposing, key, keyCode }) =>
  Boolean(isComposing) || key === "Process" || keyCode === INPUT_METHOD;

/**
 * Such as "Alt+S". Command counts as Ctrl, and Backspace as Delete, since a Mac has no other.
 * @param {Press} press
 */
export function chordOf({ code, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = code === "Backspace" ? "Delete" : code.replace(/^Key|^Numpad(?=Enter)/, "");
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}
