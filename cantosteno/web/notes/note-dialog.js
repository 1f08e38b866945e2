// @ts-check
// The dialog for one passage: its issues, what colleagues wrote on it, and the reader's own note.

import { ask, field, h, t, tick } from "../shared/ui.js";
import { NEW_ISSUE, nameBox, numbered, tag } from "./issues.js";
import { tidied } from "./notebook.js";

export const mergedText = ({ by, text }) => h("em.merged", h("b", by || t("合併得來", "Merged")), t("：", ": "), text);

export function askForNote(notebook, note, changed, isForIssues) {
  const [issues, merged] = [numbered(notebook), note.merged ?? []];

  // Another tab may have changed the note meanwhile, so only what was changed here is applied.
  function save(values) {
    const current = notebook.on(note) ?? note;
    const isTicked = ({ number }) => Boolean(values[`issue-${number}`]);
    const toggled = issues.filter((issue) => isTicked(issue) !== Boolean(note.issues?.includes(issue.name)));
    const names = new Set(current.issues);
    for (const issue of toggled) {
      if (isTicked(issue)) names.add(notebook.issue(issue.name).name);
      else names.delete(issue.name);
    }
    if (tidied(values.name)) names.add(notebook.issue(values.name).name);
    const dropped = merged.filter((_, index) => !values[`merged-${index}`]).map(({ text }) => text);
    const kept = (current.merged ?? []).filter(({ text }) => !dropped.includes(text));
    if (current.text && ![note.text, values.note].includes(current.text)) {
      kept.push({ by: notebook.author, text: current.text });
    }
    notebook.put({ ...current, text: values.note, issues: [...names], merged: kept });
    changed();
  }

  const group = (legend, ticks) => ticks.length > 0 && h("fieldset", h("legend", legend), ticks);
  ask(
    `${t("私人筆記", "Private note")} ${note.cited}`,
    save,
    t("儲存", "Save"),
    group(
      t("爭議點", "Issues"),
      issues.map((issue) => tick(`issue-${issue.number}`, tag(issue), note.issues?.includes(issue.name))),
    ),
    field(NEW_ISSUE, nameBox({ autofocus: isForIssues })),
    group(
      t("保留", "Keep"),
      merged.map((each, index) => tick(`merged-${index}`, mergedText(each), true)),
    ),
    field(t("筆記", "Note"), h("textarea", { name: "note", rows: 4, value: note.text, autofocus: !isForIssues })),
  );
}
