// @ts-check
// One run of a microphone, which is called a take. It gives Opus in pieces of a second.

export const PACKET_MS = 20;
const PACKETS_IN_A_PIECE = 50;
const OPUS = { codec: "opus", numberOfChannels: 1, bitrate: 24_000, bitrateMode: "constant" };
// A browser's filters for calls would cut out a quiet or distant voice.
const UNFILTERED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

export const canRecord = () => "AudioEncoder" in window && Boolean(navigator.mediaDevices);

/**
 * @typedef {object} Listener
 * @property {(piece: { take: string, first: number, age: number, packets: Uint8Array[] }) => void} onPiece
 *   `first` counts the take's earlier packets. `age` is how many milliseconds ago the piece began.
 * @property {(peak: number) => void} onLevel
 * @property {() => void} onFailure
 */

export class Microphone {
  #take = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  #listener;
  #stream;
  #context;
  #encoder;
  #began = null; // by the audio context's clock, in seconds
  #samples = 0;
  #sent = 0;
  #packets = [];
  #isStopped = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  // A microphone that has been unplugged gives way to the computer's usual one.
  async start(deviceId) {
    const open = (audio) => navigator.mediaDevices.getUserMedia({ audio: { ...UNFILTERED, ...audio } });
    this.#stream = await (deviceId ? open({ deviceId: { exact: deviceId } }).catch(() => open({})) : open({}));
    this.#stream.getAudioTracks()[0].onended = this.#listener.onFailure;
    this.#context = new AudioContext();
    await this.#context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    this.#encoder = new AudioEncoder({ output: (chunk) => this.#add(chunk), error: this.#listener.onFailure });
    const opus = { frameDuration: PACKET_MS * 1000 };
    this.#encoder.configure(/** @type {any} */ ({ ...OPUS, sampleRate: this.#context.sampleRate, opus }));
    const capture = new AudioWorkletNode(this.#context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    capture.port.onmessage = ({ data }) => this.#encode(data);
    this.#context.createMediaStreamSource(this.#stream).connect(capture).connect(this.#context.destination);
    this.wake();
  }

  get deviceId() {
    return this.#stream?.getAudioTracks()[0].getSettings().deviceId;
  }

  // After a reload, some browsers take no sound until the page has been touched.
  wake() {
    if (this.#context?.state === "suspended") this.#context.resume();
  }

  async stop() {
    this.#isStopped = true;
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
    if (this.#encoder?.state === "configured") await this.#encoder.flush().catch(() => {});
    this.finishPiece();
    if (this.#encoder && this.#encoder.state !== "closed") this.#encoder.close();
    await this.#context?.close();
  }

  // Each piece is timed afresh, since a microphone's clock drifts from the computer's.
  finishPiece() {
    const [first, packets] = [this.#sent, this.#packets.splice(0)];
    if (!packets.length) return;
    this.#sent += packets.length;
    const age = Math.round((this.#context.currentTime - this.#began) * 1000 - first * PACKET_MS);
    this.#listener.onPiece({ take: this.#take, first, age, packets });
  }

  #encode({ samples, time }) {
    if (this.#isStopped || this.#encoder.state !== "configured") return;
    const { sampleRate } = this.#context;
    this.#began = time - this.#samples / sampleRate;
    const timestamp = Math.round((this.#samples * 1e6) / sampleRate);
    const shape = { sampleRate, numberOfChannels: 1, numberOfFrames: samples.length };
    const data = new AudioData({ ...shape, format: "f32-planar", timestamp, data: samples });
    this.#encoder.encode(data);
    data.close();
    this.#samples += samples.length;
    this.#listener.onLevel(samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0));
  }

  #add(chunk) {
    const packet = new Uint8Array(chunk.byteLength);
    chunk.copyTo(packet);
    if (this.#packets.push(packet) === PACKETS_IN_A_PIECE) this.finishPiece();
  }
}
