// @ts-check
// Relates the text to the sound. Each time that it gives is when the words were spoken.

const MOST_AROUND = 12; // characters on each side of the cursor
const LONGEST_PAUSE_MS = 4000; // within a phrase
const LONGEST_LINE_MS = 20_000;
const BEFORE_MS = 500;
const AFTER_MS = 1000;
const ENDS_A_PHRASE = /[，。？！；：、,.?!;]$/;

/** @returns {[number, number]} From just before one stroke's word was spoken until just after another's. */
export const spoken = (first, last, lag) => [first - lag - BEFORE_MS, Math.max(first, last) - lag + AFTER_MS];

// The clause around a token, or null if it has no time.
export function phraseAround(tokens, id, lag) {
  const timed = tokens.filter(({ time }) => time);
  const at = timed.findLastIndex((token) => token.id <= id);
  if (at < 0) return null;
  const runsOn = (token, next) =>
    token &&
    next &&
    next.speaker === undefined &&
    !ENDS_A_PHRASE.test(token.text) &&
    Math.abs(next.time - token.time) <= LONGEST_PAUSE_MS;
  let [first, last] = [at, at];
  while (at - first < MOST_AROUND && runsOn(timed[first - 1], timed[first])) first--;
  while (last - at < MOST_AROUND && runsOn(timed[last], timed[last + 1])) last++;
  return spoken(timed[first].time, timed[last].time, lag);
}

// The first and last strokes' times. The bench is given only each line's first.
export function timesOfLine(lines, index) {
  const { time, tokens } = lines[index];
  const next = lines[index + 1]?.time ?? Infinity;
  return [time, tokens.at(-1)?.time ?? Math.min(next, time + LONGEST_LINE_MS)];
}

// The ids of the first and last tokens that stand for what is said at this time.
export function heardAt(lines, time, lag) {
  const isSaid = (each) => each.time && each.time - lag <= time;
  const line = lines.findLast(isSaid);
  if (!line?.tokens.length) return null;
  const token = line.tokens.findLast(isSaid);
  const first = token && line.tokens.find((each) => each.time === token.time);
  return token ? [first.id, token.id] : [line.tokens[0].id, line.tokens.at(-1).id];
}
