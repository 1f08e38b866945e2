// @ts-check
// Keeps the keyboard in the editor's box whenever nothing else on the page is using it.

import { byId } from "../shared/ui.js";
import { isForInputMethod } from "./keys.js";

/**
 * Moves the box's text to the field of a dialog that has just taken the focus, if there is one.
 * @param {HTMLInputElement} box
 */
export function handToDialog(box) {
  const field = /** @type {HTMLInputElement} */ (document.activeElement);
  if (!box.value || !field.closest("dialog") || field.selectionStart == null) return;
  field.setRangeText(box.value, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  box.value = "";
}

/**
 * @param {HTMLInputElement} box
 * @param {(event: KeyboardEvent) => void} press takes a key that was pressed with the focus nowhere
 */
export function keepKeysIn(box, press) {
  // A click on the text leaves the focus on its scroller, and a button that goes leaves it nowhere.
  const isAdrift = () => {
    const holder = /** @type {HTMLElement} */ (document.activeElement);
    return !holder || holder === document.body || holder === byId("scroller") || !holder.getClientRects().length;
  };
  const reclaim = () => isAdrift() && getSelection().isCollapsed && box.focus({ preventScroll: true });

  // After a dialog, Chromium gives the box back its focus but not its caret, and typing would go nowhere.
  box.addEventListener("focus", () => box.setSelectionRange(box.selectionStart, box.selectionEnd));

  // A tap is left alone, since it would bring up the on-screen keyboard.
  const afterPointer = ({ pointerType }) => pointerType !== "touch" && setTimeout(reclaim);
  document.addEventListener("pointerup", afterPointer);
  document.addEventListener("click", afterPointer);
  document.addEventListener("close", () => setTimeout(reclaim), true);

  document.addEventListener("keydown", (event) => {
    const isCopying = (event.ctrlKey || event.metaKey) && !getSelection().isCollapsed;
    if (event.defaultPrevented || event.target !== document.body || isCopying) return;
    box.focus({ preventScroll: true });
    if (document.activeElement !== box) return;
    event.stopPropagation();
    press(event);
  });

  // The key that ends a composition must not also submit or close a dialog, or the side panel.
  addEventListener(
    "keydown",
    (event) => {
      if (event.isComposing || !isForInputMethod(event) || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}
