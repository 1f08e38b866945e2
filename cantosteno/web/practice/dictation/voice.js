// @ts-check
// The browser's Cantonese voice, where it has one.

const CANTONESE = /^(yue|zh[-_](yue|(Hant[-_])?HK))(?![a-z])/i;
const voices = () => window.speechSynthesis?.getVoices() ?? [];
voices(); // Some browsers start to list them only when first asked.

// A voice that is not on this computer sends its text to the browser's maker.
export function cantoneseVoice({ isPrivate = false } = {}) {
  const cantonese = voices().filter(({ lang }) => CANTONESE.test(lang));
  return cantonese.find(({ localService }) => localService) ?? (isPrivate ? undefined : cantonese[0]);
}

export function speak(text, voice, options = {}) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }, options);
  speechSynthesis.speak(utterance);
  return utterance;
}

export const hush = () => window.speechSynthesis?.cancel();
