// Draws tokens as paragraphs. Tokens are found by id and their text is only ever set as text.

const FLAGS = {
  doubt: "存疑 Doubtful",
  lazy: "懶音 Read as a lazy sound",
  misstroke: "或按錯鍵 Possible misstroke",
  name: "人名 Name to check",
  marked: "速記員標記 Marked by the reporter",
  "after-gap": "緊接中斷 First after a gap",
};
const GAPS = {
  damage: "訊號受損，或有遺漏",
  outage: "速記機斷線，或有遺漏",
  restart: "伺服器中斷，或有遺漏",
  joined: "速記機接駁前，或有遺漏",
};

export class Transcript {
  #root;
  #spans = new Map();
  #lowest = Infinity;
  #highest = 0;

  constructor(root) {
    this.#root = root;
  }

  clear() {
    this.#root.replaceChildren();
    this.#spans.clear();
    this.#lowest = Infinity;
    this.#highest = 0;
  }

  patch(put, drop) {
    for (const id of drop) this.#remove(id);
    for (const token of put) this.#put(token);
  }

  // A page is the whole truth about the ids from `start` up to `end`, so text that went
  // while this viewer was away goes here too, and the rest stays where the reader has it.
  page(start, end, tokens) {
    const present = new Set(tokens.map((token) => token.id));
    const stop = Math.min(end ?? Infinity, this.#highest + 1);
    for (let id = Math.max(start, this.#lowest); id < stop; id++) {
      if (!present.has(id)) this.#remove(id);
    }
    this.patch(tokens, []);
  }

  #put(token) {
    let span = this.#spans.get(token.id);
    if (span && span.dataset.speaker !== token.speaker) {
      this.#remove(token.id);
      span = undefined;
    }
    draw(span ?? this.#insert(token), token);
  }

  #insert({ id, speaker }) {
    const span = document.createElement("span");
    const previous = this.#spanBefore(id);
    if (speaker !== undefined) {
      span.dataset.speaker = speaker;
      this.#startParagraph(span, previous);
    } else if (previous) {
      previous.after(span);
    } else {
      (this.#unlabelledOpening() ?? this.#newParagraph("", null)).prepend(span);
    }
    this.#spans.set(id, span);
    this.#lowest = Math.min(this.#lowest, id);
    this.#highest = Math.max(this.#highest, id);
    return span;
  }

  #startParagraph(span, previous) {
    const source = previous ? previous.parentNode : this.#unlabelledOpening();
    const speech = this.#newParagraph(span.dataset.speaker, previous?.closest("p"));
    speech.append(span);
    while (source && source.lastChild && source.lastChild !== previous) span.after(source.lastChild);
    if (source && !source.firstChild) source.parentNode.remove();
  }

  #remove(id) {
    const span = this.#spans.get(id);
    if (!span) return;
    this.#spans.delete(id);
    const speech = span.parentNode;
    const paragraph = speech.parentNode;
    span.remove();
    if (span.dataset.speaker !== undefined) {
      const earlier = paragraph.previousElementSibling?.lastChild;
      while (earlier && speech.firstChild) earlier.append(speech.firstChild);
      label(paragraph, "");
    }
    if (!speech.firstChild) paragraph.remove();
  }

  #spanBefore(id) {
    for (let earlier = Math.min(id - 1, this.#highest); earlier >= this.#lowest; earlier--) {
      if (this.#spans.has(earlier)) return this.#spans.get(earlier);
    }
  }

  // The text before the first speaker's stroke, or before the oldest page that has arrived.
  #unlabelledOpening() {
    const speech = this.#root.firstChild?.lastChild;
    return speech && speech.firstChild.dataset.speaker === undefined ? speech : undefined;
  }

  #newParagraph(speaker, after) {
    const paragraph = document.createElement("p");
    const speech = document.createElement("span");
    speech.className = "speech";
    paragraph.append(document.createElement("b"), speech);
    label(paragraph, speaker);
    if (after) after.after(paragraph);
    else this.#root.prepend(paragraph);
    return speech;
  }
}

function label(paragraph, speaker) {
  paragraph.firstChild.textContent = speaker && `${speaker}：`;
  paragraph.dataset.speaker = speaker;
}

function draw(span, { text, kind, flags = [], provisional, sealed, alternatives = [] }) {
  const shown = kind === "gap" ? GAPS[text] : text;
  if (span.textContent !== shown) span.textContent = shown; // Setting it would end a selection.
  span.className = [kind, flags.length && "flagged", provisional && "provisional", sealed && "sealed"]
    .filter(Boolean)
    .join(" ");
  if (flags.length) span.title = [...flags.map((flag) => FLAGS[flag]), alternatives.join(" ")].join("\n").trim();
  else span.removeAttribute("title");
}
