// @ts-check
// Reads what the editor types: a speaker's number, an amendment, and several paragraphs at once.

export const PARAGRAPH_MARK = "¶";
const LABELLED = /^([^:：]{0,20})[:：](.*)$/u;

/** @typedef {{ text: string, speaker?: string }} Token */

/**
 * A number picks from `labels`, and is undefined if there is none such. Anything else is a label.
 * @param {string} typed
 * @param {string[]} labels
 */
export function labelFrom(typed, labels) {
  const plain = typed.normalize("NFKC").trim();
  return /^\d+$/.test(plain) ? labels[Number(plain) - 1] : typed.trim().replace(/\s*[:：]$/, "");
}

/**
 * Each line is a paragraph, with its speaker before the first colon. Without one, the speaker goes on.
 * @param {string} typed
 * @param {string[]} labels
 */
export function paragraphsFrom(typed, labels) {
  const lines = typed.split(/[\r\n]+/).map((line) => line.replaceAll("\t", " ").trim());
  return lines.filter(Boolean).map((line) => {
    const [, label = "", text = line] = LABELLED.exec(line) ?? [];
    return { speaker: labelFrom(label, labels), text: text.trim() };
  });
}

/** @param {Token[]} tokens */
export const breaksIn = (tokens) => tokens.slice(1).filter(({ speaker }) => speaker !== undefined).length;

/**
 * The selection for amending. The marks let the editor say on which side of a break new words go.
 * @param {Token[]} tokens
 */
export const amendable = (tokens) =>
  tokens.map(({ text, speaker }, index) => (index && speaker !== undefined ? PARAGRAPH_MARK : "") + text).join("");

/**
 * The text of an edit, or undefined if it has marks that do not match the selection's breaks.
 * @param {string} typed
 * @param {number} breaks
 */
export function amendment(typed, breaks) {
  const [text, ...later] = breaks ? typed.split(PARAGRAPH_MARK) : [typed];
  if (!later.length) return { text };
  return later.length === breaks ? { text, later_paragraphs: later } : undefined;
}
