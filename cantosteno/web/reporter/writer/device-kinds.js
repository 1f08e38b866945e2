// @ts-check
// Moves bytes through Web Serial and WebHID. It knows nothing of what they mean.

const PLOVER_HID = { usagePage: 0xff50, usage: 0x4c56 };
const SERIAL_BUFFER = 64 * 1024; // The default of 255 bytes would overflow while the page is busy.

/** @type {any} TypeScript does not describe these APIs, since only some browsers have them. */
const browser = navigator;

/**
 * @typedef {object} Listener
 * @property {(bytes: Uint8Array) => void} onBytes
 * @property {() => void} onDamage
 */

/**
 * @typedef {object} Connection
 * @property {Promise<unknown>} ended It resolves once the port is closed, whether by us or by unplugging.
 * @property {() => void} close
 * @property {(bytes: Uint8Array) => void} [write]
 */

/**
 * @typedef {object} DeviceKind
 * @property {() => boolean} isAvailable
 * @property {() => Promise<any>} choose It shows the browser's list, and gives nothing if that is dismissed.
 * @property {() => Promise<any[]>} attached Those that are plugged in, and that this site may use.
 * @property {(device: any) => string} identityOf
 * @property {(device: any, baud: number, listener: Listener) => Promise<Connection>} open
 * @property {string} [protocol] if the kind has only one
 */

const ignore = () => {};

function unlessDismissed(error) {
  if (error.name !== "NotFoundError") throw error;
}

/** @type {DeviceKind} */
const serial = {
  isAvailable: () => Boolean(browser.serial),
  choose: () => browser.serial.requestPort().catch(unlessDismissed),
  attached: async () => (await browser.serial.getPorts()).filter((port) => port.connected !== false),
  identityOf: (port) => JSON.stringify(port.getInfo()),

  async open(port, baud, { onBytes, onDamage }) {
    await port.open({ baudRate: baud, bufferSize: SERIAL_BUFFER });
    // Some writers send nothing without these, and some ports have no such lines.
    await port.setSignals({ dataTerminalReady: true, requestToSend: true }).catch(ignore);
    const writer = port.writable?.getWriter();
    let [reader, isOver] = [null, false];

    // After an overrun or a framing error the port has a new stream. After unplugging it has none.
    async function keepReading() {
      while (!isOver && port.readable) {
        reader = port.readable.getReader();
        try {
          for (let part = await reader.read(); !part.done; part = await reader.read()) onBytes(part.value);
          isOver = true;
        } catch (error) {
          isOver ||= error.name === "NetworkError";
          if (!isOver) onDamage();
        }
        reader.releaseLock();
      }
      await writer?.abort().catch(ignore);
      writer?.releaseLock();
      await port.close().catch(ignore);
    }

    function close() {
      isOver = true;
      reader?.cancel().catch(ignore);
    }
    return { ended: keepReading(), close, write: (bytes) => writer?.write(bytes).catch(ignore) };
  },
};

const isWriter = ({ collections }) =>
  collections.some(({ usagePage, usage }) => usagePage === PLOVER_HID.usagePage && usage === PLOVER_HID.usage);

/** @type {DeviceKind} */
const hid = {
  protocol: "plover-hid",
  isAvailable: () => Boolean(browser.hid),
  choose: async () => (await browser.hid.requestDevice({ filters: [PLOVER_HID] })).find(isWriter),
  attached: async () => (await browser.hid.getDevices()).filter(isWriter),
  identityOf: ({ vendorId, productId, productName }) => JSON.stringify([vendorId, productId, productName]),

  async open(device, _, { onBytes }) {
    await device.open();
    const listening = new AbortController();
    const [options, close] = [{ signal: listening.signal }, () => listening.abort()];
    const onReport = ({ reportId, data }) =>
      onBytes(Uint8Array.of(reportId, ...new Uint8Array(data.buffer, data.byteOffset, data.byteLength)));
    device.addEventListener("inputreport", onReport, options);
    browser.hid.addEventListener("disconnect", (event) => event.device === device && close(), options);
    const aborted = new Promise((resolve) => listening.signal.addEventListener("abort", resolve));
    return { ended: aborted.then(() => device.close().catch(ignore)), close };
  },
};

export const DEVICE_KINDS = { serial, hid };
