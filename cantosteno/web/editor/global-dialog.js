// @ts-check
// The dialog for a global. The first Enter shows every place, and the second changes those ticked.

import { quoted } from "../reader/finding.js";
import { CONFLICT } from "../shared/api.js";
import { button, choice, dialog, field, fill, form, h, input, t, table, tick, toast } from "../shared/ui.js";
import { citation, textOf } from "../shared/words.js";
import { Ticks } from "./ticks.js";

const PREVIEW = t("預覽", "Preview");
const WAYS = { sound: t("按讀音（漢字或粵拼）", "Sound (characters or Jyutping)"), text: t("按文字", "Text") };
const CROSSES = t("跨越封存邊界，不能取代", "Crosses a seal's edge, so it cannot be changed");

function whyUnticked({ chosen, ordinary }) {
  if (chosen) return t("已由人手選定", "A person's choice");
  return ordinary && t("常用詞，只是同音", "A common word that only sounds the same");
}

// `offered` is a word that has just been corrected, whose other places are to be shown at once.
export async function askForGlobal(editor, offered) {
  const { tokens } = editor.cursor;
  const standing = await editor.api.get("globals");
  const ticks = new Ticks();
  const list = h("ol.matches");
  const all = tick("", t("全選", "Tick all"), false, { onchange: ({ target }) => set(ticks.places, target.checked) });
  all.hidden = true;
  let preview;

  async function submit({ by, find, replacement, onward }) {
    const wanted = { by, find, replacement };
    if (preview?.of !== JSON.stringify(wanted)) return showPreview(wanted);
    const change = { ...wanted, places: ticks.ids, seen: preview.seen, onward: Boolean(onward) };
    try {
      const { places: count } = await editor.sendFrom(box, () => editor.edit("globals", change));
      toast(t(`已取代 ${count} 處。Ctrl+Z 可復原。`, `${count} changed. Ctrl+Z undoes it.`));
    } catch (error) {
      // After a lost reply the preview stays, so that trying again sends the very same change.
      if (error.status === CONFLICT) await showPreview(wanted);
      throw error;
    }
  }

  async function showPreview(wanted) {
    const { places, crossing, seen } = await editor.api.post("globals/preview", wanted);
    if (editor.seen < seen) await editor.transcript.catchUp(); // The reply can overtake word of a move.
    await editor.transcript.findMoves(ticks.decidedIds);
    ticks.follow(editor.transcript.currentId);
    preview = { of: JSON.stringify(wanted), seen };
    ticks.places = places;
    const open = (place) => row(place, whyUnticked(place), { onchange: ({ target }) => set([place], target.checked) });
    fill(
      list,
      places.map(open),
      crossing.map((place) => row(place, CROSSES, { disabled: true })),
    );
    drawTicks();
  }

  function row(place, why, properties) {
    const cited = h("span.citation", citation(place, editor.transcript.margin));
    return h("li", tick("", [cited, h("span", quoted(place)), why && h("small.quiet", why)], false, properties));
  }

  function set(places, isTicked) {
    ticks.set(places, isTicked);
    drawTicks();
  }

  function drawTicks() {
    const [count, found] = [ticks.ids.length, ticks.places.length];
    const boxes = list.querySelectorAll("input");
    for (const [index, place] of ticks.places.entries()) boxes[index].checked = ticks.has(place);
    Object.assign(all.firstChild, { checked: count === found, indeterminate: count > 0 && count < found });
    all.hidden = !found;
    const replace = t(`取代 ${count} 處（找到 ${found} 處）`, `Replace ${count} of ${found}`);
    box.querySelector("[type=submit]").textContent = preview ? replace : PREVIEW;
  }

  function dropPreview() {
    preview = undefined;
    ticks.places = [];
    fill(list);
    drawTicks();
  }

  async function takeBack(event) {
    const outcome = await editor.sendFrom(box, () => editor.undo(event));
    toast(outcome || t("已復原。", "Undone."));
  }

  const isSpoken = offered || (tokens.length > 1 && tokens.every(({ sounds }) => sounds));
  const replacement = input("replacement", { value: offered?.replacement ?? textOf(tokens).trim() });
  const fields = h(
    "div.fields",
    { oninput: dropPreview },
    field(t("尋找", "Find"), input("find", { required: true, value: offered?.find ?? textOf(tokens).trim() })),
    field(t("方式", "By"), choice("by", WAYS, isSpoken ? "sound" : "text")),
    field(t("改為", "Replace with"), replacement),
  );
  const onward = tick("onward", t("之後寫的也取代", "Also change what is written later"), !offered);
  const undo = (event) => button(t("復原", "Undo"), () => takeBack(event));
  const inForce = standing.map((each) => [each.find, each.replacement, undo(each.event)]);
  const box = dialog(
    t("全文取代", "Global"),
    form(submit, PREVIEW, fields, onward, all, list),
    table([t("生效中", "In force"), t("改為", "Becomes"), ""], inForce),
  );
  if (tokens.length || offered) replacement.select();
  if (offered) await showPreview({ by: "sound", find: offered.find, replacement: offered.replacement });
}
