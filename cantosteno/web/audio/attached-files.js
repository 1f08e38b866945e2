// @ts-check
// Attaching the court's own recording, and lining it up with the text.

import {
  ask,
  button,
  changeButton,
  clock,
  dateAndTime,
  field,
  fill,
  form,
  h,
  input,
  section,
  t,
  toast,
} from "../shared/ui.js";

const COURT_ZONE = "+08:00";
const LARGEST_FILE = 4 * 2 ** 30;
const KINDS = ".wav,.mp3,.m4a,.wma,.ogg,.opus,.flac,audio/*";

function written(position) {
  const [hours, minutes] = [Math.floor(position / 3_600_000), Math.floor(position / 60_000) % 60];
  const seconds = (Math.floor((position % 60_000) / 10) / 100).toFixed(2);
  return `${hours}:${`${minutes}`.padStart(2, "0")}:${seconds.padStart(5, "0")}`;
}

function positionIn(text) {
  const plain = text.normalize("NFKC").trim();
  if (!/^(\d+:){0,2}\d+(\.\d+)?$/.test(plain))
    throw new Error(t("位置請寫成 1:02:03.5。", "Give a position as 1:02:03.5."));
  return Math.round(plain.split(":").reduce((sum, part) => sum * 60 + Number(part), 0) * 1000);
}

/** @param {import("./player.js").Player} player */
export function attachedFiles(session, player) {
  const list = h("div.stack");
  const rows = new Map();
  const open = () => askForFile(session, player);

  // A row stays in place, with whatever has been typed in it.
  function draw() {
    const { attached } = player.summary;
    for (const file of attached) {
      if (!rows.has(file.recording)) rows.set(file.recording, fileRow(session, player, file.recording));
      rows.get(file.recording).show(file);
    }
    const nodes = attached.map(({ recording }) => rows.get(recording).node);
    if (nodes.length !== list.children.length || nodes.some((node) => !list.contains(node))) fill(list, nodes);
  }

  const attach = button(t("加入錄音檔", "Attach a recording"), open);
  return { node: section(t("法庭的錄音", "The court's recordings"), list, attach), draw };
}

function askForFile({ api, transcript }, player) {
  // The time has no default, since a wrong one would silence the wrong part.
  const value = dateAndTime(transcript.topLine?.time ?? Date.now()).slice(0, 10);
  async function attach({ file, day, time }) {
    if (file.size > LARGEST_FILE) throw new Error(t("檔案最大 4 GB。", "A file can be 4 GB at most."));
    const start = Date.parse(`${day}T${time}${COURT_ZONE}`);
    await api.post("recordings", file, { start, label: file.name, rough: true });
    await player.refresh();
    toast(t("已加入。請與文字對齊。", "Attached. Now line it up with the text."));
  }
  const hint = t(
    "香港時間。不作記錄的部分會按此時間靜音，誤差須在兩分鐘內。",
    "Hong Kong time. What was off the record is silenced by this time, so it must be right to within two minutes.",
  );
  ask(
    t("加入錄音檔", "Attach a recording"),
    attach,
    t("加入", "Attach"),
    field("WAV, MP3, M4A, WMA, Ogg, FLAC", input("file", { type: "file", accept: KINDS, required: true })),
    field(t("日期", "Date"), input("day", { type: "date", value, required: true })),
    field(t("錄音開始時間", "When its sound begins"), input("time", { type: "time", step: 1, required: true }), hint),
    h("p.quiet", t("較長的錄音需時數分鐘。", "A long recording takes a few minutes.")),
  );
}

function fileRow({ api, link, transcript }, player, recording) {
  const [title, facts] = [h("summary"), h("small")];
  const position = input("position", { value: written(0), required: true });
  let [file, firstWord] = [undefined, undefined];

  async function align(words) {
    await api.put(`recordings/${recording}/alignment`, { words });
    await player.refresh();
    toast(t("已對齊。", "Lined up."));
  }

  function selectedWord() {
    if (!transcript.pinned) throw new Error(t("請先在文字中選取一個字。", "First select a word in the text."));
    return { token: transcript.pinned, position: positionIn(position.value) };
  }

  async function moveToWord() {
    const word = selectedWord();
    await align([word]);
    [firstWord, drift.disabled] = [word, false];
  }

  function askToRemove() {
    const remove = ({ reason }) => api.delete(`recordings/${recording}`, { reason });
    const reason = field(t("原因", "Reason"), input("reason", { required: true, maxLength: 200 }));
    ask(
      t("刪除此錄音", "Delete this recording"),
      remove,
      t("永久刪除", "Delete it for good"),
      h("p", title.textContent),
      reason,
    );
  }

  const play = () => void player.play(file.start + positionIn(position.value) * file.rate, Infinity, { recording });
  const drift = changeButton(
    t("第二個字：校正快慢", "Second word: correct drift"),
    () => align([firstWord, selectedWord()]),
    { disabled: true },
  );
  const confirm = changeButton(t("確認對齊", "Confirm the alignment"), () => align([]));
  const unconfirmed = h(
    "p.quiet",
    t(
      "不作記錄及休庭前後的部分聲音仍會靜音，直至速記員確認這次對齊。",
      "Some sound around each pause stays silent until the reporter confirms this alignment.",
    ),
  );
  const rough = h(
    "p.quiet",
    t(
      "尚未對齊。不作記錄及休庭前後兩分鐘暫時靜音；法官、回讀及匯出均須等候對齊。",
      "Not lined up yet. Two minutes on each side of every pause are silent, and the bench, read-back and exports must wait.",
    ),
  );
  const advice = t(
    "播放，聽到一個字時暫停，在文字中選取該字，再按下面的按鈕。",
    "Play, pause as a word is spoken, select that word in the text, and press the button below.",
  );
  const node = h(
    "details.recording",
    title,
    h(
      "div.stack",
      facts,
      rough,
      form(play, t("由此播放", "Play from here"), field(t("錄音位置", "Position in the recording"), position, advice)),
      changeButton(t("所選的字在此位置", "The selected word is here"), moveToWord),
      drift,
      unconfirmed,
      link.role === "reporter" && confirm,
      link.role === "admin" && button(t("刪除此錄音", "Delete this recording"), askToRemove),
    ),
  );

  player.addEventListener("change", () => {
    const at = (player.position - file.start) / file.rate;
    if (!player.isPlaying && at >= 0 && at <= file.length) position.value = written(at);
  });

  function show(latest) {
    if (!file) node.open = latest.rough;
    file = latest;
    title.textContent = file.label || file.recording;
    facts.textContent = `${dateAndTime(file.start).slice(0, 10)} ${clock(file.start)}　${written(file.length).slice(0, -3)}`;
    [rough.hidden, unconfirmed.hidden] = [!file.rough, !file.unconfirmed];
    confirm.hidden = rough.hidden && unconfirmed.hidden;
  }
  return { node, show };
}
