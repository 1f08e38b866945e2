// @ts-check
// Where a hearing's strokes come from, and the dictionaries that read them.

import { upload } from "../reporter/hand-over.js";
import { settingsForm } from "../shared/settings-form.js";
import {
  agreed,
  ask,
  attempt,
  button,
  changeButton,
  choice,
  dialog,
  field,
  fill,
  form,
  h,
  input,
  section,
  t,
  table,
  toast,
} from "../shared/ui.js";
import { caseOf, drawnFrom, subject } from "./parts.js";

const PROTOCOLS = ["gemini-pr", "tx-bolt", "procat", "passport", "stentura", "stenograph", "plover-hid"];
const SHELVES = { job: t("本案", "Job"), personal: t("個人", "Personal"), english: t("英文", "English") };

/** @param {import("./parts.js").Context} context */
export function portSection(context) {
  const { api, server, link, follow, refresh } = context;
  if (link.hearing) return null; // Only the whole server's admin may use the server's ports.
  const ports = h("datalist", { id: "ports" });
  const listPorts = async () =>
    fill(
      ports,
      (await server.get("ports")).map((each) => h("option", { value: each.port }, each.description)),
    );
  const portBox = input("port", { placeholder: "/dev/ttyACM0", onfocus: () => attempt(listPorts) });
  portBox.setAttribute("list", "ports");

  function loss() {
    const { settings, status } = context.details;
    const effect = ["sitting", "off-record"].includes(status.state)
      ? t(
          "聆訊正在進行。這部速記機之後寫的都會遺失，謄本會標示中斷，律師及公眾須等候。",
          "The hearing is sitting. Whatever is then written on this machine is lost, the transcript shows a gap, and counsel and the public wait.",
        )
      : t("這部速記機之後寫的不會記錄。", "Nothing more that is written on this machine will be recorded.");
    return [subject(caseOf(context), settings.writer?.port, settings.writer?.protocol), h("p", effect)];
  }

  // The server takes a writer whole, so the changes go over what it has now.
  async function attach(changes, all) {
    if (
      context.details.settings.writer &&
      !(await agreed(t("更換速記機", "Change the writer"), t("更換", "Change it"), ...loss()))
    )
      return false;
    const { port, protocol, baud, quiet_ms } = { ...all, ...(await api.get("")).settings.writer, ...changes };
    return api.put("writer", { port, protocol, quiet_ms, baud: Number(baud) || null });
  }

  const { node, follow: show } = settingsForm(
    { save: attach, refresh, submitLabel: t("接駁", "Attach") },
    h(
      "div.fields",
      field(t("連接埠", "Port"), portBox),
      field(t("通訊協定", "Protocol"), choice("protocol", ["", ...PROTOCOLS], "", { required: true })),
      field(t("鮑率", "Baud"), input("baud", { type: "number", placeholder: t("預設", "The usual") })),
    ),
    ports,
  );
  const detach = button(t("移除", "Detach"), () =>
    ask(
      t("移除速記機", "Detach the writer"),
      () => api.delete("writer").then(refresh),
      t("移除", "Detach it"),
      ...loss(),
    ),
  );
  node.lastChild.append(detach);
  follow(({ settings: { writer } }) => {
    show({ port: writer?.port ?? "", protocol: writer?.protocol ?? "", baud: String(writer?.baud ?? "") });
    detach.hidden = !writer;
  });
  return section(t("接在伺服器的速記機", "A writer on the server"), node);
}

/** @param {import("./parts.js").Context} context */
export function agentSection({ api }) {
  const title = t("速記員電腦上的代理", "An agent on the reporter's laptop");
  const advice = t(
    "請私下交給速記員，填入代理設定的 agent.key。",
    "Hand it over privately, for agent.key in the agent's configuration.",
  );
  const pair = async () => dialog(title, h("p.secret", (await api.post("agents")).key), h("p.quiet", advice));
  return section(title, h("div.actions", changeButton(t("產生密鑰", "Make a key"), pair)));
}

/** @param {import("./parts.js").Context} context */
export function dictionarySection({ api, follow, refresh }) {
  function askToRemove({ shelf, reporter }) {
    const remove = () => api.delete(`dictionaries/${shelf}`, { reporter }).then(refresh);
    ask(t("移除字典", "Remove the dictionary"), remove, t("移除", "Remove it"), subject(SHELVES[shelf], reporter));
  }

  async function load({ shelf, reporter, file }, node) {
    const report = await upload(api, shelf, file, reporter);
    node.reset();
    await refresh();
    toast(report);
  }

  const row = (each) => [
    SHELVES[each.shelf],
    each.reporter,
    each.path.startsWith("/") ? each.path : button(t("移除", "Remove"), () => askToRemove(each)),
  ];
  const loaded = drawnFrom((files) => table([t("類別", "Kind"), t("速記員", "Reporter"), ""], files.map(row)));
  const reporter = input("reporter");
  follow(({ settings }) => {
    loaded.show(settings.dictionaries);
    reporter.defaultValue = settings.reporter;
  });
  return section(
    t("字典", "Dictionaries"),
    loaded.node,
    form(
      load,
      t("載入", "Load"),
      h(
        "div.fields",
        field(t("類別", "Kind"), choice("shelf", SHELVES)),
        field(t("速記員", "Reporter"), reporter),
        field("JSON / RTF", input("file", { type: "file", accept: ".json,.rtf", required: true })),
      ),
    ),
  );
}
