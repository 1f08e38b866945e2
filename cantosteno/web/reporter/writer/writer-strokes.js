// @ts-check
// The strokes of a writer that is plugged into this computer, for a page that has no hearing.

import { PluggedWriter } from "./plugged-writer.js";

const RETRY_MS = 1000;
const UNAUTHORISED = 4401;

/**
 * Nothing is stored, so what is written while the server is away is lost.
 * @param {string} token
 * @param {(stroke: { keys: string[], steno: string, time: number }) => void} onStroke
 */
export function writerStrokes(token, onStroke) {
  let socket = null;
  const send = (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  const writer = new PluggedWriter("no hearing", {
    send,
    now: () => Date.now(),
    startRun:
      ({ protocol }) =>
      ({ event, bytes, moment }) =>
        send({ type: "chunks", protocol, chunks: [{ event, bytes, time: moment }] }),
  });

  function join() {
    socket = new WebSocket(new URL("port", location.href).href.replace("http", "ws"));
    socket.onopen = () => {
      send({ token });
      writer.announce();
    };
    socket.onclose = ({ code }) => code === UNAUTHORISED || setTimeout(join, RETRY_MS);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      // A polled writer does not say when a stroke was written.
      if (message.type === "stroke") onStroke({ ...message, time: message.time ?? Date.now() });
      else writer.receive(message);
    };
  }

  writer.addEventListener("change", join, { once: true });
  writer.resume();
  return writer;
}
