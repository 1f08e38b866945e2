// What every page builds with. Text only ever enters the document as text nodes.

const PREFERENCES = "preferences";
const TOAST_MS = 6000;
const timecode = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: "Asia/Hong_Kong" });
const date = new Intl.DateTimeFormat("en-CA", { timeZone: "Asia/Hong_Kong" });

export const preferences = JSON.parse(localStorage.getItem(PREFERENCES)) ?? {};
const isEnglish = preferences.language === "en";
document.documentElement.lang = isEnglish ? "en" : "zh-HK";
document.documentElement.dataset.theme = preferences.theme ?? "system";

export const t = (chinese, english) => (isEnglish ? english : chinese);
export const byId = (id) => document.getElementById(id);
export const clock = (time) => (time ? timecode.format(time) : "");
export const dateAndTime = (time) => `${date.format(time)} ${clock(time).slice(0, 5)}`;

export function prefer(changes) {
  localStorage.setItem(PREFERENCES, JSON.stringify(Object.assign(preferences, changes)));
}

// h("p.quiet", { title }, "text", child). Children that are false, null or undefined are left out.
export function h(description, ...rest) {
  const [tag, ...classes] = description.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  if (rest[0]?.constructor === Object) Object.assign(node, rest.shift());
  return fill(node, ...rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

// Setting the same text again would make a screen reader repeat it.
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
  node.hidden = !text;
}

export function toast(text, isBad = false) {
  byId("toast")?.remove();
  const node = h(isBad ? "p.bad" : "p", { id: "toast", role: "alert" }, text);
  (document.querySelector("dialog[open]") ?? document.body).append(node);
  setTimeout(() => node.remove(), TOAST_MS);
}

export const saved = () => toast(t("已儲存。", "Saved."));
export const copy = (text) => navigator.clipboard.writeText(text).then(() => toast(t("已複製。", "Copied.")));

// Runs something that the server may refuse, and says why if it does.
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    toast(error.message, true);
  }
}

/** @type {(label: any, action: Function, properties?: Record<string, any>) => any} */
export function button(label, action, { key, looks, ...properties } = {}) {
  const onclick = (event) => attempt(() => action(event));
  return h(looks ? `button.${looks}` : "button", { type: "button", onclick, ...properties }, label, key && h("kbd", key));
}

// For a button that changes something at once. The second click of a double click is not meant for
// it, whether the first was on this button or on another that stood in its place.
export function changeButton(label, action, properties) {
  let isBusy = false;
  async function once(event) {
    if (isBusy || event.detail > 1) return;
    isBusy = true;
    try {
      await action(event);
    } finally {
      isBusy = false;
    }
  }
  return button(label, once, properties);
}

export const closeButton = (action) => button("×", action, { looks: "close", ariaLabel: t("關閉", "Close") });
export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));
export const input = (name, properties) => h("input", { name, autocomplete: "off", ...properties });
export const tick = (name, label, checked, more) => h("label.tick", input(name, { type: "checkbox", checked, ...more }), label);

// `options` has each value's label.
export function choice(name, options, value, properties) {
  const entries = Array.isArray(options) ? options.map((each) => [each, each]) : Object.entries(options);
  const nodes = entries.map(([each, label]) => h("option", { value: each, selected: each === value }, label));
  return h("select", { name, ...properties }, nodes);
}

export const labelOf = (control) => (control.closest(".field")?.firstChild ?? control.closest("label"))?.textContent;

// A refusal of one field is given that field's label, as the person sees it.
function blameField(node, error) {
  const control = error.field && node.elements.namedItem(error.field.split(".")[0]);
  if (control instanceof Element && labelOf(control)) {
    error.message = `${labelOf(control)}${t("：", ": ")}${error.message}`;
    control.focus();
  }
  return error;
}

// `action` gets the fields by name. It runs once at a time, and a refusal leaves the form as it was.
export function form(action, submitLabel, ...children) {
  const submit = h("button.primary", { type: "submit", onclick: ({ detail }) => detail < 2 }, submitLabel);
  const node = h("form", children, h("div.actions", submit));
  let isBusy = false;
  node.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = submit.ariaBusy = true;
    await attempt(async () => {
      try {
        await action(Object.fromEntries(new FormData(node)), node);
      } catch (error) {
        throw blameField(node, error);
      }
    });
    isBusy = submit.ariaBusy = false;
  };
  return node;
}

export function dialog(title, ...children) {
  const node = h("dialog", { ariaLabel: title, onclose: () => node.open || node.remove() }, h("h2", title), children, closeButton(() => node.close()));
  document.body.append(node);
  node.showModal();
  return node;
}

// Takes a dialog away, and returns how to bring it back as it was.
export function putAside(node) {
  const focused = document.activeElement;
  node.close();
  node.remove();
  node.querySelector("#toast")?.remove();
  return () => {
    document.body.append(node);
    node.showModal();
    focused.focus();
  };
}

export const removeDialogs = () => document.querySelectorAll("dialog").forEach((node) => node.remove());

// A form in a dialog, which closes once `action` has succeeded.
export function ask(title, action, submitLabel, ...children) {
  async function submit(values) {
    await action(values);
    const said = node.querySelector("#toast:not(.bad)");
    node.close();
    if (said) document.body.append(said);
  }
  const node = dialog(title, form(submit, submitLabel, ...children));
  return node;
}

// Whether the person said yes, once the dialog has closed.
export function agreed(title, submitLabel, ...children) {
  let isAgreed = false;
  const node = ask(title, () => (isAgreed = true), submitLabel, ...children);
  return new Promise((resolve) => node.addEventListener("close", () => resolve(isAgreed)));
}

export function table(headings, rows) {
  const cells = (tag, row) => h("tr", row.map((cell) => h(tag, cell)));
  return rows.length > 0 && h("table", h("thead", cells("th", headings)), h("tbody", rows.map((row) => cells("td", row))));
}

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function languageButton() {
  function change() {
    prefer({ language: isEnglish ? "zh" : "en" });
    location.reload();
  }
  return button(isEnglish ? "中文" : "English", change, { lang: isEnglish ? "zh-HK" : "en" });
}

export const isTyping = ({ target }) => Boolean(target.closest?.("input, textarea, select, dialog"));
export const section = (title, ...children) => h("section.stack", h("h3", title), ...children);
