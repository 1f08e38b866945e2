// The bar that asks an officer of the court to decide, while counsel and the public are made to wait.

import { CONFLICT, WRITING_ROLES } from "./api.js";
import { ask, attempt, button, changeButton, choice, clock, field, fill, h, t, tick, toast } from "./ui.js";
import { GAPS, HIDDEN_FROM, NOTHING_MISSING } from "./words.js";

const LATEST = Number.MAX_SAFE_INTEGER;
const CAUSES = {
  gap: t("或有筆劃遺漏，其中可能有封存指令。", "Strokes may have been lost, and a seal may have been among them."),
  misstroke: t("有一個未譯筆劃，與封存或不作記錄只差一鍵。", "An untranslated stroke is one key away from a seal or from going off the record."),
  late: t("有筆劃或指令遲到，這段內容可能應予封存或不作記錄。", "Strokes or a command arrived late, so this may have been written under a seal or off the record."),
  unbegun: t(
    "速記員結束了一段從未開始的封存或不作記錄。這段內容很可能不應披露，現已收回。",
    "The reporter ended a seal, or a time off the record, that never began. This passage was probably meant to be hidden, and has been withdrawn.",
  ),
};

// A gap can only be there or be checked already, so no `seen` could be out of date.
export const checkGap = (api, id) => api.post("gap-checks", { first: id, last: id, seen: LATEST });

// `jump(id)` shows a place in the transcript, and `onDone()` follows each decision.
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
      hold.gaps.length > 0 && WRITING_ROLES.includes(role) && button(NOTHING_MISSING, () => askAboutGaps(api, hold, onDone)),
      button(t("封存這段", "Seal it"), () => askToSeal(api, hold), { looks: isLikelySecret && "primary" }),
      changeButton(isLikelySecret ? t("繼續，並向律師顯示", "Go on, and show it to counsel") : t("繼續", "Go on"), goOn, { key: "Alt+O" }),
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
    await onDone();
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
function askAboutGaps(api, { gaps }, onDone) {
  async function check(ticked) {
    // After a failure part of the way through, those that were checked are no longer gaps.
    for (const id of Object.keys(ticked)) await checkGap(api, Number(id)).catch((error) => error.code === "no-gap" || Promise.reject(error));
    await onDone();
  }
  const row = ({ id, cause, time, citation }) => tick(id, [h("span.citation", citation), `${GAPS[cause]} ${clock(time)}`], true);
  const advice = t("你的核對會記入紀錄。如再無其他原因要等候，律師及公眾的謄本便會繼續。", "Your check goes in the record. Counsel and the public then go on, unless there is another reason to wait.");
  ask(NOTHING_MISSING, check, t("並無遺漏", "Nothing is missing"), h("p", advice), ...gaps.map(row)).querySelector("[type=submit]").focus();
}
