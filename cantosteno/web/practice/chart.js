// @ts-check
// Every chord of a theory that has to be learned, laid out for printing.

import { ChordKeys } from "../shared/chord-keys.js";
import { button, byId, fill, h, languageButton, say, t } from "../shared/ui.js";
import { nameOf, steno } from "./chord-words.js";
import { topicNote, topicTitle } from "./lesson-words.js";
import { Tutor } from "./tutor.js";

const EXAMPLES = 6; // of numbered speakers, who all follow one rule
// Each section's topic, and its kind of chord.
const SECTIONS = {
  initials: "initial",
  vowels: "vowel",
  finals: "final",
  endings: "ending",
  wholes: "whole",
  codes: "code",
  speakers: "speaker",
  turns: "turn",
  "added-signs": "added sign",
  "numbered-speakers": "numbered speaker",
  tones: "tone",
  commands: "command",
  hearing: "hearing",
  remarks: "remark",
  digits: "number",
  signs: "sign",
  letters: "letter",
  briefs: "brief",
};
const WITH_NOTES = ["codes", "turns", "added-signs", "numbered-speakers", "tones", "hearing", "digits", "briefs"];

function chordsOf(kind, { parts, chords }) {
  const all = [...parts, ...chords].filter((chord) => chord.kind === kind);
  if (kind === "number") return all.filter(({ text }) => new Set(text).size === 1);
  // By sound, so that one can be found on paper.
  if (kind === "brief") return all.sort((one, other) => one.sounds.localeCompare(other.sounds, "en"));
  return kind === "numbered speaker" ? all.slice(0, EXAMPLES) : all;
}

function draw(course) {
  const keys = new ChordKeys(() => {});
  keys.showLayout(course);
  keys.node.inert = true;
  const reading = t(
    "一筆是同時按下的鍵，由左至右寫出。連字號之後的鍵屬於右手，# 是數字列。角落的小字是普通鍵盤上的鍵。",
    "A stroke is the keys that you press together, from left to right. Keys after a hyphen are the right hand's, and # is the number bar. The small letters are an ordinary keyboard's keys.",
  );
  const part = ([topic, kind]) => {
    const rows = chordsOf(kind, course).map((chord) => h("li", h("span", nameOf(chord)), steno(chord.steno)));
    const note = WITH_NOTES.includes(topic) && h("p.quiet", topicNote(topic, course));
    return rows.length > 0 && h("section", { id: topic }, h("h2", topicTitle(topic)), note, h("ul", rows));
  };
  fill(byId("page"), keys.node, h("p.quiet", reading), Object.entries(SECTIONS).map(part));
}

async function start() {
  const tutor = await Tutor.open();
  document.title = byId("title").textContent = `${t("指法表：", "Chord chart: ")}${tutor.course.title}`;
  const practice = h("a", { href: `practice.html${location.hash}` }, t("練習", "Practice"));
  fill(
    byId("tools"),
    button(t("列印", "Print"), () => print()),
    practice,
    tutor.theoryChoice(),
    languageButton(),
  );
  draw(tutor.course);
}

byId("title").textContent = t("指法表", "Chord chart");
start().catch((error) => say(byId("alarm"), error.message));
