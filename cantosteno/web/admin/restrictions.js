// @ts-check
// What is hidden, and from whom: anonymity orders and sealed passages.

import { ask, button, choice, dateAndTime, field, form, h, input, section, t, table } from "../shared/ui.js";
import { citation, HIDDEN_FROM, wording } from "../shared/words.js";
import { coverageButton, orderForm } from "./orders.js";
import { caseOf, drawnFrom, subject } from "./parts.js";

const MOST_LINES = 200; // Added and off-record lines make a page longer than its margin.

const hiddenFrom = () => field(t("不得披露予", "Hidden from"), choice("hidden_from", HIDDEN_FROM));

/** @param {import("./parts.js").Context} context */
export function restrictionsSection(context) {
  const { api, link, follow, refresh } = context;

  function askToLift(event, title, what) {
    const lift = () => api.delete(`restrictions/${event}`).then(refresh);
    const effect = t("解除後，內容會即時向所有人顯示。", "Everyone will be shown the text at once.");
    ask(title, lift, t("解除", "Lift it"), subject(caseOf(context), what), h("p", effect));
  }

  const headings = [t("不得披露予", "Hidden from"), t("發出", "Made"), ""];
  const rest = ({ event, hidden_from, author, time }, title, what) => [
    HIDDEN_FROM[hidden_from],
    h("small.quiet", `${dateAndTime(time)} ${author}`),
    ["admin", "bench"].includes(link.role) && button(t("解除", "Lift"), () => askToLift(event, title, what)),
  ];
  const extent = ({ start, end }) => `${start.citation} – ${end?.citation ?? t("進行中", "still running")}`;
  const orderRow = (order) => [
    order.name,
    order.alias,
    coverageButton(api, order),
    ...rest(order, t("解除匿名令", "Lift the order"), `${order.name} (${order.alias})`),
  ];
  const sealRow = (seal) => [extent(seal), ...rest(seal, t("解除封存", "Lift the seal"), extent(seal))];
  const orders = drawnFrom((all) => table([t("姓名", "Name"), t("代號", "Alias"), "", ...headings], all.map(orderRow)));
  const seals = drawnFrom((all) => table([t("範圍", "Lines"), ...headings], all.map(sealRow)));
  follow(async () => {
    const inForce = await api.get("restrictions");
    orders.show(inForce.orders);
    seals.show(inForce.seals);
  });

  return [
    section(
      t("匿名令", "Anonymity orders"),
      h(
        "p.quiet",
        t(
          "匿名令涵蓋一個人名字的各種叫法，同音字也會遮蓋。",
          "An order covers a person, in every form of the name, and whatever sounds the same.",
        ),
      ),
      orders.node,
      orderForm(api, hiddenFrom(), refresh),
    ),
    section(t("封存段落", "Sealed passages"), seals.node, sealForm(context)),
  ];
}

function sealForm(context) {
  const { api, follow, refresh } = context;

  async function lineAt(written) {
    const [, page, mark] =
      written
        .normalize("NFKC")
        .toUpperCase()
        .match(/^\s*(\d+)\s*[:\s]?\s*(\d+|[A-V])\s*$/) ?? [];
    const { lines = [] } = page ? await api.get("lines", { page, before: 0, after: MOST_LINES }) : {};
    const { margin } = context.details;
    const found = lines.filter(
      (line) => line.page === Number(page) && margin[line.line - 1] === mark && line.tokens.length,
    );
    if (!found.length) throw new Error(t(`沒有 ${written} 這一行。`, `There is no line ${written}.`));
    return found.flatMap((line) => line.tokens);
  }

  // Citations move in a draft, so the words are shown before they are sealed.
  async function askToSeal({ from, to, hidden_from }, node) {
    const { seen } = await api.get("restrictions"); // The bench gets none with its lines.
    const [first, last] = [await lineAt(from), await lineAt(to || from)];
    async function seal() {
      await api.post("seals", { first: first[0].id, last: last.at(-1).id, seen, hidden_from });
      node.reset();
      await refresh();
    }
    ask(
      t("封存", "Seal"),
      seal,
      t("封存", "Seal"),
      h("blockquote", wording(first), first[0].id !== last[0].id && [" … ", wording(last)]),
    );
  }

  const [from, to] = [input("from", { required: true }), input("to")];
  follow(({ margin }) => {
    from.placeholder = to.placeholder = citation({ page: 12, line: 3 }, margin);
  });
  return form(
    askToSeal,
    t("封存", "Seal"),
    h("div.fields.narrow", field(t("由", "From"), from), field(t("至", "To"), to), hiddenFrom()),
  );
}
