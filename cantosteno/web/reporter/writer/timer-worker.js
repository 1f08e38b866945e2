// @ts-check
// A worker's timers keep their pace while its tab is in the background.

addEventListener("message", ({ data }) => setTimeout(() => postMessage(data.number), data.milliseconds));
