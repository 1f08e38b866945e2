// @ts-check
// The buttons that connect a writer to this computer, and what to do in each of its states.

import { button, dialog, h, say, t } from "../../shared/ui.js";
import { DEVICE_KINDS } from "./device-kinds.js";

const CONNECT = t("接駁", "Connect");
const IN_ANOTHER_TAB = t("此瀏覽器的另一分頁正使用速記機。", "Another tab of this browser has the writer.");
const ASK_FOR_TEST_STROKE = t(
  "請在速記機寫一次 TPAT 作測試，此筆不入紀錄。",
  "Write TPAT once to test the writer. It is not recorded.",
);
const LOOKING = t("正在辨認速記機…", "Looking for the writer…");
// A Stentura answers within this time. It needs no test stroke, and one that it was given would be recorded.
const LOOKING_MS = 2500;
const KINDS = {
  serial: [t("USB 或串列埠", "USB or serial port"), "Gemini PR, TX Bolt, ProCAT, Passport, Stentura"],
  hid: ["Plover HID", t("USB 或藍牙", "USB or Bluetooth")],
};
const PROTOCOLS = {
  "gemini-pr": "Gemini PR",
  "tx-bolt": "TX Bolt",
  procat: "ProCAT",
  passport: "Passport",
  stentura: "Stentura",
  "plover-hid": "Plover HID",
};
const ADVICE = {
  off: t("插在這部電腦的速記機", "A writer on this computer"),
  "other-tab": IN_ANOTHER_TAB,
  absent: t(
    "找不到速記機。請插好；如仍找不到，請按「接駁」。",
    "The writer is not there. Plug it in, and press Connect if it is still not found.",
  ),
  busy: t(
    "無法開啟速記機。請關閉 Plover 或其他速記軟件。",
    "The writer cannot be opened. Close Plover or any CAT software.",
  ),
  ambiguous: t("有兩部相同的速記機，請按「接駁」選擇。", "Two writers look alike. Press Connect to choose one."),
};

/** @param {import("./plugged-writer.js").PluggedWriter} writer */
export function writerControl(writer) {
  const words = h("p", { role: "status" });
  const connect = button(CONNECT, () => offerKinds(writer));
  const disconnect = button(t("中斷", "Disconnect"), () => writer.disconnect());
  const node = h("div", { id: "plug" }, words, connect, disconnect);
  let asking;

  function show() {
    const { state, protocol, misses } = writer;
    node.dataset.state = state === "open" && !protocol ? "detecting" : state;
    const advice = ADVICE[state] ?? PROTOCOLS[protocol] ?? (misses ? askAgain(misses) : LOOKING);
    say(words, advice);
    clearTimeout(asking);
    if (advice === LOOKING) asking = setTimeout(() => say(words, ASK_FOR_TEST_STROKE), LOOKING_MS);
    connect.hidden = state === "open" || state === "other-tab";
    disconnect.hidden = state === "off" || state === "other-tab";
  }
  writer.addEventListener("change", show);
  show();
  return node;
}

function askAgain(misses) {
  return t(`未能認出（${misses}），請再寫 TPAT。`, `That was not recognised (${misses}). Write TPAT again.`);
}

function offerKinds(writer) {
  const choose = (kind) => async () => {
    if (!(await writer.connect(kind))) throw new Error(IN_ANOTHER_TAB);
    node.close();
  };
  const kinds = Object.entries(KINDS).filter(([kind]) => DEVICE_KINDS[kind].isAvailable());
  const offers = kinds.map(([kind, [label, hint]]) => h("div.field", button(label, choose(kind)), h("small", hint)));
  const node = dialog(
    t("接駁速記機", "Connect a writer"),
    h("div.stack", offers.length ? offers : h("p", whatToUse())),
  );
}

function whatToUse() {
  if (!isSecureContext)
    return t(
      "瀏覽器只容許加密的網頁使用速記機。請向法庭索取以 https:// 開頭的連結。",
      "A browser lets only an encrypted page use a writer. Ask the court for a link that starts with https://.",
    );
  return t(
    "此瀏覽器不能使用速記機。請在電腦上用 Chrome 或 Edge 開啟此連結。",
    "This browser cannot use a writer. Open this link in Chrome or Edge on a computer.",
  );
}
