// @ts-check
// A learner who is ahead of the lesson may write several of its steps with one chord.

// How many of these steps the chord writes, or 0 if it is wrong. `spelt` is what it means.
export function stepsWritten(steps, spelt) {
  const [step] = steps;
  if (spelt.keys === step.keys || step.also?.includes(spelt.keys)) return 1;
  if (spelt.kind === "with a sign") {
    const [word, sign] = spelt.parts;
    const count = stepsWritten(steps, word);
    const next = steps[count];
    return count && next?.text === sign.text && next.speaker === sign.speaker ? count + 1 : 0;
  }
  if (spelt.kind === "pair") return leading(steps, ({ sounds }) => `${sounds} `, `${spelt.sounds} `, 2);
  if (!["code", "brief"].includes(spelt.kind)) return 0;
  return leading(steps, ({ text }) => text ?? "\n", spelt.text ?? "", step.kind === "syllable" ? 1 : 2);
}

// How many of the first steps make up the `whole`, if that is at least so many.
function leading(steps, partOf, whole, least) {
  const count =
    steps.findIndex(
      (_, at) =>
        steps
          .slice(0, at + 1)
          .map(partOf)
          .join("") === whole,
    ) + 1;
  return count >= least ? count : 0;
}
