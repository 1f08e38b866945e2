"""A relay's process, and somebody else on its broker."""

import re
from contextlib import ExitStack, contextmanager

import paho.mqtt.client as mqtt

from cantosteno.transport.relay_channel import pair_relay
from support.live import CANTOSTENO, Api, Program, Viewer, eventually
from support.remote import PASSWORD, USERNAME


class Relay(Program):
    def __init__(self, folder, broker, court, patience=10):
        folder.mkdir()
        super().__init__(folder / "relay.log")
        self.config, self._viewers = folder / "relay.toml", ExitStack()
        key = pair_relay(court.data)
        self.config.write_text(
            f'[relay]\nkey = "{key}"\npatience_seconds = {patience}\n{broker.section}'
        )

    def __exit__(self, *_):
        super().__exit__()
        self._viewers.close()

    def start(self):
        command = [*CANTOSTENO, "relay", "--config", self.config, "--port", "0"]
        self.launch(command, "The server answers")
        self.port = int(re.search(r"on port (\d+)", self.log)[1])
        return self

    def viewer(self, token):
        return self._viewers.enter_context(Viewer(self.port, token))

    def api(self, token):
        return Api(self.port, token)


@contextmanager
def eavesdropping(broker):
    """Yields every message that the broker passes on, as they come."""
    overheard, subscribed = [], []
    client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, protocol=mqtt.MQTTv5)
    client.tls_set(broker.certificate)
    client.username_pw_set(USERNAME, PASSWORD)
    client.on_message = lambda _, __, message: overheard.append(message)
    client.on_subscribe = lambda *_: subscribed.append(True)
    client.connect("127.0.0.1", broker.port)
    client.subscribe("#", options=mqtt.SubscribeOptions(retainAsPublished=True))
    client.loop_start()
    try:
        eventually(lambda: subscribed)
        yield overheard
    finally:
        client.disconnect()
        client.loop_stop()
