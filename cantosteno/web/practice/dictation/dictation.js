// @ts-check
// Choosing a dictation, and its score.

import { attempt, button, choice, field, form, h, input, prefer, preferences, say, t, tick } from "../../shared/ui.js";
import { steno } from "../chord-words.js";
import { figure, percent, speedFigure } from "../results.js";
import { recordAttempts } from "../weak-chords.js";
import { DictationRun } from "./dictation-run.js";
import { cantoneseVoice } from "./voice.js";

const [SLOWEST, FASTEST] = [60, 300];
const LONGEST = 3000; // characters
const OWN = "own";
const VERDICTS = {
  slip: t("你按錯的", "your wrong strokes"),
  rescued: t("你按錯而電腦改正的", "wrong strokes that the decoder put right"),
  dropped: t("你漏寫的", "left out"),
  extra: t("你多寫的", "extra"),
  misled: t("錯處旁邊選錯的字", "misspelt beside a slip"),
  decoder: t("音對而電腦選錯字的", "the decoder's errors"),
};
const title = () => h("h2", t("默寫", "Dictation"));

// Pasted text may be testimony, so it is kept only while the page is open.
const chosen = { passage: "0", text: "" };

export function showDictation(page) {
  const { passages } = page.tutor.course;
  const titles = passages.map((each, at) => [at, t(each.chinese_title, each.english_title)]);
  const passage = choice(
    "passage",
    { ...Object.fromEntries(titles), [OWN]: t("自行貼上文字", "Text that I paste") },
    chosen.passage,
  );
  const text = h("textarea", { name: "text", rows: 6, value: chosen.text });
  const advice = t(
    `每行一段，可以「問：」等講者開始。最多 ${LONGEST} 字。`,
    `Each line is a paragraph, and may start with a speaker such as 問：. The limit is ${LONGEST.toLocaleString("en")} characters.`,
  );
  const own = field(t("文字", "Text"), text, advice);
  const pace = input("pace", {
    type: "range",
    min: SLOWEST,
    max: FASTEST,
    step: 10,
    value: preferences.pace ?? SLOWEST,
  });
  const paceField = field(
    "",
    pace,
    t("法庭上一般約為每分鐘 250 至 300 字。", "Speech in court runs at about 250 to 300."),
  );
  const aloud = tick("aloud", t("朗讀，不顯示文字", "Read it aloud, and hide the text"), preferences.aloud ?? true);
  const silent = h("p.quiet", { id: "no-voice" });
  const voiceFor = () => cantoneseVoice({ isPrivate: passage.value === OWN });

  function follow() {
    Object.assign(chosen, { passage: passage.value, text: text.value });
    own.hidden = passage.value !== OWN;
    aloud.hidden = !voiceFor();
    paceField.firstChild.textContent = t(`速度：每分鐘 ${pace.value} 字`, `Pace: ${pace.value} characters a minute`);
    const none = t(
      "這部電腦沒有粵語語音，所以文字會按這個速度逐字顯示。",
      "This computer has no Cantonese voice, so the text will appear at that pace.",
    );
    say(silent, aloud.hidden ? none : "");
  }

  async function start() {
    const isAloud = aloud.firstChild.checked;
    prefer({ pace: Number(pace.value), aloud: isAloud });
    const phrases = await page.awaited(
      page.tutor.post("phrases", { text: passages[passage.value]?.text ?? text.value }),
    );
    if (phrases?.every(({ spoken }) => !spoken)) throw new Error(t("請先貼上一些文字。", "Paste some text first."));
    if (phrases) dictate(page, phrases, { pace: Number(pace.value), voice: isAloud && voiceFor() });
  }

  const about = t(
    "跟着寫，不用停下修改。筆劃由聆訊所用的解碼器譯成文字；計分時，你按錯的和電腦選錯的會分開計算。",
    "Write along, and keep going after a mistake. Your strokes go through the decoder that a hearing uses, and the score tells your slips from its errors.",
  );
  const setup = form(start, t("開始", "Start"), field(t("內容", "Passage"), passage), own, paceField, aloud, silent);
  setup.oninput = follow;
  if (window.speechSynthesis) speechSynthesis.onvoiceschanged = follow;
  follow();
  page.show([title(), h("p", about), setup]);
}

function dictate(page, phrases, options) {
  const run = new DictationRun(page, phrases, options, (written, ms) => attempt(() => score(page, written, ms)));
  page.show(run.node, { onEnter: () => run.finish(), onLeave: () => run.stop() });
  run.start();
}

async function score(page, written, ms) {
  const again = button(t("再默一次", "Another dictation"), () => showDictation(page), { looks: "primary" });
  const retry = button(t("重新計分", "Score it again"), () => score(page, written, ms));
  page.show([title(), h("p", t("正在計分……", "Scoring…"))]);
  const result = await page.awaited(page.tutor.post("score", written)).catch((error) => {
    page.show([title(), h("p.bad", error.message), h("div.actions", retry)]);
  });
  if (!result) return;
  const { right = 0, decoder = 0, misled = 0, slip = 0, rescued = 0, dropped = 0, extra = 0 } = result.counts;
  const total = right + decoder + misled + slip + rescued + dropped + extra;
  const session = {
    time: Date.now(),
    kind: "dictation",
    right: right + decoder + misled,
    total,
    characters: result.characters,
    ms,
  };
  if (written.strokes) page.progress.addSession(session);
  const slips = result.places.filter((place) => ["slip", "rescued"].includes(place.verdict) && place.steno);
  recordAttempts(
    page,
    slips.map((place) => ({ steno: place.steno, recall: "again" })),
  );
  const figures = h(
    "dl.figures",
    figure("accuracy", percent(session.right, total), t("你的準確度", "your accuracy")),
    figure("text-accuracy", percent(right + rescued, total), t("譯文準確度", "the text's accuracy")),
    speedFigure(session),
    figure("signs", `${result.signs_written} / ${result.signs_said}`, t("標點（不計分）", "punctuation (not scored)")),
  );
  const legend = Object.entries(VERDICTS).map(([verdict, label]) =>
    figure(verdict, result.counts[verdict] ?? 0, h(`span.${verdict}`, label)),
  );
  page.show([
    title(),
    figures,
    h("dl.figures.small", legend),
    h("p", { id: "marked" }, result.places.map(marked)),
    slipList(slips),
    h("div.actions", again),
  ]);
}

// What was written stands over what was said.
function marked({ verdict, said, written = "", starts_paragraph }, at) {
  const start = starts_paragraph && at > 0 && h("br");
  if (!(verdict in VERDICTS)) return [start, said];
  const content = said && written && said !== written ? h("ruby", said, h("rt", written)) : said || written;
  return [start, h(`span.${verdict}`, { title: VERDICTS[verdict] }, content)];
}

function slipList(slips) {
  const row = ({ said, sound = "", steno: notation, written, struck }) =>
    h(
      "li",
      `${said} ${sound} `,
      steno(notation),
      t(`：你寫了 ${struck ?? written}`, `: you wrote ${struck ?? written}`),
    );
  return slips.length > 0 && h("ul", { id: "slips" }, slips.map(row));
}
