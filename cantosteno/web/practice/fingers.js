// @ts-check
// Which finger presses each physical key, and which fingers went wrong in a chord.

// In order from left to right. Whichever finger is nearest presses the number bar.
const KEYS_OF = {
  "left little": "S1- S2- S-",
  "left ring": "T- K-",
  "left middle": "P- W-",
  "left index": "H- R- *1 *2 *",
  "left thumb": "A- O-",
  "right thumb": "-E -U",
  "right index": "*3 *4 -F -R",
  "right middle": "-P -B",
  "right ring": "-L -G",
  "right little": "-T -S -D -Z",
};
const FINGERS = [...Object.keys(KEYS_OF), "other"];

export const fingerOf = (key) => FINGERS.find((finger) => KEYS_OF[finger]?.split(" ").includes(key)) ?? "other";

/**
 * Each wrong finger, with the theory's keys that it pressed and should not have, and that it left out.
 * @param {string[]} pressed physical keys
 * @param {string[]} wanted the theory's keys
 * @param {Record<string, string>} names the theory's key for each physical one
 * @param {string[]} pictured the physical keys that the learner sees
 */
export function wrongFingers(pressed, wanted, names, pictured) {
  const faults = FINGERS.map((finger) => ({ finger, extra: new Set(), missing: new Set() }));
  const faultOf = (physical) => faults[FINGERS.indexOf(fingerOf(physical))];
  for (const key of pressed) if (names[key] && !wanted.includes(names[key])) faultOf(key).extra.add(names[key]);
  for (const key of wanted.filter((each) => !pressed.some((physical) => names[physical] === each))) {
    faultOf(pictured.find((physical) => names[physical] === key)).missing.add(key);
  }
  return faults
    .map(({ finger, extra, missing }) => ({ finger, extra: [...extra], missing: [...missing] }))
    .filter(({ extra, missing }) => extra.length + missing.length > 0);
}
