// @ts-check
// What is typed into the editor's box, and which text it is to go over.

import { attempt, t, toast } from "../shared/ui.js";
import { SELECT_FIRST, textOf } from "../shared/words.js";
import { handToDialog } from "./focus.js";
import { isDeadKey, isForInputMethod } from "./keys.js";
import { amendable, amendment, PARAGRAPH_MARK } from "./typed-text.js";

export class Typing {
  #editor;
  #box;
  #queue;
  #inTurn;
  #target = null; // While something is being typed, it is a `target()` or the promise of one.
  #targetAtComposition = null;
  #dialogsComing = 0;
  #isAfterDeadKey = false;

  // `inTurn` queues an action that needs the selection in sight.
  constructor(editor, box, queue, inTurn) {
    this.#editor = editor;
    this.#box = box;
    this.#queue = queue;
    this.#inTurn = inTurn;
    box.oninput = ({ isComposing }) => this.#typed(isComposing);
    box.addEventListener("compositionend", () => this.#typed(false));
    box.addEventListener("compositionstart", () => {
      this.#targetAtComposition = this.#aim();
    });
  }

  get isUnderWay() {
    return Boolean(this.#target);
  }

  get isForDialog() {
    return this.#dialogsComing > 0;
  }

  // Returns whether the key is the editor's, and not the input method's.
  notePress(event, isCommand) {
    this.#isAfterDeadKey = isCommand && isDeadKey(event) && !this.#target;
    if (!this.#isAfterDeadKey) return !isForInputMethod(event);
    this.#dropAccent();
    return true;
  }

  // Choosing other text means that what is half typed is for that text.
  followCursor() {
    if (this.#target) this.#target = this.#aim();
  }

  // A dialog may have to wait for the server. What is typed meanwhile is meant for it, and not for the text.
  async keepFor(opening) {
    this.#dialogsComing++;
    await opening;
    if (--this.#dialogsComing || this.#target) return;
    handToDialog(this.#box);
    if (this.#box.value) this.#target = this.#aim();
  }

  #returnTyping(text, target, error) {
    if (target) attempt(target.select);
    this.#box.value = text;
    this.#target = Promise.resolve(target);
    toast(error.message, true);
  }

  // It waits its turn, since the keys before it may still be moving the cursor.
  #aim() {
    return this.#inTurn(() => this.#editor.cursor.tokens.length > 0 && this.#editor.target());
  }

  // A digit is watched for here, since with an input method on, its key is not reported as one.
  #typed(isComposing) {
    if (this.#isAfterDeadKey && isComposing) return this.#dropAccent();
    const typed = this.#box.value.normalize("NFKC");
    if (isComposing || this.#target || this.#dialogsComing) {
      if (!typed && !isComposing) this.abandon();
    } else if (/^[1-8]$/.test(typed)) {
      this.#box.value = "";
      this.#inTurn(() => this.#editor.pick(Number(typed) - 1));
    } else if (typed) {
      this.#target = this.#targetAtComposition ?? this.#aim();
    }
    if (!isComposing) this.#targetAtComposition = null;
  }

  #stopTyping() {
    this.#box.value = "";
    this.#target = null;
  }

  abandon() {
    this.#stopTyping();
    this.#queue.returnRefused();
  }

  // Nothing stops a dead key from starting its accent, and only losing the focus ends one.
  #dropAccent() {
    if (!this.#box.value) return;
    this.#isAfterDeadKey = false;
    this.#box.value = "";
    this.#box.blur();
    this.#stopTyping();
    this.#targetAtComposition = null;
    this.#box.focus();
  }

  amend() {
    this.#box.value = amendable(this.#editor.selected());
    this.#box.select();
    this.#target = this.#editor.target();
  }

  // With nothing typed, it confirms the selection. It decides now, as more may be typed before its turn.
  enter() {
    if (!this.#target) return this.#inTurn(() => this.#editor.typeOver(textOf(this.#editor.selected())));
    const [text, aimed] = [this.#box.value, this.#target];
    this.#stopTyping();
    this.#queue.add(async () => {
      const target = await aimed;
      try {
        if (!target) throw new Error(SELECT_FIRST);
        await target((passage, breaks) => {
          const typed = amendment(text, breaks);
          if (!typed)
            throw new Error(
              t(
                `請保留 ${breaks} 個 ${PARAGRAPH_MARK}，每個代表一處分段。`,
                `Keep one ${PARAGRAPH_MARK} for each of the ${breaks} paragraph breaks.`,
              ),
            );
          return this.#editor.edit("edits", { ...passage, ...typed });
        });
      } catch (error) {
        this.#queue.keepRefused(() => this.#returnTyping(text, target, error)); // Nothing typed is lost.
        throw error;
      }
    });
  }
}
