// @ts-check
// A form for what the server stores. It follows the server, and saves only what was changed.

import { FormValues } from "./form-values.js";
import { form, h, labelOf, saved, say, t, toast } from "./ui.js";

const propertyOf = (control) => (control.type === "checkbox" ? "checked" : "value");

/**
 * @param {object} options
 * @param {(changes: Record<string, any>, all: Record<string, any>) => Promise<unknown>} options.save
 *   It must make one request, so that it happens whole or not at all. False means called off.
 * @param {() => Promise<unknown>} options.refresh It leads to a `follow` with what is now stored.
 * @param {string} [options.submitLabel]
 */
export function settingsForm({ save, refresh, submitLabel = t("儲存", "Save") }, ...children) {
  const values = new FormValues();
  const note = h("p.bad", { role: "status", hidden: true });
  const node = form(submit, submitLabel, ...children, note);
  const controls = () => new Map([...node.elements].filter(({ name }) => name).map((each) => [each.name, each]));
  const shown = () => Object.fromEntries([...controls()].map(([name, each]) => [name, each[propertyOf(each)]]));
  const overtaken = new Map();

  async function submit() {
    const changes = values.changes(shown());
    if (!Object.keys(changes).length) return toast(t("沒有改動。", "Nothing has been changed."));
    if ((await save(changes, shown())) === false) return;
    values.saved(changes);
    await refresh();
    saved();
  }

  // Values for which the form has no field are left out.
  function follow(latest) {
    const named = controls();
    const wanted = Object.entries(latest).filter(([name]) => named.has(name));
    const outcome = values.follow(Object.fromEntries(wanted), shown());
    for (const [name, value] of Object.entries(outcome.untouched)) named.get(name)[propertyOf(named.get(name))] = value;
    for (const [name, value] of Object.entries(outcome.overtaken)) overtaken.set(name, value);
    const changes = values.changes(shown());
    for (const name of overtaken.keys()) if (!(name in changes)) overtaken.delete(name);
    const theirs = [...overtaken].map(([name, value]) => `${labelOf(named.get(name))} = ${value}`).join("; ");
    say(
      note,
      theirs &&
        t(`別人剛改為：${theirs}。儲存會取代其改動。`, `Someone else has just set ${theirs}. Saving replaces that.`),
    );
  }

  return { node, follow };
}
