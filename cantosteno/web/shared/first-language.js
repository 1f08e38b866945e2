// @ts-check
// Until a reader chooses a language, the browser's own decides. This must run before ui.js reads it.

const preferences = JSON.parse(localStorage.getItem("preferences")) ?? {};
// Someone who lists neither language is more likely to read English.
const firstKnown = navigator.languages.find((tag) => /^(zh|yue|en)\b/i.test(tag)) ?? "en";
preferences.language ??= /^en/i.test(firstKnown) ? "en" : "zh";
localStorage.setItem("preferences", JSON.stringify(preferences));

export {};
