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

export function button(label, action, { key, looks, ...properties } = {}) {
  const onclick = (event) => attempt(() => action(event));
  return h(looks ? `button.${looks}` : "button", { type: "button", onclick, ...properties }, label, key && h("kbd", key));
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

// `action` gets the fields by name.
export function form(action, submitLabel, ...children) {
  const submit = h("button.primary", { type: "submit" }, submitLabel);
  const node = h("form", children, h("div.actions", submit));
  let isBusy = false;
  node.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = submit.ariaBusy = true;
    await attempt(() => action(Object.fromEntries(new FormData(node)), node));
    isBusy = submit.ariaBusy = false;
  };
  return node;
}

export function dialog(title, ...children) {
  const node = h("dialog", { ariaLabel: title, onclose: () => node.remove() }, h("h2", title), children, closeButton(() => node.close()));
  document.body.append(node);
  node.showModal();
  return node;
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
