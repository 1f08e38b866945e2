// Keeps a socket to the feed open, and says when it is not. docs/feed.md has the messages.

const SILENCE_MS = 5000; // three missed heartbeats
const RETRY_MS = 1000;
const UNAUTHORISED = 4401;

let current;

// False if there is no connection to send on.
export function send(message) {
  const isOpen = current?.readyState === WebSocket.OPEN;
  if (isOpen) current.send(JSON.stringify(message));
  return isOpen;
}

export function follow(greeting, { onMessage, onLost, onRefused }) {
  const address = new URL("feed", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = (current = new WebSocket(address));
  let patches;
  let watchdog;

  function abandon() {
    clearTimeout(watchdog);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function retry() {
    abandon();
    onLost();
    // The jitter keeps a courtroom of viewers from all returning in the same instant.
    setTimeout(() => follow(greeting, { onMessage, onLost, onRefused }), RETRY_MS * (0.5 + Math.random()));
  }

  // A pulled cable or a frozen server closes nothing, so silence has to count as loss.
  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, SILENCE_MS);
  }

  expectMore();
  socket.onopen = () => socket.send(JSON.stringify(greeting));
  socket.onclose = ({ code }) => {
    if (code !== UNAUTHORISED) return retry();
    abandon();
    onRefused();
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "hello") patches = message.patches;
    if (message.type === "patch" && message.number !== ++patches) return retry();
    expectMore();
    onMessage(message);
  };
}
