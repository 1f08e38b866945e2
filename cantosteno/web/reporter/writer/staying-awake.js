// @ts-check
// Keeps the screen on, notices sleep, and keeps time in a background tab, whose own timers a browser slows down.

const SHORTEST_SLEEP_MS = 5000;

let worker;
let pauseCount = 0;
const paused = new Map();

function wake(number) {
  paused.get(number)?.();
  paused.delete(number);
}

// The page's own timer serves if the worker has not loaded.
export function pause(milliseconds) {
  worker ??= Object.assign(new Worker(new URL("timer-worker.js", import.meta.url)), {
    onmessage: ({ data }) => wake(data),
  });
  const number = ++pauseCount;
  worker.postMessage({ number, milliseconds });
  setTimeout(() => wake(number), milliseconds);
  return new Promise((resolve) => paused.set(number, resolve));
}

/**
 * @template Moment
 * @param {() => Moment} now
 * @param {(lastAwake: Moment) => void} onWaking
 * @param {AbortSignal} until
 */
export function watchForSleep(now, onWaking, until) {
  const ticker = new Worker(new URL("sleep-worker.js", import.meta.url));
  let lastAwake = now();
  ticker.onmessage = ({ data: sinceLastTick }) => {
    if (sinceLastTick > SHORTEST_SLEEP_MS) onWaking(lastAwake);
    lastAwake = now();
  };
  until.addEventListener("abort", () => ticker.terminate());
}

/**
 * A browser ends the wake lock whenever the tab is hidden, so it is asked for again on each return.
 * @param {AbortSignal} until
 */
export function keepScreenOn(until) {
  async function request() {
    const lock = !document.hidden && (await navigator.wakeLock?.request("screen").catch(() => null));
    if (!lock) return;
    if (until.aborted) lock.release();
    until.addEventListener("abort", () => lock.release());
  }
  document.addEventListener("visibilitychange", request, { signal: until });
  request();
}
