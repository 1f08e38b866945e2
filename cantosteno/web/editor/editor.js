// The editor's bar. The keyboard stays in one text box, so that an input method always works:
// whatever is typed goes over the selection, and commands are on keys that type nothing.

import { CONFLICT, WRITING_ROLES } from "../shared/api.js";
import { Cursor } from "./cursor.js";
import { EARLIER_KEY, EarlierPlaces } from "./earlier-places.js";
import { askForEntry, askForSeal, historyTool } from "./editor-tools.js";
import { keepKeysIn } from "./focus.js";
import { askForGlobal } from "./global-dialog.js";
import { chordOf } from "./keys.js";
import { show } from "../shared/panel.js";
import { askForHeading, askForParagraphs, askForSpeaker, askToRename } from "./paragraph-dialogs.js";
import { askForGapNotes, askToRetranslate } from "./notes-dialogs.js";
import { toPutOnRecord, untimedAround } from "./off-record.js";
import { SelectionBar } from "./selection-bar.js";
import { suggestionsTool } from "./suggestions.js";
import { RequestQueue } from "./request-queue.js";
import { targetOf } from "./target.js";
import { Typing } from "./typing.js";
import { ask, attempt, button, byId, h, input, putAside, t, toast } from "../shared/ui.js";
import { NOTHING_MISSING, SELECT_FIRST } from "../shared/words.js";

const LONGEST_SELECTION = 2000;
const TOO_MANY = 429; // From here up, a refusal may pass.
const ANYWHERE = ["Tab", "Shift+Tab", "Ctrl+Z", "End"]; // These keys need no sight of the selection.
const ASKING = ["Alt+S", "Alt+P", "Alt+T", "Alt+A", "Alt+G", EARLIER_KEY, "Alt+K", "Alt+L", "Alt+B", "Alt+U"]; // These open a dialog.
const TYPE_HERE = t("輸入以取代所選文字", "Type over the selection");
const CLICK_HERE = t("按此繼續編輯", "Click here to go on editing");

export function addEditor(session, isAlwaysOn) {
  document.head.append(h("link", { rel: "stylesheet", href: "editor/editor.css" }));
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
  #selection;
  #earlier = new EarlierPlaces(this);
  #done = []; // this editor's own edits, for undo
  #queue = new RequestQueue(() => this.#typing.isUnderWay || this.#box.value);
  #typing = new Typing(this, this.#box, this.#queue, (action) => this.#command(null, action));

  constructor(session) {
    this.#session = session;
    this.api = session.api;
    this.transcript = session.transcript;
    this.#selection = new SelectionBar(session.transcript, (index) => this.#command(null, () => this.pick(index)));
    this.cursor = new Cursor(session.transcript, () => this.#moved());
    const [history, suggestions] = [historyTool(this), suggestionsTool(this)];
    const [previous, next] = [() => this.#toDoubt(true), () => this.#toDoubt(false)];
    this.commands = [
      [t("下一疑點", "Next flag"), "Tab", next],
      [null, "Shift+Tab", previous],
      [t("確認", "Confirm"), "Enter", () => this.#typing.enter()],
      [t("修改", "Amend"), "F2", () => this.#typing.amend()],
      [t("刪除", "Delete"), "Delete", () => this.typeOver("")],
      [t("復原", "Undo"), "Ctrl+Z", () => this.#undo()],
      [t("講者", "Speaker"), "Alt+S", () => askForSpeaker(this)],
      [t("分段", "Split"), "Alt+Enter", () => this.setParagraph(this.selected()[0], "")],
      [t("併段", "Join"), "Alt+J", () => this.setParagraph(this.cursor.opener, null)],
      [t("改名", "Rename"), "Alt+P", () => askToRename(this)],
      [t("標題", "Heading"), "Alt+T", () => askForHeading(this)],
      [t("插入段落", "Insert"), "Alt+A", () => askForParagraphs(this)],
      [t("全文取代", "Global"), "Alt+G", () => askForGlobal(this)],
      [null, EARLIER_KEY, () => this.#earlier.open()],
      [t("加入字典", "Job entry"), "Alt+K", () => askForEntry(this)],
      [t("筆劃及歷史", "History"), "Alt+H", () => show(history)],
      [t("校對建議", "Suggestions"), "Alt+C", () => show(suggestions)],
      [t("封存", "Seal"), "Alt+L", () => askForSeal(this)],
      [t("並非人名", "Not the name"), "Alt+N", () => this.edit("not-a-name", this.passage())],
      session.link.role === "reporter" && [t("記入紀錄", "Put on record"), "Alt+R", () => this.#putOnRecord()],
      WRITING_ROLES.includes(session.link.role) && [NOTHING_MISSING, "Alt+M", () => this.#checkGap()],
      WRITING_ROLES.includes(session.link.role) && [t("補回筆劃", "Fill gap"), "Alt+B", () => askForGapNotes(this)],
      WRITING_ROLES.includes(session.link.role) && [t("重新翻譯", "Translate again"), "Alt+U", () => askToRetranslate(this)],
    ].filter(Boolean);

    const buttons = this.commands.map(([label, key, run]) => label && button(label, () => this.#command(key, run), { key, tabIndex: -1 }));
    Object.assign(this.#box, { ariaLabel: TYPE_HERE, placeholder: CLICK_HERE });
    this.#box.onfocus = () => (this.#box.placeholder = TYPE_HERE);
    this.#box.onblur = () => (this.#box.placeholder = CLICK_HERE);
    keepKeysIn(this.#box, (event) => this.#press(event));
    const bar = h("div.bar", this.#selection.where, this.#selection.alternatives, this.#box);
    this.node = h("section", { id: "editor", hidden: true, ariaLabel: t("編輯", "Editor") }, bar, h("div.commands", buttons), this.#earlier.node);
    this.node.onmousedown = (event) => event.target !== this.#box && event.preventDefault(); // It keeps the focus.
    this.#box.onkeydown = (event) => this.#press(event);
    byId("transcript").addEventListener("click", (event) => this.#click(event));
    this.transcript.addEventListener("change", () => this.#describe());
    this.transcript.addEventListener("follow", () => this.transcript.following && this.cursor.clear());
    this.transcript.addEventListener("found", ({ detail }) => this.#found(detail));
    for (const type of ["hello", "moves"]) session.feed.addEventListener(type, () => this.cursor.follow());
    this.onSelect = () => history.node.isConnected && attempt(history.refresh);
  }

  setOn(on) {
    this.node.hidden = !on;
    document.body.classList.toggle("editing", on);
    if (on) this.#box.focus();
    else this.transcript.follow();
    this.#describe();
  }

  get seen() {
    return this.#session.seen;
  }

  focus() {
    this.#box.focus();
  }

  selected() {
    const { tokens } = this.cursor;
    if (!tokens.length) throw new Error(SELECT_FIRST);
    if (!this.cursor.isLoaded) throw new Error(t("所選文字太長。", "That selection is too long."));
    return tokens;
  }

  passage(tokens = this.selected()) {
    return { first: tokens[0].id, last: tokens.at(-1).id, seen: this.#session.seen };
  }

  target(tokens = this.selected()) {
    return targetOf(this, tokens);
  }

  async edit(path, body) {
    const reply = await this.#send(path, body);
    this.#done.push(reply.event);
    if (path === "edits") this.#earlier.after(reply.event);
    return reply;
  }

  // A dialog's change takes its turn among the keys. The dialog goes at once, so that the next keys
  // reach the editor however slow the reply is, and it comes back if the change is refused.
  sendFrom(dialog, change) {
    const bringBack = putAside(dialog);
    return new Promise((resolve, reject) =>
      this.#queue.add(async () => {
        try {
          resolve(await change());
        } catch (error) {
          this.#queue.keepRefused(() => {
            if (this.node.isConnected) bringBack(); // A revoked link keeps nothing on screen.
            reject(error);
          });
          throw error;
        }
      }),
    );
  }

  ask(title, change, ...rest) {
    const dialog = ask(title, (values) => this.sendFrom(dialog, () => change(values)), ...rest);
    return dialog;
  }

  // Returns what to tell the editor, if the edit was a global that had places.
  async undo(event) {
    const { places, places_left: left } = await this.#send(`edits/${event}/undo`).catch((error) => {
      if (error.status === CONFLICT) error.message = t("無法復原：那段文字其後再被改動，或已經復原。", "That cannot be undone: its text has been changed again, or it is undone already.");
      throw error;
    });
    this.#earlier.withdraw(event);
    this.#done = this.#done.filter((each) => each !== event);
    const kept = left ? t(`另有 ${left} 處其後再被改動，保持不變。`, ` ${left} left, having been changed again.`) : "";
    return places || left ? t(`已復原 ${places} 處。`, `${places} changed back.`) + kept : "";
  }

  async selectUntimed(id) {
    await this.cursor.moveTo(id);
    const run = untimedAround(this.transcript, id);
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

  #command(key, run) {
    if (key === "Enter") return this.#typing.enter();
    const done = this.#queue.add(async () => {
      if (!ANYWHERE.includes(key)) await this.cursor.bringBack();
      return run();
    });
    if (ASKING.includes(key)) this.#typing.keepFor(done);
    return done;
  }

  #moved() {
    this.#typing.followCursor();
    this.#describe();
  }

  #press(event) {
    const { shiftKey: extend, code } = event;
    const chord = chordOf(event);
    const command = this.commands.find(([, key]) => key === chord)?.[2];
    if (!this.#typing.notePress(event, Boolean(command))) return;
    if (this.#typing.isForDialog) return command && chord !== "Delete" ? event.preventDefault() : undefined;
    const moves = {
      ArrowLeft: () => this.cursor.step(-1, extend),
      ArrowRight: () => this.cursor.step(1, extend),
      ArrowUp: () => this.cursor.stepLines(-1, extend),
      ArrowDown: () => this.cursor.stepLines(1, extend),
      PageUp: () => this.cursor.stepLines(-10, extend),
      PageDown: () => this.cursor.stepLines(10, extend),
      End: () => this.transcript.follow(),
    };
    if (chord === "Escape" && this.#typing.isUnderWay) this.#typing.abandon();
    else if (chord === "Escape" && byId("panel").hidden) byId("tools").firstChild.focus();
    else if (chord === "Enter") this.#typing.enter();
    else if (this.#typing.isUnderWay && code === "Tab") toast(t("請先按 Enter 確定，或按 Esc 放棄。", "First press Enter to put that in, or Esc to drop it."));
    else {
      const action = !this.#typing.isUnderWay && (command ?? moves[code]);
      // A key that is held down to empty the box must not go on to delete the selection.
      if (!action || (chord === "Delete" && event.repeat)) return;
      this.#command(chord, action);
    }
    event.preventDefault();
  }

  pick(index) {
    const [token, ...others] = this.selected();
    const character = !others.length && [...(token.alternatives ?? "")][index];
    return character && this.typeOver(character);
  }

  async #toDoubt(backwards) {
    const here = backwards ? this.cursor.first : (this.cursor.last ?? 0);
    const { id } = await this.api.get("nearest/doubt", { to: here, backwards });
    if (!id) return toast(t("沒有其他疑點。", "There are no more flags that way."));
    await this.cursor.moveTo(id);
    this.#session.feed.dispatchEvent(new Event("doubt"));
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

  #putOnRecord() {
    return this.edit("on-the-record", this.passage(toPutOnRecord(this.transcript, this.selected())));
  }

  // Someone who is stepping through the hits with Enter keeps the search box.
  #found({ first, last }) {
    if (this.node.hidden) return;
    this.cursor.select(first, last);
    if (!document.activeElement.matches("input")) this.#box.focus();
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
    if (this.#selection.show(this.cursor)) this.onSelect?.();
  }
}
