// @ts-check
// Finds the text that a command is meant for, though others may change it first.

import { CONFLICT } from "../shared/api.js";
import { t } from "../shared/ui.js";
import { breaksIn } from "./typed-text.js";

// Fixes the passage as it is seen now, for a change that is sent later: `target(change)` calls
// `change(passage, breaks)`, and `target.select()` goes back to it.
// After a conflict, the passage is whatever then stands in its place.
export function targetOf(editor, tokens) {
  const { currentId } = editor.transcript;
  let [passage, breaks] = [editor.passage(tokens), breaksIn(tokens)];
  const next = editor.transcript.tokens.find(({ id }) => id > passage.last)?.id ?? Infinity;
  const followMoves = () => {
    passage = { ...passage, first: currentId(passage.first), last: currentId(passage.last) };
  };
  const target = async (change) => {
    try {
      return await change(passage, breaks);
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
    }
    await editor.transcript.catchUp();
    await editor.transcript.findMoves([passage.first, passage.last, next]);
    followMoves();
    // What someone has inserted after its last character has no strokes, and is now part of it,
    // unless it is a paragraph of its own.
    const onward = editor.transcript.tokens.filter(({ id }) => id >= passage.first);
    const end = onward.findIndex(
      ({ id, strokes, speaker }) => id > passage.last && (id >= currentId(next) || strokes || speaker !== undefined),
    );
    const standing = end < 0 ? onward : onward.slice(0, end);
    passage = standing.length ? editor.passage(standing) : { ...passage, seen: editor.seen };
    if (standing.length) breaks = breaksIn(standing);
    if (passage.first <= editor.cursor.last && editor.cursor.first <= passage.last)
      editor.cursor.select(passage.first, passage.last);
    throw new Error(
      t(
        "這段文字剛被改動。看過後再按 Enter 取代，或按 Esc 放棄。",
        "That text has just been changed. Look, then press Enter to replace it or Esc to leave it.",
      ),
    );
  };
  target.select = () => {
    followMoves();
    editor.cursor.select(passage.first, passage.last);
    return editor.transcript.reveal(passage.first);
  };
  return target;
}
