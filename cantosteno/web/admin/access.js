// Who may read what: links, the public feed, seals and anonymity orders.

import { coverageButton, orderForm } from "./orders.js";
import { ask, button, choice, copy, dateAndTime, dialog, field, form, h, input, saved, section, t, table, tick } from "../shared/ui.js";
import { HIDDEN_FROM, ROLES, citation, wording } from "../shared/words.js";

const MOST_LINES = 200; // Added and off-record lines make a page longer than its margin.

export async function accessSection({ api, refresh }) {
  async function make({ role, name, days, may_save }) {
    const made = await api.post("links", { role, name, hours: 24 * days, may_save: Boolean(may_save) });
    await refresh();
    dialog(
      [ROLES[role], name].filter(Boolean).join("　"),
      h("img.qr", { src: made.qr_code, alt: t("連結的二維碼", "The link's QR code") }),
      h("p.secret", made.url),
      h("p.quiet", t("此連結不會再顯示。", "This link cannot be shown again.")),
      h("div.actions", button(t("複製", "Copy"), () => copy(made.url), { looks: "primary" })),
    );
  }
  const row = ({ id, role, name, expires, may_save }) => [
    ROLES[role],
    name || id.slice(0, 6),
    dateAndTime(expires),
    may_save ? "✓" : "",
    button(t("撤銷", "Revoke"), () => api.delete(`links/${id}`).then(refresh)),
  ];
  const saving = tick("may_save", t("可以匯出", "May export"), true);
  const role = choice("role", ROLES, "counsel", { onchange: () => (saving.firstChild.checked = role.value !== "public") });
  return section(
    t("連結", "Links"),
    table([t("角色", "Role"), t("給誰", "For"), t("到期", "Expires"), t("可匯出", "May export"), ""], (await api.get("links")).map(row)),
    form(
      make,
      t("產生連結", "Make a link"),
      h(
        "div.fields.narrow",
        field(t("角色", "Role"), role),
        field(t("給誰", "For"), input("name")),
        field(t("有效日數", "Days"), input("days", { type: "number", value: 30, min: 0.01, max: 366, step: "any", required: true })),
      ),
      saving,
    ),
  );
}

export function publicSection({ api, link, details: { settings } }) {
  const isAdmin = link.role === "admin";
  async function save({ on, delay, relayed }) {
    await api.put("public", { on: Boolean(on), delay: Number(delay) });
    if (isAdmin && Boolean(relayed) !== settings.relayed) await api.put("relayed", { on: Boolean(relayed) });
    if (isAdmin) settings.relayed = Boolean(relayed);
    saved();
  }
  const delay = input("delay", { type: "number", min: 0, max: 3600, step: "any", value: settings.public_delay });
  return section(
    t("公眾即時謄本", "The public feed"),
    form(
      save,
      t("儲存", "Save"),
      tick("on", t("向公眾開放", "Open to the public"), settings.public),
      isAdmin && tick("relayed", t("同時傳送至轉播伺服器", "Also send it to the relays"), settings.relayed),
      h("div.fields.narrow", field(t("延遲（秒）", "Delay in seconds"), delay, t("封存及匿名令即時生效。", "Seals and orders apply at once."))),
    ),
  );
}

export async function restrictionsSection({ api, link, details, refresh }) {
  const { seals, orders } = await api.get("restrictions");
  const { margin } = details;
  const hiddenFrom = () => field(t("不得披露予", "Hidden from"), choice("hidden_from", HIDDEN_FROM));
  const warning = t("解除後，內容會即時向所有人顯示。", "Everyone will be shown the text at once.");
  const lift = (event) => ask(t("解除", "Lift"), () => api.delete(`restrictions/${event}`).then(refresh), t("解除", "Lift it"), h("p", warning));
  const rest = ({ event, hidden_from, author, time }) => [
    HIDDEN_FROM[hidden_from],
    h("small.quiet", `${dateAndTime(time)} ${author}`),
    ["admin", "bench"].includes(link.role) && button(t("解除", "Lift"), () => lift(event)),
  ];
  const headings = [t("不得披露予", "Hidden from"), t("發出", "Made"), ""];

  async function lineAt(written) {
    const [, page, mark] = written.normalize("NFKC").toUpperCase().match(/^\s*(\d+)\s*[:\s]?\s*(\d+|[A-V])\s*$/) ?? [];
    const { lines = [] } = page ? await api.get("lines", { page, before: 0, after: MOST_LINES }) : {};
    const found = lines.filter((line) => line.page === Number(page) && margin[line.line - 1] === mark && line.tokens.length);
    if (!found.length) throw new Error(t(`沒有 ${written} 這一行。`, `There is no line ${written}.`));
    return found.flatMap((line) => line.tokens);
  }

  // Citations move in a draft, so the words are shown before they are sealed.
  async function seal({ from, to, hidden_from }) {
    const [first, last] = [await lineAt(from), await lineAt(to || from)];
    const confirm = () => api.post("seals", { first: first[0].id, last: last.at(-1).id, hidden_from }).then(refresh);
    ask(t("封存", "Seal"), confirm, t("封存", "Seal"), h("blockquote", wording(first), first[0].id !== last[0].id && [" … ", wording(last)]));
  }

  const example = citation({ page: 12, line: 3 }, margin);
  const extent = ({ start, end }) => `${citation(start, margin)} – ${end ? citation(end, margin) : t("進行中", "still running")}`;
  return [
    section(
      t("匿名令", "Anonymity orders"),
      h("p.quiet", t("匿名令涵蓋一個人名字的各種叫法，同音字也會遮蓋。", "An order covers a person, in every form of the name, and whatever sounds the same.")),
      table([t("姓名", "Name"), t("代號", "Alias"), "", ...headings], orders.map((order) => [order.name, order.alias, coverageButton(api, order), ...rest(order)])),
      orderForm(api, hiddenFrom(), refresh),
    ),
    section(
      t("封存段落", "Sealed passages"),
      table([t("範圍", "Lines"), ...headings], seals.map((each) => [extent(each), ...rest(each)])),
      form(
        seal,
        t("封存", "Seal"),
        h("div.fields.narrow", field(t("由", "From"), input("from", { placeholder: example, required: true })), field(t("至", "To"), input("to", { placeholder: example })), hiddenFrom()),
      ),
    ),
  ];
}
