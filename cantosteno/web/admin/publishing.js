// The finished transcript: certifying it, and exporting it.

import { exportForm } from "../reader/exporting.js";
import { checkGap } from "../shared/hold.js";
import { button, dateAndTime, field, form, h, input, section, t, table, tick } from "../shared/ui.js";
import { NOTHING_MISSING, REASONS, citation } from "../shared/words.js";

export async function certificateSection({ api, details, refresh }) {
  const { certificates, unresolved, places } = await api.get("certificates");
  const { margin } = details;
  const certify = ({ certifier, accept }) => api.post("certificates", { certifier, accept: accept ? unresolved : 0 }).then(refresh);
  const revision = ({ revision: number, certifier, time, errata, hash }) => [number, certifier, dateAndTime(time), errata, h("span.secret", hash)];
  const check = ({ id, reasons }) => reasons.includes("gap") && button(NOTHING_MISSING, () => checkGap(api, id).then(refresh));
  const place = (each) => [citation(each, margin), each.text, each.reasons.map((reason) => REASONS[reason]).join("、"), check(each)];
  return section(
    t("核證", "Certify"),
    h("p.quiet", t("核證後頁碼及行號固定。其後更正再核證，即成新版本並附勘誤表。", "Certifying freezes the pages. Certifying again after corrections makes a revision with errata.")),
    table([t("版本", "Revision"), t("核證人", "Certifier"), t("時間", "Time"), t("勘誤", "Errata"), t("紀錄雜湊值", "Record hash")], certificates.map(revision)),
    unresolved > 0 && h("div.scrolling", { tabIndex: 0 }, table([t("位置", "Line"), t("文字", "Text"), t("未解決原因", "Unresolved"), ""], places.map(place))),
    form(
      certify,
      t("核證", "Certify"),
      h("div.fields", field(t("核證人", "Certifier"), input("certifier", { required: true }))),
      unresolved > 0 && tick("accept", t(`接受 ${unresolved} 處未解決`, `Accept the ${unresolved} unresolved places`), false, { required: true }),
    ),
  );
}

export const exportSection = ({ api, link }) => link.may_save && section(t("匯出", "Export"), exportForm(api, link.role));
