"""A stand-in for the port of Web Serial or WebHID. All else in the page and the server is real."""

import itertools

from playwright.sync_api import expect
from support.live import eventually

from cantosteno.devices.emulator.polled import PolledWriter
from cantosteno.devices.protocols.catalogue import DIALECTS, PARSERS
from cantosteno.devices.protocols.plover_hid import REPORT_SIZE
from cantosteno.steno import Stroke

# Each plugging gives a new device, as in a browser. Bytes sent at another rate come out wrong.
_PORT = """
(baud) => {
    const isPlugged = () => !localStorage.unplugged;
    const fault = (name) => new DOMException("The stand-in says so.", name);

    class Port {
        getInfo = () => ({ usbVendorId: 0x1209, usbProductId: 0x2302 });
        async open({ baudRate }) {
            if (this.isOpen) throw fault("InvalidStateError");
            if (localStorage.busy) throw fault("NetworkError");
            [this.isOpen, this.rate] = [true, baudRate];
            const write = async (bytes) => this.send(await toWriter([...bytes]));
            this.writable = new WritableStream({ write });
            this.renew();
        }
        renew() {
            const start = (stream) => (this.stream = stream);
            this.readable = new ReadableStream({ start, cancel: () => (this.stream = null) });
        }
        async setSignals({ dataTerminalReady }) {
            this.isReady = dataTerminalReady;
        }
        async close() {
            if (this.readable?.locked || this.writable?.locked) throw new TypeError("locked");
            this.isOpen = this.isReady = false;
            this.readable = this.writable = this.stream = null;
        }
        send(bytes) {
            const heard = Uint8Array.from(bytes, (byte) => (this.rate === baud ? byte : ~byte));
            if (this.isReady && bytes.length) this.stream?.enqueue(heard);
        }
        overrun() {
            this.stream.error(fault("BufferOverrunError"));
            this.renew();
        }
        pull() {
            this.stream?.error(fault("NetworkError"));
            this.readable = this.stream = null;
        }
    }

    class Hid extends EventTarget {
        collections = [{ usagePage: 0xff50, usage: 0x4c56 }];
        open = async () => (this.isReady = true);
        close = async () => (this.isReady = false);
        send([reportId, ...rest]) {
            const data = new DataView(Uint8Array.from(rest).buffer);
            if (this.isReady)
                this.dispatchEvent(Object.assign(new Event("inputreport"), { reportId, data }));
        }
        pull() {
            navigator.hid.dispatchEvent(Object.assign(new Event("disconnect"), { device: this }));
        }
    }

    const plug = () => (window.device = baud ? new Port() : new Hid());
    const listed = async () => (isPlugged() && localStorage.granted ? [device] : []);
    const grant = () => ((localStorage.granted = 1), listed());
    const api = baud
        ? { getPorts: listed, requestPort: async () => (await grant())[0] }
        : Object.assign(new EventTarget(), { getDevices: listed, requestDevice: grant });
    Object.defineProperty(navigator, baud ? "serial" : "hid", { value: api, writable: true });
    window.unplug = () => ((localStorage.unplugged = 1), device.pull());
    window.plugIn = () => (plug(), delete localStorage.unplugged);
    plug();
}
"""


def expect_plug(page, state):
    expect(page.locator("#plug")).to_have_attribute("data-state", state)


class Cable:
    """A writer of this protocol, plugged into every page of a browser's context."""

    def __init__(self, context, protocol):
        self.protocol, self._numbers = protocol, itertools.count(1)
        self.polled = PolledWriter(DIALECTS[protocol]) if protocol in DIALECTS else None
        self._is_hid = protocol == "plover-hid"
        baud = 0 if self._is_hid else (PARSERS | DIALECTS)[protocol].baud
        context.expose_function("toWriter", self._answer)
        context.add_init_script(f"({_PORT})({baud})")

    def connect(self, page, when_asked=False):
        """Press Connect, and write the test stroke as often as the page asks."""
        page.get_by_role("button", name="Connect", exact=True).click()
        kind = "Plover HID" if self._is_hid else "USB or serial port"
        page.get_by_role("button", name=kind).click()
        if not (self._is_hid or self.polled):
            expect_plug(page, "detecting")
            if when_asked:  # A page with no hearing has yet to open its socket.
                expect(page.locator("#plug")).to_contain_text("Write TPAT once")
            self.write(page, [Stroke.parse("TPAT")])
        if self.protocol == "passport":
            expect(page.locator("#plug")).to_contain_text("Write TPAT again")
            eventually(lambda: page.evaluate("device.isReady && device.rate === 38400"))
            self.write(page, [Stroke.parse("TPAT")])
        expect_plug(page, "open")

    def pieces_of(self, stroke):
        """Its bytes in two parts, which for HID are its two reports."""
        data = PARSERS[self.protocol].encode(stroke, next(self._numbers))
        cut = REPORT_SIZE if self._is_hid else len(data) // 2
        return [data[:cut], data[cut:]]

    def send(self, page, pieces):
        page.evaluate("(all) => all.forEach((bytes) => device.send(bytes))", [*map(list, pieces)])

    def write(self, page, strokes):
        if self.polled:
            for stroke in strokes:
                self.polled.write(stroke)
        else:
            self.send(page, [piece for stroke in strokes for piece in self.pieces_of(stroke)])

    def _answer(self, data):
        return list(self.polled.answer(bytes(data))) if self.polled else []
