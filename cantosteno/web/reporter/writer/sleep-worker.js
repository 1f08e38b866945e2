// @ts-check
// Reports the time between its own ticks. A busy page does not delay them, but a sleeping computer does.

let last = Date.now();
setInterval(() => {
  const now = Date.now();
  postMessage(now - last);
  last = now;
}, 250);
