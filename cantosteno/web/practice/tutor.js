// @ts-check
// The theory that is being practised, and the server's answers about it.

import { namedHearing, routes } from "../shared/api.js";
import { choice, prefer, preferences, t } from "../shared/ui.js";

const UNAUTHORISED = 401;
const api = routes("practice");
const handsOf = (keys) =>
  [false, true].map((isRight) => keys.split(" ").filter((key) => key.startsWith("-") === isRight));

export class Tutor {
  #about;
  #chords;

  // A hearing that the address names has a theory of its own, which may be an older version.
  static async open() {
    const { theories, ...writers } = await api.get("theories").catch(explainLink);
    // A new `cantosteno practice --theory` must win over what was last chosen.
    const [usual, chosen] = [theories[0], preferences.practiceTheory];
    const isKept = chosen?.usual === usual && theories.includes(chosen.name);
    const about = namedHearing ? { hearing: namedHearing } : { theory: isKept ? chosen.name : usual };
    return new Tutor(about, await api.get("course", about), theories, writers);
  }

  constructor(about, course, theories, { has_writer, reads_ports }) {
    this.#about = about;
    this.#chords = new Map(course.chords.map((chord) => [chord.keys, chord]));
    this.course = course;
    this.theories = theories;
    this.hasWriter = has_writer;
    this.readsPorts = reads_ports;
  }

  get = (path, query = {}) => api.get(path, { ...this.#about, ...query });
  post = (path, body) => api.post(path, body, this.#about);

  // The theory's keys for some physical ones, in the form that every chord has them.
  keysOf(physical) {
    const { order, keys } = this.course;
    return order.filter((key) => physical.some((each) => keys[each] === key)).join(" ");
  }

  // Steno that the server can read, though it may have a hyphen that is not needed.
  notationOf(keys) {
    const [left, right] = handsOf(keys).map((hand) => hand.join("").replaceAll("-", ""));
    return this.#chords.get(keys)?.steno ?? left + (right && `-${right}`);
  }

  // A part of a syllable is a meaning too, for a learner who has pressed no more than that.
  meaningOf(keys) {
    const { halves, parts } = this.course;
    const [left, right] = handsOf(keys).map((hand) => halves[hand.join(" ")]);
    const pair = left && right && { keys, kind: "pair", sounds: left + (/\d/.test(right) ? "" : " ") + right };
    return (
      this.#chords.get(keys) ||
      pair ||
      this.#withSign(keys) ||
      parts.find((part) => part.keys === keys) || { keys, kind: "nothing" }
    );
  }

  // A word's chord with a sign's keys added.
  #withSign(keys) {
    if (this.course.signless.includes(keys)) return null;
    const pressed = keys.split(" ");
    const fitting = this.course.parts
      .filter(({ kind }) => kind === "added sign")
      .map((sign) => ({ sign, rest: pressed.filter((key) => !sign.keys.split(" ").includes(key)) }))
      .filter(({ sign, rest }) => rest.length + sign.keys.split(" ").length === pressed.length);
    const [most] = fitting.sort((one, other) => one.rest.length - other.rest.length);
    const word = most && this.#chords.get(most.rest.join(" "));
    const { text, sounds } = word ?? {};
    return (
      sounds && {
        keys,
        kind: "with a sign",
        text: (text ?? sounds) + most.sign.text,
        sounds,
        speaker: most.sign.speaker,
        parts: [word, most.sign],
      }
    );
  }

  theoryChoice() {
    if (namedHearing) return null;
    const onchange = ({ target }) => {
      prefer({ practiceTheory: { name: target.value, usual: this.theories[0] } });
      const address = new URL(location.href);
      address.searchParams.delete("lesson"); // The other theory has its own course.
      history.replaceState(null, "", address);
      location.reload();
    };
    const names = { default: t("預設理論", "Default theory"), maajik: t("孖翼", "MaaJik") };
    const options = Object.fromEntries(this.theories.map((name) => [name, names[name] ?? name]));
    return choice("theory", options, this.#about.theory, { onchange, ariaLabel: t("理論", "Theory") });
  }
}

function explainLink(error) {
  if (error.status === UNAUTHORISED && !location.hash) {
    error.message = t(
      "在此伺服器練習需要連結：請把你的連結中由 # 起的部分加在此網址之後，或請技術人員設定 practice.open。",
      "Practice on this server needs a link. Add the part of your link from # on to this address, or ask the court's IT staff to set practice.open.",
    );
  }
  throw error;
}
