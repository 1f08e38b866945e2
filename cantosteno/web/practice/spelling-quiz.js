// @ts-check
// A lesson in Jyutping: examples to say aloud, and then characters to spell.

import { button, fill, h, t } from "../shared/ui.js";
import { cantoneseVoice, speak } from "./dictation/voice.js";
import { LETTER_NOTES } from "./lesson-words.js";

// The letters that the lesson is about stand out.
function spelling({ syllable, letters }, topic) {
  const at = topic === "jyutping-endings" ? syllable.lastIndexOf(letters) : syllable.indexOf(letters);
  return h("span.spelling", syllable.slice(0, at), h("mark", letters), syllable.slice(at + letters.length));
}

export function exampleCards(examples, topic, { hasNotes = true } = {}) {
  const voice = cantoneseVoice();
  const card = (example) => {
    const note = hasNotes && LETTER_NOTES[topic][example.letters];
    const content = [h("b", example.character), spelling(example, topic), note && h("small", note)];
    return h(
      "li",
      voice ? button(content, () => speak(example.character, voice), { title: t("聽讀音", "Hear it") }) : content,
    );
  };
  return h(hasNotes ? "ul.examples" : "ul.examples.small", examples.map(card));
}

export class SpellingQuiz {
  #questions;
  #examples;
  #topic;
  #onFinish;
  #at = 0;
  #missed = new Set();
  #began = performance.now();
  #bar = h("progress", { ariaLabel: t("進度", "Progress") });
  #task = h("p");
  #others = h("div");
  #character = h("p", { id: "character" });
  #choices = h("div", { id: "choices" });
  #feedback = h("div", { id: "feedback", role: "status" });

  constructor({ questions, examples }, topic, onFinish) {
    this.#questions = questions;
    this.#topic = topic;
    this.#onFinish = onFinish;
    this.#bar.max = questions.length;
    this.#examples = examples;
    const reminder = h("p.quiet", t("參考：比較這些字的讀音", "To help you, compare it with these:"));
    this.node = h(
      "div.drill",
      this.#bar,
      this.#task,
      this.#character,
      this.#choices,
      this.#feedback,
      reminder,
      this.#others,
    );
    this.#show();
  }

  // By the key's place, since an input method may be on.
  press({ code, repeat }) {
    if (!repeat) this.#choices.children[Number(code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]) - 1]?.click();
  }

  #show() {
    const { answer, choices } = this.#questions[this.#at];
    const option = (choice, at) =>
      button([h("kbd", at + 1), spelling(choice, this.#topic)], ({ target, detail }) => {
        if (detail < 2) this.#choose(choice, target.closest("button")); // A double click must not answer the next one.
      });
    const [number, total] = [this.#at + 1, this.#questions.length];
    const task = t(
      `第 ${number} 題，共 ${total} 題。讀出這個字，再點選它的拼法，或按數字鍵。`,
      `Question ${number} of ${total}. Say this character aloud, then click its spelling or press its number.`,
    );
    const others = this.#examples.filter(({ character }) => character !== answer.character);
    this.#bar.value = this.#at;
    fill(this.#task, task);
    fill(this.#others, exampleCards(others, this.#topic, { hasNotes: false }));
    fill(this.#character, answer.character);
    fill(this.#choices, choices.map(option));
  }

  #choose(choice, node) {
    const { answer } = this.#questions[this.#at];
    const isRight = choice.syllable === answer.syllable;
    this.#feedback.className = isRight ? "right" : "wrong";
    if (!isRight) {
      this.#missed.add(this.#at);
      node.disabled = true;
      const words = t(
        `✗ ${choice.syllable} 是「${choice.character}」的音，不是「${answer.character}」。請再試。`,
        `✗ ${choice.syllable} is the sound of ${choice.character}, not of ${answer.character}. Try again.`,
      );
      return fill(this.#feedback, h("p", words));
    }
    fill(
      this.#feedback,
      h(
        "p",
        t(
          `✓ 上一題：「${answer.character}」是 ${answer.syllable}。`,
          `✓ Yes, ${answer.character} was ${answer.syllable}.`,
        ),
      ),
    );
    const total = this.#questions.length;
    if (++this.#at < total) return this.#show();
    this.#onFinish({
      right: total - this.#missed.size,
      total,
      characters: 0,
      ms: Math.round(performance.now() - this.#began),
    });
  }
}
