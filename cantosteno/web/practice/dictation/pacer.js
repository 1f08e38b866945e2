// @ts-check
// Says how much of a dictation has been given at each moment.

export const SPOKEN = /[\p{L}\p{N}]/gu;

export class Pacer {
  #phrases;
  #msEach;

  // `pace` is in characters a minute. Labels and punctuation take no time.
  constructor(phrases, pace) {
    this.#msEach = 60_000 / pace;
    let before = 0;
    this.#phrases = phrases.map((phrase) => {
      const start = before * this.#msEach;
      before += phrase.spoken;
      return { ...phrase, start };
    });
    this.ms = before * this.#msEach;
  }

  // Phrase `index`, once its time has come.
  due(index, ms) {
    const phrase = this.#phrases[index];
    return phrase?.start <= ms ? phrase : null;
  }

  // The text up to this moment, a character at a time, in the form in which it is pasted.
  revealed(ms) {
    const begun = this.#phrases.filter(({ start }) => start <= ms);
    const cut = (phrase) => {
      const count = Math.floor((ms - phrase.start) / this.#msEach) + 1;
      return { ...phrase, text: phrase.text.slice(0, [...phrase.text.matchAll(SPOKEN)][count]?.index) };
    };
    return textOf([...begun.slice(0, -1), ...begun.slice(-1).map(cut)]);
  }

  firstPhrases(count) {
    return textOf(this.#phrases.slice(0, count));
  }
}

function textOf(phrases) {
  const start = (speaker) => (speaker === undefined ? "" : `\n${speaker && `${speaker}：`}`);
  return phrases
    .map(({ speaker, text }) => start(speaker) + text)
    .join("")
    .trimStart();
}
