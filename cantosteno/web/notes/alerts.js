// @ts-check
// The tool for alerts on chosen words, and the flag that shows one over the text.

import { routes } from "../shared/api.js";
import { makeWay, place, questions } from "../shared/panel.js";
import { attempt, button, byId, closeButton, fill, form, h, input, t } from "../shared/ui.js";
import { citation, textOf, wording } from "../shared/words.js";
import { AlertWatcher, LONGEST_WORD, MOST_WORDS } from "./alert-watcher.js";
import { Notebook, tidied } from "./notebook.js";
import { Passages } from "./passages.js";

const MOST_LISTED = 30;
const ADVICE = t(
  "此後每當有人說出所選字詞，即會提示。字詞只存於此瀏覽器，不會傳送給伺服器。",
  "From now on, you are told when one of these words is said. They stay in this browser, and are never sent to the server.",
);

export function alertsTool({ api, transcript, hearing, link }, client) {
  const server = { lines: (query) => api.get("lines", query), variants: () => routes().get("variants") };
  const watcher = new AlertWatcher(new Notebook(localStorage, hearing, link), client, server);
  const passages = new Passages(client, server.lines);
  const [words, list] = [h("ul.actions"), h("ol.places")];
  const [flag, announcer] = [h("div", { id: "alert-flag" }), h("p.unseen", { ariaLive: "assertive" })];
  const answers = questions(list, flag);
  byId("scroller").after(flag, announcer);

  function drawMarks() {
    for (const span of byId("transcript").querySelectorAll(".alerted")) span.classList.remove("alerted");
    for (const { first, last } of watcher.placesIn(transcript.lines)) {
      for (const span of transcript.spansBetween(first, last)) span.classList.add("alerted");
    }
  }

  function drawWords() {
    function remove(text) {
      watcher.remove(text);
      changed();
    }
    const row = ({ text }) =>
      h(
        "li",
        button(`${text} ×`, () => remove(text), { ariaLabel: t(`移除 ${text}`, `Remove ${text}`) }),
      );
    fill(words, watcher.words.map(row));
  }

  function changed() {
    drawWords();
    drawMarks();
    attempt(drawHits);
  }

  // Nothing, unless the role's view still has a chosen word there.
  async function describe(hit) {
    const { lines } = await passages.wordsOf({ ...hit, size: 1 });
    const found = watcher.placesIn(lines).find(({ first, last }) => first <= hit.last && hit.first <= last);
    if (!found) return [];
    const tokens = lines.flatMap((line) => line.tokens);
    const [before, after] = [tokens.filter(({ id }) => id < found.first), tokens.filter(({ id }) => id > found.last)];
    const said = tokens.slice(before.length, tokens.length - after.length);
    const label = said[0].speaker ? `${said[0].speaker}：` : "";
    const cited = citation(lines[0], transcript.margin);
    return [{ ...hit, cited, before: wording(before) + label, text: textOf(said), after: wording(after) }];
  }

  async function drawHits() {
    const isWanted = answers.begin();
    const hits = watcher.hits.filter(({ isUnread }) => isUnread || list.isConnected).slice(-MOST_LISTED);
    const described = (await Promise.all(hits.map(describe))).flat().reverse();
    if (!isWanted() || !answers.isNew([list.isConnected, described])) return;
    const row = ({ first, cited, before, text, after }) =>
      place(cited, [before, h("mark", text), after], () => goTo(first));
    fill(list, list.isConnected && described.map(row));
    const [latest, ...others] = described.filter(({ isUnread }) => isUnread);
    const more = others.length > 0 && h("small", ` +${others.length}`);
    const label = latest && [t("提示：", "Alert: "), h("mark", latest.text), ` ${latest.cited}`, more];
    fill(flag, latest && [button(label, () => goTo(latest.first)), closeButton(markRead)]);
  }

  function markRead() {
    watcher.markRead();
    fill(announcer);
    attempt(drawHits);
  }

  async function goTo(id) {
    markRead();
    await transcript.reveal(id);
    makeWay();
  }

  async function add({ word }, node) {
    if (watcher.words.length >= MOST_WORDS) {
      throw new Error(t(`最多 ${MOST_WORDS} 個字詞。`, `You can have ${MOST_WORDS} words at most.`));
    }
    if (tidied(word)) await watcher.add(tidied(word));
    node.reset();
    changed();
  }

  // A screen reader is given no testimony here, since it could not be taken back at a seal.
  watcher.addEventListener("alert", () => {
    fill(announcer, h("span", t("所選字詞剛出現。", "One of your words has been said.")));
    attempt(drawHits);
  });
  watcher.addEventListener("ready", changed);
  transcript.addEventListener("change", drawMarks);
  client.addEventListener("refused", answers.forget);
  client.addEventListener("message", ({ message: { type } }) => {
    if (type === "hello") answers.forget();
    if (type === "lines" || (type === "patch" && flag.firstChild)) attempt(drawHits);
  });

  const label = t("字詞", "Word or phrase");
  const box = input("word", { maxLength: LONGEST_WORD, required: true, autofocus: true, ariaLabel: label });
  const adding = form(add, t("新增", "Add"), box);
  adding.className = "inline";
  const node = h("div", h("p.quiet", ADVICE), adding, words, list);
  return { title: t("提示", "Alerts"), node, refresh: changed, update: drawHits };
}
