// Setting a hearing up: its case, its speakers, and where its strokes come from.

import { upload } from "../reporter/reporter.js";
import { ask, button, choice, dialog, field, form, h, input, saved, section, t, table, toast } from "../shared/ui.js";

const PROTOCOLS = ["gemini-pr", "tx-bolt", "procat", "passport", "stentura", "stenograph", "plover-hid"];
const DOMAINS = { court: t("一般", "General"), traffic: t("交通", "Traffic"), assault: t("襲擊", "Assault"), robbery: t("搶劫", "Robbery") };
const MARGINS = { numbers: t("數字 1–25", "Numbered 1–25"), letters: t("字母 A–V", "Lettered A–V") };

const listed = (text) => text.split(/[\n,，、;；]/).map((each) => each.trim()).filter(Boolean);
const particulars = ({ names, terms, ...rest }) => ({ ...rest, names: listed(names), terms: listed(terms) });

function particularsFields(settings, domains) {
  const text = (name, label) => field(label, input(name, { value: settings[name] ?? "" }));
  const list = (name, label) => field(label, h("textarea", { name, rows: 3, value: (settings[name] ?? []).join("、") }));
  return h(
    "div.fields",
    text("case_number", t("案件編號", "Case number")),
    text("title", t("案件名稱", "Title")),
    text("court", t("法院", "Court")),
    text("judge", t("主審法官", "Judge")),
    field(t("案件類別", "Domain"), choice("domain", Object.fromEntries(domains.map((each) => [each, DOMAINS[each] ?? each])), settings.domain ?? "court")),
    field(t("行號", "Lines"), choice("margin", MARGINS, settings.margin)),
    list("names", t("人名", "Names")),
    list("terms", t("地名及術語", "Places and terms")),
  );
}

export async function askForHearing(server, onOpened) {
  const { domains, theories } = await server.get("choices");
  const open = async (values) => onOpened((await server.post("hearings", particulars(values))).hearing);
  const fields = particularsFields({}, domains);
  fields.append(field(t("速記法", "Theory"), choice("theory", theories)));
  ask(t("開啟新聆訊", "Open a hearing"), open, t("開啟", "Open"), fields);
}

export function particularsSection({ api, details }) {
  const save = (values) => api.patch(particulars(values)).then(saved);
  return section(t("案件資料", "Particulars"), form(save, t("儲存", "Save"), particularsFields(details.settings, details.domains)));
}

export function speakersSection({ api, details, refresh }) {
  const { usual_speakers: usual, settings } = details;
  const strokes = Object.keys({ ...usual, ...settings.speakers });

  async function save({ stroke, label, ...labels }) {
    const given = [...Object.entries(labels), [stroke, label]].map((pair) => pair.map((each) => each.trim()));
    await api.patch({ speakers: Object.fromEntries(given.filter(([, each]) => each)) });
    await refresh();
    saved();
  }
  const row = (each) => field(h("span.steno", each), input(each, { value: settings.speakers[each] ?? "", placeholder: usual[each] ?? "", maxLength: 20 }));
  return section(
    t("講者及筆劃", "Speakers and their strokes"),
    h("p.quiet", t("改動由下一筆起生效，已寫的稱呼不變。", "A change applies from the next stroke. Labels already written stay.")),
    form(
      save,
      t("儲存", "Save"),
      h("div.fields.narrow", strokes.map(row)),
      h("div.fields", field(t("另一筆劃", "Another stroke"), input("stroke")), field(t("稱呼", "Its label"), input("label", { maxLength: 20 }))),
    ),
  );
}

export async function writerSection(context) {
  return [!context.link.hearing && (await portSection(context)), context.link.role === "admin" && agentSection(context), dictionarySection(context)];
}

async function portSection({ api, server, details, refresh }) {
  const { port = "", protocol, baud, quiet_ms } = details.settings.writer ?? {};
  const ports = h("datalist", { id: "ports" }, (await server.get("ports")).map((each) => h("option", { value: each.port }, each.description)));
  const portBox = input("port", { value: port, placeholder: "/dev/ttyACM0" });
  portBox.setAttribute("list", "ports");
  const attach = (values) => api.put("writer", { ...values, quiet_ms, baud: Number(values.baud) || null }).then(refresh);
  const node = form(
    attach,
    t("接駁", "Attach"),
    h(
      "div.fields",
      field(t("連接埠", "Port"), portBox),
      field(t("通訊協定", "Protocol"), choice("protocol", PROTOCOLS, protocol)),
      field(t("鮑率", "Baud"), input("baud", { type: "number", value: baud ?? "", placeholder: t("預設", "The usual") })),
    ),
    ports,
  );
  if (protocol) node.lastChild.append(button(t("移除", "Detach"), () => api.delete("writer").then(refresh)));
  return section(t("接在伺服器的速記機", "A writer on the server"), node);
}

function agentSection({ api }) {
  const title = t("速記員電腦上的代理", "An agent on the reporter's laptop");
  const advice = t("請私下交給速記員，填入代理設定的 agent.key。", "Hand it over privately, for agent.key in the agent's configuration.");
  const pair = async () => dialog(title, h("p.secret", (await api.post("agents")).key), h("p.quiet", advice));
  return section(title, h("div.actions", button(t("產生密鑰", "Make a key"), pair)));
}

function dictionarySection({ api, details, refresh }) {
  const shelves = { job: t("本案", "Job"), personal: t("個人", "Personal"), english: t("英文", "English") };
  const row = ({ shelf, reporter, path }) => [
    shelves[shelf],
    reporter,
    path.startsWith("/") ? path : button(t("移除", "Remove"), () => api.delete(`dictionaries/${shelf}`, { reporter }).then(refresh)),
  ];
  async function load({ shelf, reporter, file }) {
    const report = await upload(api, shelf, file, reporter);
    await refresh();
    toast(report);
  }
  return section(
    t("字典", "Dictionaries"),
    table([t("類別", "Kind"), t("速記員", "Reporter"), ""], details.settings.dictionaries.map(row)),
    form(
      load,
      t("載入", "Load"),
      h(
        "div.fields",
        field(t("類別", "Kind"), choice("shelf", shelves)),
        field(t("速記員", "Reporter"), input("reporter", { value: details.settings.reporter })),
        field("JSON / RTF", input("file", { type: "file", accept: ".json,.rtf", required: true })),
      ),
    ),
  );
}
