// @ts-check
// How an issue is shown, and the form that lists and changes them. An issue always shows its number
// beside its colour, so that nobody needs to tell colours apart.

import { ask, button, choice, field, fill, form, h, input, t } from "../shared/ui.js";
import { COLOURS, LONGEST_NAME, tidied } from "./notebook.js";

const COLOUR_NAMES = t("紅 綠 藍 橙 青 粉紅 黃綠 灰", "Red Green Blue Orange Teal Pink Lime Grey").split(" ");
export const NEW_ISSUE = t("新爭議點", "New issue");

// The notebook's issues, each with its `number`. Given a note, only those that it is under.
export function numbered({ issues }, note = undefined) {
  const all = issues.map((issue, index) => ({ ...issue, number: index + 1 }));
  return note ? all.filter(({ name }) => note.issues?.includes(name)) : all;
}

export function tag({ number, name, colour }) {
  const node = h("span.issue", h("b", number), " ", name);
  node.style.setProperty("--issue", colour);
  return node;
}

export const nameBox = (properties) => input("name", { maxLength: LONGEST_NAME, pattern: ".*\\S.*", ...properties });

// A menu of one issue or all, whose value is a name or empty. Call `draw` when the issues change.
export function issueMenu(notebook, onchange) {
  const node = h("select", { ariaLabel: t("只看一個爭議點", "Show one issue"), onchange });
  function draw() {
    const chosen = node.value;
    const option = (value, label) => h("option", { value, selected: value === chosen }, label);
    const issues = numbered(notebook).map(({ number, name }) => option(name, `${number} ${name}`));
    fill(node, option("", t("所有爭議點", "All issues")), issues).hidden = !issues.length;
  }
  return { node, draw };
}

export function issuesForm(notebook, changed) {
  const list = h("ul.issues");

  function add({ name }, node) {
    notebook.issue(name);
    node.reset();
    changed();
  }

  function edit(issue) {
    function save({ name, colour, remove }) {
      if (remove) notebook.removeIssue(issue.name);
      else if (tidied(name)) notebook.changeIssue(issue.name, { name, colour });
      changed();
    }
    const colours = Object.fromEntries(COLOURS.map((colour, index) => [colour, COLOUR_NAMES[index]]));
    const joining = t("改用另一爭議點的名稱，即把兩者合併。", "Giving it another issue's name joins the two.");
    ask(
      t("更改爭議點", "Change an issue"),
      save,
      t("儲存", "Save"),
      field(t("名稱", "Name"), nameBox({ value: issue.name, required: true }), joining),
      field(t("顏色", "Colour"), choice("colour", colours, issue.colour)),
      h(
        "label.tick",
        input("remove", { type: "checkbox" }),
        t("刪除此爭議點，保留其標記及筆記", "Delete the issue, and keep its marks and notes"),
      ),
    );
  }

  function draw() {
    const count = ({ name }) => notebook.all.filter(({ issues }) => issues?.includes(name)).length;
    const row = (issue) =>
      h(
        "li",
        tag(issue),
        h("small", String(count(issue))),
        button(t("更改", "Change"), () => edit(issue)),
      );
    fill(list, numbered(notebook).map(row));
  }

  const adding = form(add, t("新增", "Add"), nameBox({ required: true, ariaLabel: NEW_ISSUE, placeholder: NEW_ISSUE }));
  adding.className = "inline";
  return { node: h("div.stack", list, adding), draw };
}
