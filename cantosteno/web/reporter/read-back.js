// @ts-check
// A question and what follows it, each character over its strokes, while the live text goes on.

import { button, clock, closeButton, fill, h, t, toast } from "../shared/ui.js";
import { citation, wording } from "../shared/words.js";

const MOST_LINES = 200;
const REFRESH_MS = 1000; // It would otherwise be fetched again at every stroke.

export class ReadBack {
  node = h("section", { id: "read-back", hidden: true, tabIndex: 0, ariaLabel: t("回讀", "Read-back") });
  #session;
  #shown = null; // the ids of the question that is shown and of the next, if there is one
  #newest = null; // the last question that had been asked when it last stepped back
  #turn = Promise.resolve();
  #isStale = false;

  constructor(session) {
    this.#session = session;
  }

  earlier() {
    return this.#inTurn(() => this.#stepBack());
  }

  close() {
    return this.#inTurn(() => this.#hide());
  }

  // What is shown follows corrections, and an answer that is still being given.
  // With no stretch, any of the text may have changed.
  changed({ start, end } = { start: 0, end: null }) {
    const shown = this.#shown;
    if (!shown || this.#isStale || start >= (shown.next ?? Infinity) || (end ?? Infinity) <= shown.id) return;
    this.#isStale = true;
    const showAgain = () => {
      this.#isStale = false;
      return this.#shown && this.#show(this.#shown.id);
    };
    // A failure needs no word here, as the page already says when the server cannot be reached.
    setTimeout(() => this.#inTurn(showAgain).catch(() => {}), REFRESH_MS);
  }

  // Strokes can come faster than the answers, and each must go back one more question.
  #inTurn(work) {
    const step = this.#turn.then(work);
    this.#turn = step.catch(() => {});
    return step;
  }

  async #question(to, backwards) {
    return (await this.#session.api.get("nearest/question", { to, backwards })).id;
  }

  // If it was left open while more was asked, it starts again from the last question.
  async #stepBack() {
    const newest = await this.#question(undefined, true);
    const isGoingOn = this.#shown && newest === this.#session.transcript.currentId(this.#newest);
    const id = isGoingOn ? await this.#question(this.#shown.id, true) : newest;
    if (!id) return toast(t("之前沒有問題。", "There is no earlier question."));
    await this.#show(id);
    this.#newest = newest;
    this.node.scrollTop = 0;
  }

  async #show(question) {
    const { api, transcript } = this.#session;
    await transcript.findMoves([question]);
    const id = transcript.currentId(question);
    const [next, { lines, end }] = await Promise.all([
      this.#question(id, false),
      api.get("lines", { at: id, before: 0, after: MOST_LINES }),
    ]);
    // What was said off the record must not be read out in court.
    const said = lines.filter((line) => !line.off_record).flatMap((line) => line.tokens);
    const tokens = said.filter((token) => token.id >= id && token.id < (next ?? Infinity));
    if (tokens[0]?.id !== id) return this.#hide(); // The question has been undone.
    const { strokes } = await api.get("history", { first: id, last: tokens.at(-1).id });
    const numbers = new Set(tokens.flatMap((token) => token.strokes ?? []));
    const written = strokes.filter(({ text, number }) => text && numbers.has(number));
    const paragraphs = tokens.map((token) => (token.speaker === undefined ? "" : "\n") + wording([token])).join("");
    const isCut = end !== null && end < (next ?? Infinity);
    const cut = t(
      `……只顯示首 ${MOST_LINES} 行，其餘請看謄本。`,
      `… This stops at ${MOST_LINES} lines. The rest is in the transcript.`,
    );
    const where = `${citation(lines[0], transcript.margin)}　${clock(lines[0].time)}`;
    this.#shown = { id, next };
    fill(
      this.node,
      h(
        "h2",
        `${t("回讀", "Read-back")} ${where}　`,
        t(`共 ${linesIn(lines, tokens)} 行`, `Lines: ${linesIn(lines, tokens)}`),
        button(t("播放", "Play"), () => this.#session.playAloud(tokens), { looks: "needs-sound" }),
      ),
      h("p.spoken", { lang: "zh-HK" }, paragraphs.trim()),
      isCut && h("p.bad", cut),
      h(
        "p.written",
        { lang: "zh-HK" },
        written.map(({ text, steno }) => h("ruby", text, h("rt", steno))),
      ),
      closeButton(() => this.close()),
    ).hidden = false;
  }

  #hide() {
    this.#shown = null;
    fill(this.node).hidden = true;
  }
}

const linesIn = (lines, tokens) => lines.filter((line) => !line.off_record && line.id <= tokens.at(-1).id).length;
