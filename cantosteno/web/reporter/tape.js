// @ts-check
// The latest strokes, each with what it now stands for. That follows the text as it is respelt or edited.

import { commandWords } from "../shared/command-words.js";
import { clock, fill, h, t } from "../shared/ui.js";
import { wording } from "../shared/words.js";

export const TAPE_LINES = 60;
const MOST_TOKENS = 600; // more than the tape's strokes can have written

export class Tape {
  node = h("ol", { id: "tape" });
  #lines = [];
  #tokens = []; // the newest, in order

  clear() {
    this.#lines = [];
    fill(this.node);
  }

  // Every token from `start` up to `end`, or to the live end if that is null.
  textChanged({ start, end, lines }) {
    const kept = this.#tokens.filter(({ id }) => id < start || (end !== null && id >= end));
    const tokens = [...kept, ...lines.flatMap((line) => line.tokens)];
    this.#tokens = tokens.sort((one, other) => one.id - other.id).slice(-MOST_TOKENS);
    this.#translate();
  }

  print(strokes) {
    for (const { number, steno, time, command } of strokes) {
      const meaning = h("bdi");
      this.#lines.push({ number, meaning, name: command && commandWords(command).name, was: "" });
      this.node.append(h("li", h("span", steno), meaning, h("time", clock(time))));
    }
    this.#lines = this.#lines.slice(-TAPE_LINES);
    while (this.node.children.length > TAPE_LINES) this.node.firstChild.remove();
    this.#translate();
  }

  #translate() {
    const written = new Map(this.#lines.map(({ number }) => [number, []]));
    for (const token of this.#tokens) for (const number of token.strokes ?? []) written.get(number)?.push(token);
    for (const line of this.#lines) {
      const tokens = written.get(line.number);
      const text =
        wording(tokens) || (tokens.some(({ speaker }) => speaker === "") ? t("新段落", "new paragraph") : "");
      const isCommand = Boolean(line.name) && !tokens.some(({ kind }) => kind === "raw");
      const shown = isCommand ? line.name : text || line.was;
      if (line.meaning.textContent !== shown) line.meaning.textContent = shown;
      line.meaning.className = isCommand ? "command" : text ? "" : "gone";
      line.was = shown;
    }
  }
}
