// @ts-check
// What a learner has done with each theory. It stays in the browser, and can go to a file and back.

const KEY = "practice progress";
const FORMAT = "cantosteno practice 1";
const MOST_SESSIONS = 20_000;
const LATEST_TIME = 1e13;

const within = (least, most) => (value) => typeof value === "number" && value >= least && value <= most;
const whole = (least, most) => (value) => Number.isInteger(value) && within(least, most)(value);
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
const [isTime, isCount] = [whole(0, LATEST_TIME), whole(0, 1e9)];
const isName = (value) => typeof value === "string" && value.length > 0 && value.length <= 60;
const isTable = (value) => value?.constructor === Object;
const shaped = (fields) => (value) => isTable(value) && Object.entries(fields).every(([name, is]) => is(value[name]));
const listOf = (is) => (value) => Array.isArray(value) && value.every(is);
const tableOf = (is) => (value) => isTable(value) && Object.values(value).every(is);

const isSession = shaped({
  time: isTime,
  kind: oneOf("spelling", "lesson", "review", "dictation"),
  right: isCount,
  total: isCount,
  characters: isCount,
  ms: isCount,
});
const isRecord = shaped({
  lessons: tableOf(shaped({ done: isCount, best: within(0, 1) })),
  streaks: tableOf(isCount), // how often each chord or part has been right in a row
  cards: tableOf(
    shaped({
      state: oneOf(1, 2, 3),
      step: (step) => step === null || whole(0, 10)(step),
      stability: within(0.001, 1e6),
      difficulty: within(1, 10),
      due: isTime,
      reviewed: isTime,
    }),
  ),
  unscheduled: listOf(shaped({ steno: isName, recall: oneOf("again", "hard", "good"), time: isTime })),
  sessions: listOf((session) => isSession(session) && session.right <= session.total),
});
const isFile = shaped({ format: oneOf(FORMAT), theories: tableOf(isRecord) });
const blank = () => ({ lessons: {}, streaks: {}, cards: {}, unscheduled: [], sessions: [] });

function parsed(text) {
  try {
    const file = JSON.parse(text);
    return isFile(file) ? new Map(Object.entries(file.theories)) : null;
  } catch {
    return null;
  }
}

// Of each name's two entries, `choose` makes one.
function joined(ours, theirs, choose) {
  const both = new Map(Object.entries(ours));
  for (const [name, value] of Object.entries(theirs))
    both.set(name, both.has(name) ? choose(both.get(name), value) : value);
  return Object.fromEntries(both);
}

function inOrder(items, nameOf) {
  const distinct = new Map(items.map((item) => [nameOf(item), item]));
  return [...distinct.values()].sort((one, other) => one.time - other.time);
}

function merged(ours, theirs) {
  const cards = joined(ours.cards, theirs.cards, (one, other) => (other.reviewed > one.reviewed ? other : one));
  const attempts = inOrder([...ours.unscheduled, ...theirs.unscheduled], ({ time, steno }) => `${time} ${steno}`);
  return {
    lessons: joined(ours.lessons, theirs.lessons, (one, other) => ({
      done: Math.max(one.done, other.done),
      best: Math.max(one.best, other.best),
    })),
    streaks: joined(ours.streaks, theirs.streaks, Math.max),
    cards,
    unscheduled: attempts.filter(({ steno, time }) => !(cards[steno]?.reviewed >= time)),
    sessions: inOrder([...ours.sessions, ...theirs.sessions], ({ time, kind }) => `${time} ${kind}`),
  };
}

// It reads the storage afresh each time, so that two tabs never undo each other's work.
export class Progress {
  #storage;
  #theory;

  constructor(storage, theory) {
    this.#storage = storage;
    this.#theory = theory;
  }

  get record() {
    return this.#theories().get(this.#theory) ?? blank();
  }

  // Every theory's, as a file holds it.
  get text() {
    return textOf(this.#theories());
  }

  change(edit) {
    const theories = this.#theories();
    if (!theories.has(this.#theory)) theories.set(this.#theory, blank());
    edit(theories.get(this.#theory));
    this.#storage.setItem(KEY, textOf(theories));
  }

  // With a `lesson`, the session has finished it.
  addSession(session, lesson) {
    this.change((record) => {
      record.sessions = [...record.sessions, session].slice(-MOST_SESSIONS);
      if (!lesson) return;
      const { done = 0, best = 0 } = record.lessons[lesson] ?? {};
      record.lessons[lesson] = { done: done + 1, best: Math.max(best, session.right / session.total || 0) };
    });
  }

  // Adds a file's progress to what is here, so that nothing is lost. False if it is no such file.
  load(text) {
    const [theories, theirs] = [this.#theories(), parsed(text)];
    if (!theirs) return false;
    for (const [name, record] of theirs) theories.set(name, merged(theories.get(name) ?? blank(), record));
    this.#storage.setItem(KEY, textOf(theories));
    return true;
  }

  #theories() {
    return parsed(this.#storage.getItem(KEY)) ?? new Map();
  }
}

const textOf = (theories) => JSON.stringify({ format: FORMAT, theories: Object.fromEntries(theories) });

// Each day's speed in characters a minute, and accuracy in percent, by the learner's own calendar.
export function byDay(sessions) {
  const days = new Map();
  for (const { time, right, total, characters, ms } of sessions) {
    const day = new Date(time).setHours(0, 0, 0, 0);
    const sums = days.get(day) ?? [0, 0, 0, 0];
    days.set(day, [sums[0] + right, sums[1] + total, sums[2] + characters, sums[3] + (characters ? ms : 0)]);
  }
  return [...days].map(([day, [right, total, characters, ms]]) => ({
    day,
    speed: ms ? (characters * 60_000) / ms : null,
    accuracy: total ? (100 * right) / total : null,
  }));
}
