// The reporter's desk: what state everything is in, the candidates, the tape, and read-back.

import { Keyboard } from "./keyboard.js";
import { ask, attempt, button, byId, clock, closeButton, field, fill, h, input, say, t, toast } from "../shared/ui.js";
import { HIDDEN_FROM, STATES, WRITERS, citation, wording } from "../shared/words.js";

const TAPE_LINES = 60;
const READ_BACK_LINES = 8;
const DIRECTIONS = { sitting: t("恢復記錄", "Go on record"), "off-record": t("不作記錄", "Go off record"), recess: t("休庭", "Recess") };
const MODES = { "": t("粵語", "Cantonese"), english: t("英文", "English"), "english word": t("一個英文字", "One English word") };

export function addDesk(session) {
  const { api, feed, send, hearing } = session;
  const on = (type, handle) => feed.addEventListener(type, ({ detail }) => handle(detail));
  const lamps = Object.fromEntries(["writer", "saving", "mode", "record"].map((name) => [name, h("dd", { id: name })]));
  const labels = { writer: t("速記機", "Writer"), saving: t("儲存", "Saving"), mode: t("模式", "Mode"), record: t("紀錄", "Record") };
  const [candidates, tape, unsaved] = ["candidates", "tape", "unsaved"].map((id) => h("ol", { id }));
  const readBack = new ReadBack(session);
  const keyboard = new Keyboard(hearing, send, (waiting) => fill(unsaved, waiting.map((steno) => h("li", steno))));
  const direct = ([state, label]) => [state, button(label, () => api.put("state", { state }))];
  const directions = Object.fromEntries(Object.entries(DIRECTIONS).map(direct));
  const relief = button("", () => handOver(api));
  const untimed = untimedWarning(session);
  let isNewConnection = true;

  function light(name, text, isWell) {
    say(lamps[name], text);
    lamps[name].className = isWell ? "well" : "unwell";
  }

  function showStatus(status) {
    const [writer, advice] = WRITERS[status.writer];
    light("writer", writer, !advice);
    light("saving", status.saving ? t("已儲存", "On disk") : t("未能儲存", "NOT saving"), status.saving);
    light("mode", MODES[status.mode], !status.mode);
    const isOpen = status.state === "sitting" && !status.sealing;
    light("record", status.state === "sitting" && status.sealing ? t("封存中", "Sealed") : STATES[status.state], isOpen);
    for (const [state, node] of Object.entries(directions)) node.hidden = (state === "sitting") === (status.state === "sitting");
    relief.textContent = status.reporter ? t(`接替 ${status.reporter}`, `Relieve ${status.reporter}`) : t("接替", "Take over");
    say(byId("notice"), warnings(status, advice).filter(Boolean).join("\n"));
    untimed.show(status.untimed);
  }

  function showCandidates({ end, lines }) {
    if (end !== null) return;
    const { text, alternatives = "" } = lines.flatMap((line) => line.tokens).at(-1) ?? {};
    fill(candidates, [...alternatives].map((character) => h("li", { ariaCurrent: character === text }, character)));
  }

  function print({ strokes }) {
    for (const { steno, time, cue } of strokes) {
      tape.append(h("li", h("span", steno), h("time", clock(time))));
      if (cue) attempt(() => (cue === "read back" ? readBack.earlier() : readBack.close()));
    }
    while (tape.children.length > TAPE_LINES) tape.firstChild.remove();
  }

  const desk = h(
    "aside",
    { id: "desk", ariaLabel: t("速記台", "Reporter's desk") },
    h("dl", Object.keys(lamps).map((name) => h("div", h("dt", labels[name]), lamps[name]))),
    h("div.actions", Object.values(directions), button(t("回讀", "Read back"), () => readBack.earlier()), relief),
    h("h2", t("候選字", "Candidates")),
    candidates,
    h("h2", t("紙帶", "Tape")),
    h("div", { id: "paper" }, h("div", tape, unsaved)),
  );
  const toggle = button(t("鍵盤", "Keyboard"), () => (toggle.ariaExpanded = keyboard.isOpen = !keyboard.isOpen), { ariaExpanded: false });
  byId("tools").append(toggle);
  byId("notice").after(untimed.node);
  byId("workspace").append(desk);
  byId("workspace").after(readBack.node, keyboard.node);

  on("hello", () => {
    if (!isNewConnection) return;
    isNewConnection = false;
    fill(tape);
    keyboard.connected();
  });
  on("lost", () => {
    isNewConnection = true;
    light("saving", t("不明", "Unknown"), false);
    light("writer", t("不明", "Unknown"), false);
  });
  on("refused", () => [desk, untimed.node, readBack.node, keyboard.node].forEach((node) => node.remove()));
  on("status", showStatus);
  on("lines", showCandidates);
  on("patch", ({ stretches }) => stretches.forEach(showCandidates));
  on("tape", print);
  on("layout", (layout) => keyboard.showLayout(layout));
  on("saved", (message) => keyboard.saved(message));
}

function warnings({ saving, state, sealing, backlog, stale_dictionary, damaged, disk_low, clock_jumped }, advice) {
  return [
    !saving &&
      t(
        "你的筆劃未能儲存，現暫存於伺服器的記憶體。請繼續速記並通知技術人員，切勿重啟伺服器。",
        "Your strokes are NOT being saved, and are held in the server's memory. Keep writing, tell the court's IT staff, and do not restart the server.",
      ),
    advice,
    state !== "sitting" && t("現在寫的不入紀錄，只有你看得到。", "What you write now is off the record, and only you can see it."),
    sealing && t(`現在寫的會封存（${HIDDEN_FROM[sealing]}）。`, `What you write now is sealed from: ${HIDDEN_FROM[sealing]}.`),
    backlog && t("速記機內原有的筆劃已另存，未有加入謄本。", "Strokes already on the writer wait in the backlog folder."),
    stale_dictionary && t("字典未能重新載入，沿用上一版本。", "A dictionary failed to reload, and its last good version is in force."),
    damaged && t("紀錄檔案較早的部分已損壞，請通知技術人員。", "An earlier part of the hearing's file is damaged. Tell the court's IT staff."),
    disk_low && t("伺服器的磁碟快將用盡，請通知技術人員。", "The server's disk is nearly full. Tell the court's IT staff."),
    clock_jumped && t("伺服器的時鐘被更改，時間碼在休庭前沿用原有時間。", "The server's clock has jumped. Timecodes keep to the old time until the next recess."),
  ];
}

function untimedWarning(session) {
  let first;
  const advice = t(
    "有些筆劃的書寫時間不明，暫時不入紀錄。選取後按 Alt+R 記入紀錄，或按 Enter 確認不入紀錄。",
    "Strokes written at an unknown time are waiting off the record. Select them, then press Alt+R to put them on the record, or Enter to leave them off it.",
  );
  const node = h("div", { id: "untimed", hidden: true }, h("p", { role: "alert" }, advice), button(t("前往選取", "Select them"), () => session.selectUntimed(first)));
  return { node, show: (id) => (node.hidden = !(first = id)) };
}

// A question and what follows it, each character over its strokes, while the live text goes on.
class ReadBack {
  node = h("section", { id: "read-back", hidden: true, ariaLabel: t("回讀", "Read-back") });
  #question;
  #session;
  #turn = Promise.resolve();

  constructor(session) {
    this.#session = session;
  }

  // Strokes can come faster than the answers, and each must go back one more question.
  earlier() {
    const step = this.#turn.then(() => this.#stepBack());
    this.#turn = step.catch(() => {});
    return step;
  }

  async close() {
    await this.#turn;
    this.#question = undefined;
    fill(this.node).hidden = true;
  }

  async #stepBack() {
    const { api, transcript } = this.#session;
    const { id } = await api.get("nearest/question", { to: this.#question, backwards: true });
    if (!id) return toast(t("之前沒有問題。", "There is no earlier question."));
    const { lines } = await api.get("lines", { at: id, before: 0, after: READ_BACK_LINES });
    const following = lines.flatMap((line) => line.tokens);
    const next = following.findIndex((token, index) => index && token.speaker === "問");
    const tokens = next < 0 ? following : following.slice(0, next);
    const { strokes } = await api.get("history", { first: id, last: tokens.at(-1).id });
    const written = strokes.filter(({ text }) => text).map(({ text, steno }) => h("ruby", text, h("rt", steno)));
    const paragraphs = tokens.map((token) => (token.speaker === undefined ? "" : "\n") + wording([token])).join("");
    this.#question = id;
    fill(
      this.node,
      h("h2", `${t("回讀", "Read-back")} ${citation(lines[0], transcript.margin)}　${clock(lines[0].time)}`),
      h("p.spoken", paragraphs.trim()),
      h("p.written", written),
      closeButton(() => this.close()),
    ).hidden = false;
  }
}

// The dictionaries load first, so that the change falls between two strokes.
function handOver(api) {
  async function takeOver({ name, ...files }) {
    const loaded = [];
    for (const [shelf, file] of Object.entries(files)) if (file.size) loaded.push(await upload(api, shelf, file, name));
    await api.put("reporter", { name });
    toast([t(`${name} 已接替。`, `${name} has taken over.`), ...loaded].join(" "));
  }
  const file = (shelf) => input(shelf, { type: "file", accept: ".json,.rtf" });
  const kept = t("同名速記員之前載入的字典會沿用。", "Dictionaries loaded earlier under this name are kept.");
  ask(
    t("接替速記", "Take over"),
    takeOver,
    t("接替", "Take over"),
    field(t("速記員姓名", "Reporter's name"), input("name"), kept),
    field(t("個人字典", "Personal dictionary"), file("personal")),
    field(t("英文字典", "English dictionary"), file("english")),
  );
}

export async function upload(api, shelf, file, reporter) {
  const format = file.name.toLowerCase().endsWith(".rtf") ? "rtf" : "json";
  const { entries, problems } = await api.put(`dictionaries/${shelf}`, file, { format, reporter });
  return t(`${file.name}：${entries} 項，${problems} 項有問題。`, `${file.name}: ${entries} entries, ${problems} unusable or clashing.`);
}
