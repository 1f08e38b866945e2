// @ts-check
// Who may read a hearing: its links, and its public feed.

import { settingsForm } from "../shared/settings-form.js";
import {
  ask,
  button,
  choice,
  copy,
  dateAndTime,
  dialog,
  field,
  form,
  h,
  input,
  section,
  t,
  table,
  tick,
} from "../shared/ui.js";
import { ROLES } from "../shared/words.js";
import { drawnFrom, subject } from "./parts.js";

const holderOf = ({ name, id }) => name || id.slice(0, 6);

/** @param {import("./parts.js").Context} context */
export function linksSection({ api, follow, refresh }) {
  async function make({ role, name, days, may_save }) {
    const made = await api.post("links", { role, name, hours: 24 * days, may_save: Boolean(may_save) });
    holder.value = "";
    await refresh();
    dialog(
      [ROLES[role], name].filter(Boolean).join("　"),
      h("img.qr", { src: made.qr_code, alt: t("連結的二維碼", "The link's QR code") }),
      h("p.secret", made.url),
      h("p.quiet", t("此連結不會再顯示。", "This link cannot be shown again.")),
      h(
        "div.actions",
        button(t("複製", "Copy"), () => copy(made.url), { looks: "primary" }),
      ),
    );
  }

  function askToRevoke(link) {
    const revoke = () => api.delete(`links/${link.id}`).then(refresh);
    const effect = t(
      "使用此連結的畫面會即時清除，不能復原。",
      "Every screen that uses it is cleared at once. That cannot be undone.",
    );
    ask(
      t("撤銷連結", "Revoke the link"),
      revoke,
      t("撤銷", "Revoke it"),
      subject(ROLES[link.role], holderOf(link)),
      h("p", effect),
    );
  }

  const row = (link) => [
    ROLES[link.role],
    holderOf(link),
    dateAndTime(link.expires),
    link.may_save ? "✓" : "",
    button(t("撤銷", "Revoke"), () => askToRevoke(link)),
  ];
  const headings = [t("角色", "Role"), t("給誰", "For"), t("到期", "Expires"), t("可匯出", "May export"), ""];
  const links = drawnFrom((all) => table(headings, all.map(row)));
  follow(async () => links.show(await api.get("links")));

  const [holder, saving] = [input("name"), tick("may_save", t("可以匯出", "May export"), true)];
  const role = choice("role", ROLES, "counsel");
  role.onchange = () => {
    saving.firstChild.checked = role.value !== "public";
  };
  return section(
    t("連結", "Links"),
    links.node,
    form(
      make,
      t("產生連結", "Make a link"),
      h(
        "div.fields.narrow",
        field(t("角色", "Role"), role),
        field(t("給誰", "For"), holder),
        field(
          t("有效日數", "Days"),
          input("days", { type: "number", value: 30, min: 0.01, max: 366, step: "any", required: true }),
        ),
      ),
      saving,
    ),
  );
}

/** @param {import("./parts.js").Context} context */
export function publicSection({ api, link, follow, refresh }) {
  const save = ({ delay = undefined, ...ticks }) => api.put("public", { ...ticks, delay: delay && Number(delay) });
  const delay = input("delay", { type: "number", min: 0, max: 3600, step: "any", required: true });
  const form = settingsForm(
    { save, refresh },
    tick("on", t("向公眾開放", "Open to the public"), false),
    link.role === "admin" && tick("relayed", t("同時傳送至轉播伺服器", "Also send it to the relays"), false),
    h(
      "div.fields.narrow",
      field(t("延遲（秒）", "Delay in seconds"), delay, t("封存及匿名令即時生效。", "Seals and orders apply at once.")),
    ),
  );
  follow(({ settings }) =>
    form.follow({ on: settings.public, relayed: settings.relayed, delay: String(settings.public_delay) }),
  );
  return section(t("公眾即時謄本", "The public feed"), form.node);
}
