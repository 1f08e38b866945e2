"""Debian's mosquitto on loopback, with TLS and a password, and an agent that uses it."""

import datetime
import getpass
import ipaddress
import random
import signal
import subprocess
import threading

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cantosteno.devices.emulator import emulated_writer
from support.live import CANTOSTENO, Program, reserve_port, writer_section
from support.program import run

USERNAME, PASSWORD = "court", "only-for-this-test"


class Mosquitto(Program):
    def __init__(self, folder, program):
        super().__init__(folder / "mosquitto.log")
        self.certificate, self._command = folder / "broker.pem", [program, "-c", folder / "conf"]
        self._reservation = reserve_port()
        self.port = self._reservation.getsockname()[1]
        write_certificate(self.certificate)
        user = [folder / "users", USERNAME, PASSWORD]
        subprocess.run(["mosquitto_passwd", "-c", "-b", *user], check=True)
        (folder / "conf").write_text(
            f"user {getpass.getuser()}\nlistener {self.port} 127.0.0.1\nset_tcp_nodelay true\n"
            f"certfile {self.certificate}\nkeyfile {self.certificate}\n"
            f"password_file {folder / 'users'}\n"
        )

    def __exit__(self, *_):
        super().__exit__()
        self._reservation.close()

    @property
    def section(self):
        return (
            f'[broker]\nhost = "127.0.0.1"\nport = {self.port}\nca_file = "{self.certificate}"\n'
            f'username = "{USERNAME}"\npassword = "{PASSWORD}"\n'
        )

    def start(self):
        return self.launch(self._command, ready="running")


class Laptop(Program):
    """An agent, paired with a court, and its writer."""

    def __init__(self, folder, broker, court, protocol):
        super().__init__(folder / "agent.log")
        self.data, self.config = folder / "laptop", folder / "agent.toml"
        self.writer = emulated_writer(protocol, folder / "laptop-writer")
        self.key = run("pair", "--config", court.config).strip()
        self.config.write_text(
            f'[agent]\nkey = "{self.key}"\ndata = "laptop"\n{broker.section}'
            + writer_section(protocol, self.writer)
        )

    def __exit__(self, *_):
        super().__exit__()
        self.writer.__exit__()

    def start(self):
        return self.launch([*CANTOSTENO, "agent", "--config", self.config], "The port is open")


def write_through_kills(strokes, per_minute, laptop, others, pause):
    """Write while every program is killed and restarted at random. Returns the kills."""
    laptop.writer.wait_for_reader()
    writing = threading.Thread(target=laptop.writer.play, args=(strokes, per_minute), daemon=True)
    writing.start()
    dice, victims, kills = random.Random(0), [laptop, *others], 0
    while writing.is_alive() or not kills:
        for victim in dice.sample(victims, len(victims)):
            writing.join(dice.uniform(0, pause))
            victim.stop(signal.SIGKILL)
            victim.start()
            kills += 1
    return kills


def write_certificate(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test broker")])
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    day = datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(certificate.public_bytes(pem) + private)
