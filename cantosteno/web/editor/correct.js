// The page for pasted text. Nothing changes until a person accepts it, and nothing is stored.

import { routes } from "../shared/api.js";
import { button, byId, choice, copy, field, fill, form, h, input, languageButton, prefer, preferences, t } from "../shared/ui.js";
import { LANGUAGES } from "../shared/words.js";
import { numberWarning } from "./suggestions.js";

const TAGS = { zh: "zh", yue: "zh-HK", ko: "ko" };
const QUOTED = 7; // characters on each side of an edit
const CARRIED = "correcting"; // The work is kept under this name only while the page reloads.

const carried = JSON.parse(sessionStorage.getItem(CARRIED)) ?? {};
sessionStorage.removeItem(CARRIED);
let reviewed = null; // the edits, while they are being reviewed

const pasted = h("textarea", { name: "text", required: true, spellcheck: false, autofocus: true, value: carried.text ?? "" });
const termsBox = input("terms", { value: carried.terms ?? "" });
// Standard Chinese needs an extra that may not be installed, and Cantonese needs none.
const language = choice("language", LANGUAGES, carried.language ?? preferences.correcting ?? "yue");
const asking = form(
  check,
  t("檢查", "Check"),
  h(
    "div.fields",
    field(t("語言", "Language"), language),
    field(t("不要改動的人名及用語", "Names and terms to leave alone"), termsBox, t("以逗號分隔", "With commas between them")),
  ),
  field(t("貼上文字", "Paste the text"), pasted),
);

async function check({ terms }) {
  const body = { text: pasted.value, terms: terms.split(/[,，、]/).filter((term) => term.trim()) };
  const { edits, unapplied } = await routes().post(`correct/${language.value}`, body);
  prefer({ correcting: language.value });
  const all = [...edits, ...unapplied.map((edit) => ({ ...edit, altersNumber: true }))].sort((a, b) => a.start - b.start || a.end - b.end);
  review([...body.text], all); // The server counts code points, as spreading does.
}

const visible = (text) => text.replaceAll(/\s/g, "␣");
const change = ({ original, replacement }) => [original && h("del", visible(original)), replacement && h("ins", visible(replacement))];

// Enter takes the button that has the focus, and a run of Enters must not change a number.
const focusOn = (edit) => (edit?.altersNumber ? edit.reject : edit?.accept)?.focus();

function review(characters, edits) {
  reviewed = edits;
  const between = (start, end) => characters.slice(Math.max(0, start), end).join("");
  const inOrder = (show) => [edits.map((edit, index) => [between(edits[index - 1]?.end ?? 0, edit.start), show(edit)]), between(edits.at(-1)?.end ?? 0)];
  const outcome = (edit) => (edit.verdict === "accepted" ? edit.replacement : edit.original);
  const result = () => inOrder(outcome).flat(2).join("");
  const summary = h("p.quiet", { role: "status" });

  function draw(edit) {
    edit.mark.className = edit.row.className = edit.verdict ?? "open";
    fill(edit.mark, edit.verdict ? outcome(edit) : change(edit));
    fill(edit.quote, between(edit.start - QUOTED, edit.start), change(edit), between(edit.end, edit.end + QUOTED));
    edit.accept.ariaPressed = edit.verdict === "accepted";
    edit.reject.ariaPressed = edit.verdict === "rejected";
  }

  function count() {
    const open = edits.filter(({ verdict }) => !verdict).length;
    summary.textContent = edits.length ? t(`${edits.length} 項建議，${open} 項未決定`, `${edits.length} suggested, ${open} undecided`) : t("沒有建議。", "There is nothing to suggest.");
  }

  function decide(chosen, verdict) {
    for (const edit of chosen) draw(Object.assign(edit, { verdict }));
    count();
    focusOn(edits.find((edit) => !edit.verdict && edit.start > chosen[0]?.start));
  }

  for (const edit of edits) {
    const instead = (replacement) => button(visible(replacement), () => decide([Object.assign(edit, { replacement })], "accepted"), { looks: "other" });
    const others = edit.alternatives.length > 0 && [edit.replacement, ...edit.alternatives].map(instead);
    edit.accept = button(t("接受", "Accept"), () => decide([edit], "accepted"));
    edit.reject = button(t("不要", "Reject"), () => decide([edit], "rejected"));
    edit.mark = h("span", { onclick: () => focusOn(edit) });
    edit.quote = h("p", { lang: TAGS[language.value] });
    edit.row = h("li", edit.quote, edit.altersNumber && numberWarning(), h("div.actions", edit.accept, edit.reject, others, h("small", `${Math.floor(edit.confidence * 100)}%`)));
    edit.row.addEventListener("focusin", () => {
      byId("marked").querySelector("[aria-current]")?.removeAttribute("aria-current");
      edit.mark.ariaCurrent = true;
      edit.mark.scrollIntoView({ block: "nearest" });
    });
    draw(edit);
  }

  function back() {
    pasted.value = result();
    reviewed = null;
    fill(byId("page"), asking);
    pasted.focus();
  }
  function acceptRest() {
    decide(edits.filter(({ verdict, altersNumber }) => !verdict && !altersNumber), "accepted");
    focusOn(edits.find(({ verdict }) => !verdict));
  }
  const actions = [
    button(t("複製結果", "Copy the result"), () => copy(result()), { looks: "primary" }),
    edits.some(({ altersNumber }) => !altersNumber) && button(t("接受其餘", "Accept the rest"), acceptRest),
    button(t("繼續修改", "Go on editing"), back),
  ];
  const marked = h("p", { id: "marked", lang: TAGS[language.value] }, inOrder(({ mark }) => mark).flat(2));
  fill(byId("page"), h("div.actions", actions, summary), h("div", { id: "review" }, marked, h("ol", { id: "edits" }, edits.map(({ row }) => row))));
  count();
  focusOn(edits[0]);
}

// Changing the page's language reloads it.
function carryOver({ target }) {
  if (!target.closest("button")) return;
  const work = { text: pasted.value, terms: termsBox.value, language: language.value, edits: reviewed };
  sessionStorage.setItem(CARRIED, JSON.stringify(work, (_, value) => (value instanceof Node ? undefined : value)));
}

document.title = byId("title").textContent = t("校對文字", "Correct text");
byId("tools").append(languageButton());
byId("tools").addEventListener("click", carryOver, true);
fill(byId("page"), asking);
if (carried.edits) review([...pasted.value], carried.edits);
