// @ts-check
// The words for chords and fingers, in the page's language.

import { commandWords } from "../shared/command-words.js";
import { h, t } from "../shared/ui.js";

export const FINGERS = {
  "left little": t("左手尾指", "Left little finger"),
  "left ring": t("左手無名指", "Left ring finger"),
  "left middle": t("左手中指", "Left middle finger"),
  "left index": t("左手食指", "Left index finger"),
  "left thumb": t("左手拇指", "Left thumb"),
  "right thumb": t("右手拇指", "Right thumb"),
  "right index": t("右手食指", "Right index finger"),
  "right middle": t("右手中指", "Right middle finger"),
  "right ring": t("右手無名指", "Right ring finger"),
  "right little": t("右手尾指", "Right little finger"),
  other: t("最就手的手指", "The nearest finger"),
};

export const KINDS = {
  initial: t("聲母", "initial"),
  vowel: t("元音", "vowel"),
  final: t("韻母", "final"),
  ending: t("韻尾", "ending"),
  whole: t("音節", "syllable"),
  syllable: t("音節", "syllable"),
  pair: t("雙手合寫的音", "two-handed stroke"),
  code: t("特別碼", "special code"),
  brief: t("略語", "brief"),
  number: t("數字", "number"),
  sign: t("符號", "sign"),
  letter: t("字母", "letter"),
  remark: t("附註", "remark"),
  speaker: t("講者", "speaker"),
  "numbered speaker": t("講者", "speaker"),
  turn: t("標點連講者", "sign and speaker"),
  "added sign": t("附加標點的鍵", "keys that add"),
  "with a sign": t("連標點的筆劃", "stroke with a sign"),
  tone: t("聲調", "tone"),
  command: t("指令", "command"),
  hearing: t("指令", "command"),
  entry: t("字典", "dictionary"),
};

// What a chord writes, or else its sound or its name.
export function nameOf({ kind, text = "", sounds = "", speaker, command, steno }) {
  if (command) return commandWords(command).name;
  if (speaker !== undefined) return text + (speaker ? `${speaker}：` : t("新段落", "new paragraph"));
  if (text === " ") return t("空格", "space");
  return text || (kind === "ending" ? `-${sounds}` : sounds) || steno;
}

export const useOf = ({ command }) => (command ? commandWords(command).use : "");
export const steno = (notation) => h("span.steno", notation);

// How the chord is put together: f TP + aa A + -t -T.
export function partsOf({ parts = [] }) {
  const part = (each) => h("span.part", each.kind !== "key" && h("i", nameOf(each)), steno(each.steno));
  return parts.length > 1 && h("span.parts", parts.map(part));
}
