// The bar that asks an officer of the court to decide, while counsel and the public are made to wait.

import { CONFLICT, WRITING_ROLES } from "./api.js";
import { ask, attempt, button, choice, clock, field, fill, h, t, tick, toast } from "./ui.js";
import { GAPS, HIDDEN_FROM, NOTHING_MISSING, citation } from "./words.js";

const LATEST = Number.MAX_SAFE_INTEGER;
const MOST_LINES = 200;
const CAUSES = {
  gap: t("或有筆劃遺漏，其中可能有封存指令。", "Strokes may have been lost, and a seal may have been among them."),
  misstroke: t("有一個未譯筆劃，與封存或不作記錄只差一鍵。", "An untranslated stroke is one key away from a seal or from going off the record."),
  late: t("有筆劃遲到，書寫時可能正在封存。", "Strokes arrived late, and may have been written under a seal."),
  unbegun: t(
    "速記員結束了一段從未開始的封存或不作記錄。這段內容很可能不應披露，現已收回。",
    "The reporter ended a seal, or a time off the record, that never began. This passage was probably meant to be hidden, and has been withdrawn.",
  ),
};

// A gap can only be there or be checked already, so no `seen` could be out of date.
export const checkGap = (api, id) => api.post("gap-checks", { first: id, last: id, seen: LATEST });

// `jump(id)` shows a place in the transcript, and `onDone(isSealed)` follows each decision.
export function holdBar(role, jump, onDone = () => {}) {
  const node = h("div", { id: "hold", hidden: true });
  let drawn;
  let goOn;

  function show(api, { hold, waiting }) {
    const key = JSON.stringify([hold, waiting]);
    if (key === drawn) return;
    drawn = key;
    node.hidden = !hold;
    goOn = hold && (() => decide(api, hold, { decision: "go-on" }));
    fill(node, hold && draw(api, hold, waiting));
  }

  function draw(api, hold, waiting) {
    const { cause, first, citation: line } = hold;
    const title = waiting
      ? t(`律師及公眾正等候決定（由 ${line} 起）`, `Counsel and the public are waiting, from line ${line}`)
      : t(`律師及公眾將要等候決定（由 ${line} 起）`, `Counsel and the public will have to wait, from line ${line}`);
    const effect = t("按「繼續」，律師及公眾便會看到這段內容。", "Going on shows this passage to counsel and the public.");
    const isLikelySecret = cause === "unbegun";
    const actions = [
      button(t(`前往 ${line}`, `Go to ${line}`), () => jump(first)),
      cause === "gap" && WRITING_ROLES.includes(role) && button(NOTHING_MISSING, () => askAboutGaps(api, hold, onDone)),
      button(t("封存這段", "Seal it"), () => askToSeal(api, hold), { looks: isLikelySecret && "primary" }),
      button(isLikelySecret ? t("繼續，並向律師顯示", "Go on, and show it to counsel") : t("繼續", "Go on"), goOn, { key: "Alt+O" }),
    ];
    return [h("div", { role: "alert" }, h("h2", title), h("p", CAUSES[cause], " ", h("strong", effect))), h("div.actions", actions)];
  }

  // The decision is about the hold that the person was shown, whatever has come since.
  async function decide(api, { seen }, ruling) {
    try {
      await api.post("decisions", { ...ruling, seen });
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      document.querySelector("dialog[open]")?.close();
      toast(t("未有執行：已有人作出決定，或有新的原因要等候。", "Nothing was done: someone has decided already, or there is a new reason to wait."), true);
    }
    await onDone(ruling.decision === "seal");
  }

  function askToSeal(api, hold) {
    const extent = hold.last
      ? t(`封存由 ${hold.citation} 起正在等候的一段。`, `This seals the passage that is waiting, from line ${hold.citation}.`)
      : t(`由 ${hold.citation} 起封存，直至速記員結束封存。`, `This seals everything from line ${hold.citation}, until the reporter ends the seal.`);
    const hiddenFrom = field(t("不得披露予", "Hidden from"), choice("hidden_from", HIDDEN_FROM), t("只有法官或管理員可以解除。", "Only the bench or an admin can lift it."));
    const seal = ({ hidden_from }) => decide(api, hold, { decision: "seal", hidden_from });
    ask(t("封存這段", "Seal it"), seal, t("封存", "Seal"), h("p", extent), hiddenFrom).querySelector("[type=submit]").focus();
  }

  // With Alt, the key is no part of a steno chord and types nothing in the editor's box.
  addEventListener("keydown", (event) => {
    const isOurs = event.code === "KeyO" && event.altKey && !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (!isOurs || !goOn || !node.isConnected || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat) attempt(goOn);
  });

  return { node, show };
}

// Each gap is named, so that nobody vouches for one that they have not looked into.
async function askAboutGaps(api, hold, onDone) {
  const [{ margin }, gaps] = await Promise.all([api.get(""), gapsOf(api, hold)]);
  if (!gaps.length) throw new Error(t("這裏沒有可核對的中斷。請選擇繼續或封存。", "There is no gap to check here. Go on, or seal it."));
  async function check(ticked) {
    for (const id of Object.keys(ticked)) await checkGap(api, Number(id));
    await onDone(false);
  }
  const row = ({ id, text, time, line }) => tick(id, [h("span.citation", citation(line, margin)), `${GAPS[text]} ${clock(time)}`], true);
  const advice = t("你的核對會記入紀錄。如再無其他原因要等候，律師及公眾的謄本便會繼續。", "Your check goes in the record. Counsel and the public then go on, unless there is another reason to wait.");
  ask(NOTHING_MISSING, check, t("並無遺漏", "Nothing is missing"), h("p", advice), ...gaps.map(row)).querySelector("[type=submit]").focus();
}

// A hold starts after its first gap, and after any of the court's own notes that follow that gap.
async function gapsOf(api, { first }) {
  const places = [{ at: first, before: 20, after: MOST_LINES }, { before: MOST_LINES }];
  const stretches = await Promise.all(places.map((place) => api.get("lines", place)));
  const found = stretches.flatMap(({ lines }) => lines).flatMap((line) => line.tokens.map((token) => [token.id, { ...token, line }]));
  const tokens = [...new Map(found).values()].sort((a, b) => a.id - b.id);
  const lastSaid = tokens.findLastIndex(({ id, kind, line }) => id < first && kind !== "gap" && !line.style && !line.off_record);
  return tokens.slice(lastSaid + 1).filter(({ kind }) => kind === "gap");
}
