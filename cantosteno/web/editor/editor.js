// The editor's bar. The keyboard stays in one text box, so that an input method always works:
// whatever is typed goes over the selection, and commands are on keys that type nothing.

import { CONFLICT, WRITING_ROLES } from "../shared/api.js";
import { Cursor } from "./cursor.js";
import { askForEntry, askForGlobal, askForSeal, askForSpeaker, historyTool } from "./editor-tools.js";
import { show } from "../shared/panel.js";
import { suggestionsTool } from "./suggestions.js";
import { attempt, button, byId, fill, h, input, t, toast } from "../shared/ui.js";
import { GAPS, NEAR_MISS, NOTHING_MISSING, REASONS, SELECT_FIRST, citation, textOf } from "../shared/words.js";

const LONGEST_SELECTION = 2000;
const TOO_MANY = 429; // From here up, a refusal may pass.

const isUntimed = ({ flags }) => flags?.includes("untimed");

export function addEditor(session, isAlwaysOn) {
  const editor = new Editor(session);
  byId("legend").before(editor.node);
  session.feed.addEventListener("refused", () => editor.node.remove());
  if (isAlwaysOn) return editor.setOn(true);
  const toggle = button(t("編輯", "Edit"), () => editor.setOn((toggle.ariaExpanded = editor.node.hidden)), { ariaExpanded: false });
  byId("tools").append(toggle);
  session.selectUntimed = (id) => {
    editor.setOn((toggle.ariaExpanded = true));
    return editor.selectUntimed(id);
  };
}

class Editor {
  #session;
  #box = input("typing", { id: "typing", maxLength: 2000, lang: "zh-HK", spellcheck: false });
  #where = h("p", { id: "selection", role: "status" });
  #alternatives = h("ol", { id: "alternatives" });
  #target = null; // While something is being typed, it is a `target()` or the promise of one.
  #targetAtComposition = null;
  #done = []; // this editor's own edits, for undo
  #turn = Promise.resolve();
  #described = "";

  constructor(session) {
    this.#session = session;
    this.api = session.api;
    this.transcript = session.transcript;
    this.cursor = new Cursor(session.transcript, () => this.#moved());
    const [history, suggestions] = [historyTool(this), suggestionsTool(this)];
    const [previous, next] = [() => this.#toDoubt(true), () => this.#toDoubt(false)];
    this.commands = [
      [t("下一疑點", "Next flag"), "Tab", next],
      [null, "Shift+Tab", previous],
      [t("確認", "Confirm"), "Enter", () => this.#enter()],
      [t("修改", "Amend"), "F2", () => this.#amend()],
      [t("刪除", "Delete"), "Delete", () => this.typeOver("")],
      [t("復原", "Undo"), "Ctrl+Z", () => this.#undo()],
      [t("講者", "Speaker"), "Alt+S", () => askForSpeaker(this)],
      [t("分段", "Split"), "Alt+Enter", () => this.setParagraph(this.selected()[0], "")],
      [t("併段", "Join"), "Alt+J", () => this.setParagraph(this.cursor.opener, null)],
      [t("全文取代", "Global"), "Alt+G", () => askForGlobal(this)],
      [t("加入字典", "Job entry"), "Alt+K", () => askForEntry(this)],
      [t("筆劃及歷史", "History"), "Alt+H", () => show(history)],
      [t("校對建議", "Suggestions"), "Alt+C", () => show(suggestions)],
      [t("封存", "Seal"), "Alt+L", () => askForSeal(this)],
      [t("並非人名", "Not the name"), "Alt+N", () => this.edit("not-a-name", this.passage())],
      session.link.role === "reporter" && [t("記入紀錄", "Put on record"), "Alt+R", () => this.#putOnRecord()],
      WRITING_ROLES.includes(session.link.role) && [NOTHING_MISSING, "Alt+M", () => this.#checkGap()],
    ].filter(Boolean);

    const buttons = this.commands.map(([label, key, run]) => label && button(label, () => this.#queue(run), { key, tabIndex: -1 }));
    this.#box.placeholder = this.#box.ariaLabel = t("輸入以取代所選文字", "Type over the selection");
    const bar = h("div.bar", this.#where, this.#alternatives, this.#box);
    this.node = h("section", { id: "editor", hidden: true, ariaLabel: t("編輯", "Editor") }, bar, h("div.commands", buttons));
    this.node.onmousedown = (event) => event.target !== this.#box && event.preventDefault(); // It keeps the focus.
    this.#box.onkeydown = (event) => this.#press(event);
    this.#box.oninput = ({ isComposing }) => this.#typed(isComposing);
    this.#box.addEventListener("compositionend", () => this.#typed(false));
    this.#box.addEventListener("compositionstart", () => (this.#targetAtComposition = this.#aim()));
    byId("transcript").addEventListener("click", (event) => this.#click(event));
    this.transcript.addEventListener("change", () => this.#describe());
    this.transcript.addEventListener("follow", () => this.transcript.following && this.cursor.clear());
    this.onSelect = () => history.node.isConnected && attempt(history.refresh);
  }

  setOn(on) {
    this.node.hidden = !on;
    document.body.classList.toggle("editing", on);
    if (on) this.#box.focus();
    else this.transcript.follow();
    this.#describe();
  }

  selected() {
    const { tokens } = this.cursor;
    if (!tokens.length) throw new Error(SELECT_FIRST);
    return tokens;
  }

  passage(tokens = this.selected()) {
    return { first: tokens[0].id, last: tokens.at(-1).id, seen: this.#session.seen };
  }

  // Fixes the passage as it is seen now, for a change that is sent later: `target(change)` calls
  // `change(passage)`. After a conflict, the passage is whatever then stands in its place.
  target(tokens = this.selected()) {
    let passage = this.passage(tokens);
    const next = this.transcript.tokens.find(({ id }) => id > passage.last)?.id ?? Infinity;
    return async (change) => {
      try {
        return await change(passage);
      } catch (error) {
        if (error.status !== CONFLICT) throw error;
      }
      await this.transcript.catchUp();
      // What someone has inserted after its last character has no strokes, and is now part of it.
      const standing = this.transcript.tokens.filter(({ id, strokes }) => id >= passage.first && (id <= passage.last || (id < next && !strokes)));
      passage = standing.length ? this.passage(standing) : { ...passage, seen: this.#session.seen };
      if (passage.first <= this.cursor.last && this.cursor.first <= passage.last) this.cursor.select(passage.first, passage.last);
      throw new Error(t("這段文字剛被改動。看過後再按 Enter 取代，或按 Esc 放棄。", "That text has just been changed. Look, then press Enter to replace it or Esc to leave it."));
    };
  }

  async edit(path, body) {
    const reply = await this.#send(path, body);
    this.#done.push(reply.event);
    return reply;
  }

  // Returns what to tell the editor, if the edit was a global that had places.
  async undo(event) {
    const { places, places_left: left } = await this.#send(`edits/${event}/undo`).catch((error) => {
      if (error.status === CONFLICT) error.message = t("無法復原：那段文字其後再被改動，或已經復原。", "That cannot be undone: its text has been changed again, or it is undone already.");
      throw error;
    });
    this.#done = this.#done.filter((each) => each !== event);
    const kept = left ? t(`另有 ${left} 處其後再被改動，保持不變。`, ` ${left} left, having been changed again.`) : "";
    return places || left ? t(`已復原 ${places} 處。`, `${places} changed back.`) + kept : "";
  }

  async selectUntimed(id) {
    await this.cursor.moveTo(id);
    const run = this.#untimedAround(id);
    if (run.length) this.cursor.select(run[0].id, run.slice(0, LONGEST_SELECTION).at(-1).id);
  }

  typeOver(text, passage = this.passage()) {
    return this.edit("edits", { ...passage, text });
  }

  setParagraph(token, speaker) {
    if (!token) throw new Error(SELECT_FIRST);
    return this.edit("paragraphs", { ...this.passage([token]), speaker });
  }

  // The reply can overtake the patch, and the next edit would then conflict with this one.
  async #send(path, body) {
    const reply = await this.api.post(path, body);
    if (this.#session.seen < reply.event) await this.transcript.catchUp();
    return reply;
  }

  // Keys can come faster than the server answers, and each must act on the last one's result.
  #queue(action) {
    return (this.#turn = this.#turn.then(() => attempt(action)));
  }

  // It waits its turn, since the keys before it may still be moving the cursor.
  #aim() {
    return this.#queue(() => this.cursor.tokens.length > 0 && this.target());
  }

  // Choosing other text means that what is half typed is for that text.
  #moved() {
    if (this.#target) this.#target = this.#aim();
    this.#describe();
  }

  #press(event) {
    if (event.isComposing || event.key === "Process") return;
    const { shiftKey: extend, code } = event;
    const name = code.replace(/^Key|^Numpad(?=Enter)/, "");
    const chord = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", extend && "Shift", name].filter(Boolean).join("+");
    const moves = {
      ArrowLeft: () => this.cursor.step(-1, extend),
      ArrowRight: () => this.cursor.step(1, extend),
      ArrowUp: () => this.cursor.stepLines(-1, extend),
      ArrowDown: () => this.cursor.stepLines(1, extend),
      PageUp: () => this.cursor.stepLines(-10, extend),
      PageDown: () => this.cursor.stepLines(10, extend),
      End: () => this.transcript.follow(),
    };
    if (chord === "Escape" && this.#target) this.#stopTyping();
    else if (chord === "Escape" && byId("panel").hidden) byId("tools").firstChild.focus();
    else if (chord === "Enter") this.#enter();
    else {
      const action = !this.#target && (this.commands.find(([, key]) => key === chord)?.[2] ?? moves[name]);
      if (!action) return;
      this.#queue(action);
    }
    event.preventDefault();
  }

  // A digit is watched for here, since with an input method on, its key is not reported as one.
  #typed(isComposing) {
    const typed = this.#box.value.normalize("NFKC");
    if (isComposing || this.#target) {
      if (!typed && !isComposing) this.#stopTyping();
    } else if (/^[1-8]$/.test(typed)) {
      this.#box.value = "";
      this.#queue(() => this.#pick(typed - 1));
    } else if (typed) {
      this.#target = this.#targetAtComposition ?? this.#aim();
    }
    if (!isComposing) this.#targetAtComposition = null;
  }

  #stopTyping() {
    this.#box.value = "";
    this.#target = null;
  }

  #amend() {
    this.#box.value = textOf(this.selected());
    this.#box.select();
    this.#target = this.target();
  }

  // With nothing typed, it confirms the selection. It decides now, as more may be typed before its turn.
  #enter() {
    if (!this.#target) return this.#queue(() => this.typeOver(textOf(this.selected())));
    const [text, aimed] = [this.#box.value, this.#target];
    this.#stopTyping();
    this.#queue(async () => {
      const target = await aimed;
      try {
        if (!target) throw new Error(SELECT_FIRST);
        await target((passage) => this.typeOver(text, passage));
      } catch (error) {
        this.#box.value = text; // Nothing typed is lost.
        this.#target = aimed;
        throw error;
      }
    });
  }

  #pick(index) {
    const [token, ...others] = this.selected();
    const character = !others.length && [...(token.alternatives ?? "")][index];
    return character && this.typeOver(character);
  }

  async #toDoubt(backwards) {
    const here = backwards ? this.cursor.first : (this.cursor.last ?? 0);
    const { id } = await this.api.get("nearest/doubt", { to: here, backwards });
    return id ? this.cursor.moveTo(id) : toast(t("沒有其他疑點。", "There are no more flags that way."));
  }

  async #undo() {
    if (!this.#done.length) return toast(t("沒有可復原的修改。", "There is nothing to undo."));
    const event = this.#done.pop();
    try {
      const outcome = await this.undo(event);
      if (outcome) toast(outcome);
    } catch (error) {
      // Trying again must not undo the edit before it instead.
      if (!error.status || error.status >= TOO_MANY) this.#done.push(event);
      throw error;
    }
  }

  #checkGap() {
    if (!this.selected().some(({ kind }) => kind === "gap")) throw new Error(t("請先選取紀錄中斷之處。", "Select a gap first."));
    return this.edit("gap-checks", this.passage());
  }

  #untimedAround(id) {
    const { tokens } = this.transcript;
    const start = tokens.findLastIndex((token) => token.id < id && !isUntimed(token)) + 1;
    const end = tokens.findIndex((token) => token.id >= id && !isUntimed(token));
    return tokens.slice(start, end < 0 ? undefined : end);
  }

  // One character stands for all the off-record lines around it. One of unknown time stands only
  // for others like it, since what is beside them may really have been said off the record.
  #putOnRecord() {
    const [token, ...others] = this.selected();
    if (!others.length && isUntimed(token)) return this.edit("on-the-record", this.passage(this.#untimedAround(token.id)));
    const { lines } = this.transcript;
    const here = lines.indexOf(this.transcript.lineOf(this.selected()[0].id));
    const start = lines.findLastIndex((line, index) => index < here && !line.off_record) + 1;
    const end = lines.findIndex((line, index) => index > here && !line.off_record);
    const run = lines.slice(start, end < 0 ? undefined : end).flatMap((line) => line.tokens);
    return this.edit("on-the-record", this.passage(this.selected().length > 1 ? this.selected() : run));
  }

  #click({ target, shiftKey }) {
    const idOf = (node) => Number((node?.closest ? node : node?.parentElement)?.closest(".words > span")?.dataset.id);
    const { anchorNode, focusNode, isCollapsed } = getSelection();
    const [from, to] = isCollapsed || shiftKey ? [idOf(target), idOf(target)] : [idOf(anchorNode), idOf(focusNode)];
    if (this.node.hidden || !(from && to)) return;
    this.transcript.pause();
    this.cursor.select(shiftKey ? (this.cursor.first ?? from) : from, to);
    this.#box.focus();
  }

  #describe() {
    const { tokens, first } = this.cursor;
    const description = JSON.stringify([first, tokens]);
    if (description === this.#described) return;
    this.#described = description;
    const [{ text, alternatives = "", flags = [], kind, sounds = [] } = {}] = tokens.length === 1 ? tokens : [];
    const reasons = [...flags, kind].map((reason) => REASONS[reason]).filter(Boolean);
    if (tokens.some(({ near_miss }) => near_miss)) reasons.unshift(NEAR_MISS, t("請更正，或按 Alt+N 顯示", "Correct it, or press Alt+N to show it"));
    const cited = tokens.length > 0 && citation(this.transcript.lineOf(tokens[0].id), this.transcript.margin);
    const hint = first ? t("這段文字已不在。", "That text has gone.") : t("按 Tab 到第一個疑點。", "Press Tab for the first flag.");
    fill(this.#where, tokens.length ? [h("b", kind === "gap" ? GAPS[text] : textOf(tokens).slice(0, 12)), h("span.quiet", [cited, ...sounds, ...reasons].filter(Boolean).join(" · "))] : h("span.quiet", hint));
    const pick = (character, index) =>
      h("li", button([h("kbd", index + 1), character], () => this.#queue(() => this.#pick(index)), { tabIndex: -1, ariaCurrent: character === text }));
    fill(this.#alternatives, [...alternatives].slice(0, 8).map(pick));
    this.onSelect?.();
  }
}
