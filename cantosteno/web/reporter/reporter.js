// The reporter's desk: what state everything is in, the candidates and the tape.

import { addRecorder } from "../audio/recorder.js";
import { askToAddNotes } from "./add-notes.js";
import { briefAdvice } from "./brief-advice.js";
import { askToTakeOver } from "./hand-over.js";
import { TOGGLE_KEY } from "./keyboard.js";
import { proposedOutlines } from "./proposed-outlines.js";
import { ReadBack } from "./read-back.js";
import { startSending } from "./sending.js";
import { Tape, TAPE_LINES } from "./tape.js";
import { writerControl } from "./writer/writer-control.js";
import { token } from "../shared/api.js";
import { attempt, button, byId, changeButton, fill, h, say, t } from "../shared/ui.js";
import { HIDDEN_FROM, STATES, WRITERS } from "../shared/words.js";

const DIRECTIONS = { sitting: t("恢復記錄", "Go on record"), "off-record": t("不作記錄", "Go off record"), recess: t("休庭", "Recess") };
const MODES = {
  "": t("粵語", "Cantonese"),
  english: t("英文", "English"),
  "english word": t("一個英文字", "One English word"),
  "english lock": t("英文鎖定", "English lock"),
  "lock paused": t("暫停鎖定", "Lock paused"),
  "lock paused word": t("一個英文字", "One English word"),
};

export function addDesk(session) {
  const { api, feed } = session;
  const on = (type, handle) => feed.addEventListener(type, ({ detail }) => handle(detail));
  const lamps = Object.fromEntries(["writer", "saving", "mode", "record"].map((name) => [name, h("dd", { id: name })]));
  const labels = { writer: t("速記機", "Writer"), saving: t("儲存", "Saving"), mode: t("模式", "Mode"), record: t("紀錄", "Record") };
  const [candidates, unsaved] = ["candidates", "unsaved"].map((id) => h("ol", { id }));
  const tape = new Tape();
  const readBack = new ReadBack(session);
  const { keyboard, writer: plugged, outbox, warning, direct } = startSending(session, on);
  const direction = ([state, label]) => [state, changeButton(label, () => direct(state))];
  const directions = Object.fromEntries(Object.entries(DIRECTIONS).map(direction));
  const relief = button(t("接替", "Take over"), () => askToTakeOver(api, latest?.reporter));
  const untimed = untimedWarning(session);
  let isNewConnection = true;
  let latest;

  function light(name, text, isWell) {
    say(lamps[name], text);
    lamps[name].className = isWell ? "well" : "unwell";
  }

  function showStatus(status) {
    latest = status;
    const [writer, advice] = WRITERS[status.failing_writer ?? status.writer];
    light("writer", writer, !advice);
    light("saving", status.saving ? t("已儲存", "On disk") : t("未能儲存", "NOT saving"), status.saving);
    light("mode", MODES[status.mode], !status.mode);
    showRecord();
    relief.textContent = status.reporter ? t(`接替 ${status.reporter}`, `Relieve ${status.reporter}`) : t("接替", "Take over");
    say(byId("notice"), warnings(status, advice).filter(Boolean).join("\n"));
    untimed.show(status.untimed);
  }

  // Each button keeps its place in every state, so that a second click cannot land on its opposite.
  function showRecord() {
    const unsent = outbox.waiting.findLast(({ state }) => state)?.state;
    const { state, sealing } = latest ?? {};
    if (unsent) light("record", t(`${STATES[unsent]}（未送出）`, `${STATES[unsent]} (unsent)`), false);
    else if (state) light("record", state === "sitting" && sealing ? t("封存中", "Sealed") : STATES[state], state === "sitting" && !sealing);
    // With no connection the state may have changed unseen, so every button can be pressed.
    const known = unsent ?? (!isNewConnection && state);
    for (const [each, node] of Object.entries(directions)) node.disabled = each === known || (known === "closed" && each !== "sitting");
  }

  function showWaiting() {
    const newest = outbox.waiting.filter(({ run }) => !run).slice(-TAPE_LINES);
    fill(unsaved, newest.map(({ keys, state }) => h("li", DIRECTIONS[state] ?? (keyboard.lettersOf(keys) || "…"))));
    showRecord();
  }

  function switchKeyboard() {
    toggle.ariaExpanded = keyboard.isOpen = !keyboard.isOpen;
    toggle.blur(); // Enter lies beside the steno keys, and would shut it again.
  }

  function showCandidates({ end, lines }) {
    if (end !== null) return;
    // A word is still the one to correct after the sign and speaker that its stroke added.
    const tokens = lines.flatMap((line) => line.tokens);
    const stroke = tokens.at(-1)?.strokes?.[0];
    const word = tokens.findLast((token) => token.alternatives && token.strokes?.includes(stroke));
    const { text, alternatives = "" } = word ?? tokens.at(-1) ?? {};
    fill(candidates, [...alternatives].map((character) => h("li", { ariaCurrent: character === text }, character)));
  }

  function print({ strokes }) {
    tape.print(strokes);
    for (const { cue } of strokes) {
      if (cue) attempt(() => (cue === "read back" ? readBack.earlier() : readBack.close()));
    }
  }

  const desk = h(
    "aside",
    { id: "desk", ariaLabel: t("速記台", "Reporter's desk") },
    h("dl", Object.keys(lamps).map((name) => h("div", h("dt", labels[name]), lamps[name]))),
    h("div.actions", Object.values(directions), button(t("回讀", "Read back"), () => readBack.earlier()), relief, button(t("加入筆劃檔", "Load strokes"), () => askToAddNotes(api))),
    writerControl(plugged),
    proposedOutlines(api, on),
    h("div.beside", h("h2", t("候選字", "Candidates")), candidates),
    briefAdvice(api, on),
    h("div", { id: "paper", tabIndex: 0, role: "group", ariaLabel: t("紙帶", "Tape") }, h("div", tape.node, unsaved)),
  );
  const toggle = button(t("鍵盤", "Keyboard"), switchKeyboard, { ariaExpanded: keyboard.isOpen, title: TOGGLE_KEY });
  keyboard.node.querySelector("#help").append(theoryLinks(session.hearing));
  byId("tools").append(toggle);
  byId("notice").after(warning, untimed.node);
  byId("workspace").append(desk, readBack.node, keyboard.node);
  addRecorder(session, outbox);

  on("hello", () => {
    if (!isNewConnection) return;
    isNewConnection = false;
    tape.clear();
  });
  on("lost", () => {
    isNewConnection = true;
    light("saving", t("不明", "Unknown"), false);
    light("writer", t("不明", "Unknown"), false);
    showRecord();
  });
  on("refused", () => [desk, untimed.node, readBack.node].forEach((node) => node.remove()));
  on("status", showStatus);
  on("lines", showCandidates);
  on("patch", ({ stretches }) => stretches.forEach(showCandidates));
  on("lines", (stretch) => tape.textChanged(stretch));
  on("patch", ({ stretches }) => stretches.forEach((stretch) => tape.textChanged(stretch)));
  on("tape", print);
  on("patch", ({ stretches }) => stretches.forEach((stretch) => readBack.changed(stretch)));
  on("hello", () => readBack.changed());
  outbox.addEventListener("change", showWaiting);
  addEventListener("keydown", (event) => event.code === TOGGLE_KEY && !event.repeat && switchKeyboard(), { capture: true });
}

// They open in another tab, with this hearing's own theory and dictionaries.
function theoryLinks(hearing) {
  const link = (address, label) => h("a", { href: `${address}#${token}/${hearing}`, target: "_blank" }, label);
  return h(
    "p.actions",
    link("practice.html?view=lookup", t("查詢", "Lookup")),
    link("chart.html", t("指法表", "Chart")),
    link("practice.html", t("練習", "Practice")),
  );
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
