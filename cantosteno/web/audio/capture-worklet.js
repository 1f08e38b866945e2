// @ts-check
// Runs on the browser's audio thread, and hands the microphone's samples to the page in blocks.

const BLOCK = 2048;
const worklet = /** @type {any} */ (globalThis);

class Capture extends worklet.AudioWorkletProcessor {
  #samples = new Float32Array(BLOCK);
  #count = 0;

  process([[input = new Float32Array(128)]]) {
    this.#samples.set(input, this.#count);
    this.#count += input.length;
    if (this.#count >= BLOCK) {
      const time = worklet.currentTime + (input.length - BLOCK) / worklet.sampleRate;
      this.port.postMessage({ samples: this.#samples, time });
      this.#count = 0;
    }
    return true;
  }
}

worklet.registerProcessor("capture", Capture);
