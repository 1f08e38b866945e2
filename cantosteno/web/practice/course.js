// @ts-check
// The list of lessons, and each lesson from its notes to its score.

import { button, h, t } from "../shared/ui.js";
import { KINDS, nameOf, partsOf, steno, useOf } from "./chord-words.js";
import { Drill } from "./drill.js";
import { lessonTitle, STAGES, topicNote } from "./lesson-words.js";
import { drillResult, percent } from "./results.js";
import { exampleCards, SpellingQuiz } from "./spelling-quiz.js";

const GOOD_ENOUGH = 0.8; // of chords right first time, to be advised to go on

// A reload, or a change of language, comes back to the lesson that was open.
export function resumeCourse(page, name) {
  const lesson = page.tutor.course.lessons.find((each) => each.name === name);
  return lesson ? showLesson(page, lesson) : showCourse(page);
}

function showCourse(page) {
  page.keepPlace({ view: "course" });
  const { lessons } = page.tutor.course;
  const done = page.progress.record.lessons;
  // Someone who has skipped ahead goes on from there.
  const furthest = lessons.findLastIndex(({ name }) => done[name]);
  const next = lessons[furthest + 1] ?? lessons.find(({ name }) => !done[name]) ?? lessons.at(-1);
  const row = (lesson) => {
    const { done: count = 0, best = 0 } = done[lesson.name] ?? {};
    const rounds =
      lesson.rounds > 1 &&
      t(
        `${Math.min(count, lesson.rounds)} / ${lesson.rounds} 輪`,
        `${Math.min(count, lesson.rounds)} of ${lesson.rounds} rounds`,
      );
    const content = [
      h("b", `${lessons.indexOf(lesson) + 1}. ${lessonTitle(lesson, page.tutor.course)}`),
      count > 0 && h("span.well", `✓ ${percent(Math.round(best * 1e4), 1e4)}`),
      h("small", rounds || [...lesson.letters, ...lesson.points.map(nameOf)].join(" ")),
    ];
    return h(
      "li",
      button(content, () => showLesson(page, lesson), { ariaCurrent: lesson === next }),
    );
  };
  const stage = ([name, title]) => {
    const own = lessons.filter((lesson) => lesson.stage === name);
    const count = h("small", ` ${own.filter((lesson) => done[lesson.name]).length} / ${own.length}`);
    const open = own.includes(next) || (name === "sounds" && furthest < 0);
    return own.length > 0 && h("details", { open }, h("summary", title, count), h("ol.lessons", own.map(row)));
  };
  const welcome = t(
    "速記是同時按下幾個鍵，一筆寫一個音。你只需懂粵語，用普通鍵盤便可開始。每課只需幾分鐘，已懂的可以跳過。",
    "In steno you press several keys at once, and each stroke writes a syllable. To begin, you need only speak Cantonese and have an ordinary keyboard. Each lesson takes a few minutes, and you can skip what you know.",
  );
  const verb = furthest < 0 ? t("開始：", "Start: ") : t("繼續：", "Continue: ");
  const go = mainButton(verb + lessonTitle(next, page.tutor.course), () => showLesson(page, next));
  page.show([h("p", welcome), h("div.actions", go), Object.entries(STAGES).map(stage)], { onEnter: () => go.click() });
}

export const mainButton = (label, action) => button(label, action, { looks: "primary", key: "Enter" });

function heading(page, lesson, turn, ...more) {
  const { course } = page.tutor;
  const number = course.lessons.indexOf(lesson) + 1;
  const round = (turn % lesson.rounds) + 1;
  const title = [
    t(`第 ${number} 課：`, `Lesson ${number}: `),
    lessonTitle(lesson, course),
    lesson.rounds > 1 && t(`（第 ${round} 輪，共 ${lesson.rounds} 輪）`, ` (round ${round} of ${lesson.rounds})`),
  ];
  const back = button(t("所有課堂", "All lessons"), () => showCourse(page));
  return h("div.heading", h("h2", title), more, back);
}

async function showLesson(page, lesson) {
  const turn = page.progress.record.lessons[lesson.name]?.done ?? 0;
  const content = await page.awaited(page.tutor.get(`lessons/${lesson.name}`, { turn }));
  if (!content) return;
  page.keepPlace({ view: "course", lesson: lesson.name });
  const isSpelling = content.questions.length > 0;
  const start = mainButton(t("開始練習", "Start practising"), () =>
    (isSpelling ? quiz : drill)(page, lesson, turn, content),
  );
  const note = topicNote(lesson.topic, page.tutor.course)
    .split("\n")
    .map((paragraph) => h("p", paragraph));
  const points = isSpelling ? exampleCards(content.examples, lesson.topic) : pointCards(page, content.points);
  page.show([heading(page, lesson, turn), note, points, h("div.actions", start)], { onEnter: () => start.click() });
  if (!isSpelling) page.dock.open();
}

function pointCards({ dock }, points) {
  const card = (point) => {
    const example = KINDS[point.kind] && point.parts?.length === 1 && point.parts[0].text && point.parts[0];
    const about = example
      ? `${KINDS[point.kind]}${t("，如", ", as in")} ${example.text} ${example.sounds}`
      : useOf(point) || (point.text && point.sounds);
    const light = () => dock.point(point.keys);
    return h(
      "li",
      { tabIndex: 0, onpointerenter: light, onfocus: light },
      h(point.command ? "b.named" : "b", nameOf(point)),
      about && h("small", about),
      h("span", h("small", t("速記鍵 ", "Steno ")), steno(point.steno)),
      partsOf(point) || h("span.on-keys", h("small", t("鍵盤", "Keyboard")), dock.caps(point.keys)),
    );
  };
  const key = t("指着一張卡，下圖便會亮起它的鍵。", "Point at a card to light its keys below.");
  return points.length > 0 && [h("ul.points", points.map(card)), h("p.quiet", key)];
}

function quiz(page, lesson, turn, content) {
  const running = new SpellingQuiz(content, lesson.topic, (score) => finish(page, lesson, turn, "spelling", score));
  page.show([heading(page, lesson, turn, restartButton(page, lesson)), running.node], {
    onKey: (event) => running.press(event),
  });
}

function drill(page, lesson, turn, { exercises }) {
  const running = new Drill(page, exercises, (score, missed) => finish(page, lesson, turn, "lesson", score, missed));
  const hooks = { onEnter: () => running.reveal(), onLeave: () => running.save() };
  page.show([heading(page, lesson, turn, restartButton(page, lesson)), running.node], hooks);
  running.start();
}

const restartButton = (page, lesson) => button(t("由頭開始", "Start over"), () => showLesson(page, lesson));

function finish(page, lesson, turn, kind, score, missed) {
  page.keepPlace({ view: "course" });
  page.progress.addSession({ time: Date.now(), kind, ...score }, lesson.name);
  const { course } = page.tutor;
  const next = course.lessons[course.lessons.indexOf(lesson) + 1];
  const isGood = score.right >= GOOD_ENOUGH * score.total;
  const again = [
    lesson.rounds > 1 ? t("下一輪", "Next round") : t("再練一次", "Practise it again"),
    () => showLesson(page, lesson),
  ];
  const on = next && [t("下一課：", "Next lesson: ") + lessonTitle(next, course), () => showLesson(page, next)];
  const [first, second] = (isGood ? [on, again] : [again, on]).filter(Boolean);
  const go = mainButton(first[0], first[1]);
  const advice = isGood
    ? t("做得好，這一課完成了。", "Well done. You have finished this lesson.")
    : t("這一課完成了。建議再練一次，達到八成才繼續。", "You have finished this lesson. Try for 80% before you go on.");
  const actions = h("div.actions", go, second && button(second[0], second[1]));
  page.show([heading(page, lesson, turn), h("p", advice), drillResult(score, missed), actions], {
    onEnter: () => go.click(),
  });
}
