// The words for what the server names, in the page's language.

import { t } from "./ui.js";

export const ROLES = {
  admin: t("管理員", "Admin"),
  reporter: t("速記員", "Reporter"),
  editor: t("編輯", "Editor"),
  bench: t("法官", "Bench"),
  counsel: t("律師", "Counsel"),
  public: t("公眾", "Public"),
};

export const STATES = {
  sitting: t("審訊中", "Sitting"),
  "off-record": t("不作記錄", "Off the record"),
  recess: t("休庭", "In recess"),
  closed: t("已結束", "Closed"),
};

export const LANGUAGES = {
  zh: t("中文（書面語）", "Standard Chinese"),
  yue: t("粵語", "Cantonese"),
  ko: t("韓文", "Korean"),
};

export const REASONS = {
  doubt: t("存疑", "Doubtful"),
  lazy: t("懶音", "Read as a lazy sound"),
  meaning: t("另一同音字會改變意思", "A sound-alike would change the meaning"),
  misstroke: t("或按錯鍵", "Possible misstroke"),
  name: t("人名", "Name to check"),
  marked: t("速記員標記", "Marked by the reporter"),
  "after-gap": t("緊接中斷", "First after a gap"),
  global: t("同音，未必應全文取代", "A global by sound may or may not be meant here"),
  untimed: t("書寫時間不明", "Written at an unknown time"),
  raw: t("未譯", "Untranslated"),
  gap: t("紀錄中斷", "Gap in the record"),
};

export const GAPS = {
  damage: t("訊號受損，或有遺漏", "Signal damaged"),
  outage: t("速記機斷線，或有遺漏", "Writer disconnected"),
  restart: t("伺服器中斷，或有遺漏", "Server interrupted"),
  joined: t("速記機接駁前，或有遺漏", "Before the writer joined"),
  detached: t("速記機被移除，或有遺漏", "Writer detached"),
  unheard: t("速記員的電腦斷線，或有遺漏", "Reporter's computer cut off"),
};

export const EDIT_KINDS = {
  typed: t("改寫", "typed"),
  deleted: t("刪除", "deleted"),
  confirmed: t("確認", "confirmed"),
  split: t("分段", "split"),
  joined: t("併段", "joined"),
  speaker: t("更改講者", "speaker changed"),
  global: t("全文取代", "global"),
  "not-a-name": t("並非人名", "not the name"),
  "on-the-record": t("記入紀錄", "put on record"),
  "gap-checked": t("已核對，並無遺漏", "checked, nothing missing"),
  recovered: t("補回筆劃", "recovered notes"),
  retranslated: t("重新翻譯", "translated again"),
  undo: t("復原", "undo"),
};

export const HIDDEN_FROM = {
  counsel: t("律師及公眾", "Counsel and the public"),
  public: t("只限公眾", "The public only"),
};

// Each state of a writer: a word for it, and what to do.
export const WRITERS = {
  none: [t("未設定", "None set"), t("此聆訊未設定速記機。", "This hearing has no writer.")],
  absent: [t("未連接", "Not connected"), t("找不到速記機，請檢查電源和接線。", "The writer is not there. Check its power and cable.")],
  busy: [t("被佔用", "Busy"), t("另一程式正使用速記機。", "Another program has the writer.")],
  denied: [t("無權限", "No permission"), t("伺服器無權開啟速記機。", "The server may not open the writer.")],
  "no-driver": [t("無驅動程式", "No driver"), t("沒有速記機的驅動程式。", "There is no driver for the writer.")],
  ambiguous: [t("多於一部", "More than one"), t("有多於一部速記機，或另一聆訊也用這一部。請重新指定。", "More than one writer fits, or another hearing has the same one. Choose it again.")],
  failed: [t("出錯", "Failed"), t("速記機連線出錯，正在重試。", "The writer's link failed and is being started again.")],
  silent: [t("無回應", "No answer"), t("速記機沒有回應，請檢查通訊協定。", "The writer does not answer. Check its protocol.")],
  garbled: [t("訊號錯亂", "Garbled"), t("收到的訊號無法解讀，請檢查通訊協定。", "Bytes arrive but make no strokes. Check the protocol.")],
  "catching-up": [t("追趕中", "Catching up"), t("正在讀取速記機的檔案，或需數分鐘。請繼續速記，筆劃不會遺失。", "The writer's file is being read, which can take minutes. Keep writing: nothing is lost.")],
  open: [t("已連接", "Connected")],
  writing: [t("書寫中", "Writing")],
};

export const WITHHELD = t("已封存", "Sealed");
export const NEAR_MISS = t("近似匿名令的名字，待編輯決定", "Nearly an anonymised name, and waits for an editor");
export const NOTHING_MISSING = t("已核對，並無遺漏", "Checked, nothing missing");
export const SELECT_FIRST = t("請先選取文字。", "Select some text first.");

// `margin` has each line's number or letter.
export function citation({ page, line }, margin) {
  const mark = margin[line - 1];
  return page ? `${page}${/\d/.test(mark) ? ":" : ""}${mark}` : "";
}

export const textOf = (tokens) => tokens.map(({ text }) => text).join("");

export function wording(tokens) {
  const piece = ({ kind, text }) => (kind ? `[${{ gap: REASONS.gap, withheld: WITHHELD }[kind] ?? (text || REASONS.raw)}]` : text);
  return tokens.map((token) => (token.speaker ? `${token.speaker}：` : "") + piece(token)).join("");
}
