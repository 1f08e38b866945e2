// @ts-check
// Keeps a card for each chord that has gone wrong. The server works out when each is next due.

const AT_ONCE = 200;
let turn = Promise.resolve();

// A chord counts once in a sitting, by its worst attempt. One that has always been right needs no card.
export function recordAttempts(page, attempts) {
  const worst = new Map();
  for (const recall of ["good", "hard", "again"]) {
    for (const each of attempts) if (each.recall === recall) worst.set(each.steno, recall);
  }
  const time = Date.now();
  page.progress.change(({ cards, unscheduled }) => {
    for (const [steno, recall] of worst) {
      const isWeak =
        recall !== "good" || Object.hasOwn(cards, steno) || unscheduled.some((each) => each.steno === steno);
      if (isWeak) unscheduled.push({ steno, recall, time });
    }
  });
  schedule(page).catch(() => {}); // They stay on the list, and Review tries again and says why it cannot.
}

export function schedule(page) {
  const step = turn.then(() => scheduleAll(page));
  turn = step.catch(() => {});
  return step;
}

async function scheduleAll({ progress, tutor }) {
  for (let { unscheduled, cards } = progress.record; unscheduled.length; { unscheduled, cards } = progress.record) {
    const attempts = unscheduled.slice(0, AT_ONCE);
    const known = attempts.filter(({ steno }) => Object.hasOwn(cards, steno)).map(({ steno }) => [steno, cards[steno]]);
    const updated = await tutor.post("cards", { attempts, cards: Object.fromEntries(known) });
    const isSent = ({ steno, time }) => attempts.some((each) => each.steno === steno && each.time === time);
    progress.change((record) => {
      record.cards = { ...record.cards, ...updated };
      record.unscheduled = record.unscheduled.filter((each) => !isSent(each));
    });
  }
}

// The soonest due comes first.
export function weakChords(progress) {
  const cards = Object.entries(progress.record.cards).map(([steno, { due }]) => ({ steno, due }));
  return cards.sort((one, other) => one.due - other.due);
}
