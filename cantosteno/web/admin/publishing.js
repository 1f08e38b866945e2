// @ts-check
// The finished transcript: certifying it, and exporting it.

import { exportForm } from "../reader/exporting.js";
import { checkGap } from "../shared/hold.js";
import { changeButton, dateAndTime, field, form, h, input, section, t, table, tick } from "../shared/ui.js";
import { NOTHING_MISSING, REASONS } from "../shared/words.js";
import { drawnFrom } from "./parts.js";

const revision = ({ revision: number, certifier, time, errata, hash }) => [
  number,
  certifier,
  dateAndTime(time),
  errata,
  h("span.secret", hash),
];

/** @param {import("./parts.js").Context} context */
export function certificateSection({ api, follow, refresh }) {
  let unresolved = 0;
  const certify = ({ certifier, accept }) =>
    api.post("certificates", { certifier, accept: accept ? unresolved : 0 }).then(refresh);
  const check = ({ id, reasons }) =>
    reasons.includes("gap") && changeButton(NOTHING_MISSING, () => checkGap(api, id).then(refresh));
  const place = (each) => [
    each.citation,
    each.text,
    each.reasons.map((reason) => REASONS[reason]).join("、"),
    check(each),
  ];
  const revisions = drawnFrom((all) =>
    table(
      [
        t("版本", "Revision"),
        t("核證人", "Certifier"),
        t("時間", "Time"),
        t("勘誤", "Errata"),
        t("紀錄雜湊值", "Record hash"),
      ],
      all.map(revision),
    ),
  );
  const places = drawnFrom(
    (all) => table([t("位置", "Line"), t("文字", "Text"), t("未解決原因", "Unresolved"), ""], all.map(place)),
    h("div.scrolling.drawn", { tabIndex: 0 }),
  );
  // It is drawn again, unticked, when the places change: nobody accepts what they have not seen.
  const acceptance = drawnFrom(
    ([count]) =>
      count > 0 &&
      tick("accept", t(`接受 ${count} 處未解決`, `Accept the ${count} unresolved places`), false, { required: true }),
  );
  follow(async () => {
    const certification = await api.get("certificates");
    unresolved = certification.unresolved;
    revisions.show(certification.certificates);
    places.show(certification.places);
    acceptance.show([unresolved, certification.places.map(({ id }) => id)]);
  });
  return section(
    t("核證", "Certify"),
    h(
      "p.quiet",
      t(
        "核證後頁碼及行號固定。其後更正再核證，即成新版本並附勘誤表。",
        "Certifying freezes the pages. Certifying again after corrections makes a revision with errata.",
      ),
    ),
    revisions.node,
    places.node,
    form(
      certify,
      t("核證", "Certify"),
      h("div.fields", field(t("核證人", "Certifier"), input("certifier", { required: true }))),
      acceptance.node,
    ),
  );
}

/** @param {import("./parts.js").Context} context */
export const exportSection = ({ api, link }) =>
  link.may_save && section(t("匯出", "Export"), exportForm(api, link.role));
