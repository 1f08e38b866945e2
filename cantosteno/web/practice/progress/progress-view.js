// @ts-check
// Speed and accuracy over the days, and the file that carries progress to another browser.

import { attempt, button, h, input, saveFile, t, table, toast } from "../../shared/ui.js";
import { figure } from "../results.js";
import { dayChart, dayName } from "./day-chart.js";
import { byDay } from "./progress.js";

const LARGEST_FILE = 20 * 2 ** 20;
const [LESSONS, DICTATION] = [t("課堂和溫習", "Lessons and review"), t("默寫", "Dictation")];
const [SPEED, ACCURACY] = [t("速度（字／分鐘）", "Speed (characters a minute)"), t("準確度（%）", "Accuracy (%)")];

export function showProgress(page) {
  const { progress, tutor } = page;
  const { sessions, lessons, cards } = progress.record;
  const kinds = [
    { name: "lessons", label: LESSONS, days: byDay(sessions.filter(({ kind }) => kind !== "dictation")) },
    { name: "dictation", label: DICTATION, days: byDay(sessions.filter(({ kind }) => kind === "dictation")) },
  ];
  const seriesOf = (name) =>
    kinds.map((kind) => ({
      ...kind,
      points: kind.days.filter((each) => each[name] !== null).map((each) => ({ day: each.day, value: each[name] })),
    }));
  const rounded = (value) => (value === null ? "" : Math.round(value));
  const rows = kinds
    .flatMap(({ label, days }) => days.map((each) => ({ label, ...each })))
    .sort((one, other) => other.day - one.day);
  const cells = rows.map(({ day, label, speed, accuracy }) => [dayName(day), label, rounded(speed), rounded(accuracy)]);
  const done = tutor.course.lessons.filter(({ name }) => lessons[name]).length;

  async function load() {
    const [file] = picker.files;
    const isLoaded = file.size <= LARGEST_FILE && progress.load(await file.text());
    picker.value = "";
    if (!isLoaded)
      throw new Error(
        t("這不是練習進度檔案，你的進度沒有改變。", "That is not a file of practice progress. Yours has not changed."),
      );
    showProgress(page);
    toast(t("已把檔案的進度加入。", "The file's progress has been added to yours."));
  }

  const picker = input("progress", { type: "file", accept: ".json", hidden: true, onchange: () => attempt(load) });
  const save = () => saveFile("cantosteno-practice.json", new Blob([progress.text], { type: "application/json" }));
  const where = t(
    "進度只存於此瀏覽器。儲存成檔案，便可備份，或在另一部電腦載入。",
    "Your progress is kept in this browser only. Save it to a file as a backup, or to load it on another computer.",
  );
  page.show([
    h("h2", t("進度", "Progress")),
    h(
      "dl.figures",
      figure("lessons-done", `${done} / ${tutor.course.lessons.length}`, t("已完成的課", "lessons done")),
      figure("days", byDay(sessions).length, t("練習日數", "days of practice")),
      figure("weak", Object.keys(cards).length, t("較弱的筆劃", "weak chords")),
    ),
    sessions.length > 0
      ? h("div.charts", dayChart(SPEED, seriesOf("speed"), 20), dayChart(ACCURACY, seriesOf("accuracy"), 100))
      : h("p", t("完成一課後，這裏便有圖表。", "Charts appear here once you have finished a lesson.")),
    cells.length > 0 &&
      h(
        "details",
        h("summary", t("每日數字", "Each day's figures")),
        table([t("日期", "Day"), t("練習", "Practice"), SPEED, ACCURACY], cells),
      ),
    h("p.quiet", where),
    h(
      "div.actions",
      button(t("儲存成檔案", "Save to a file"), save),
      button(t("載入檔案", "Load a file"), () => picker.click()),
      picker,
    ),
  ]);
}
