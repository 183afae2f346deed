"""A real mosquitto on loopback, run from the shipped config and ACL, and a plain paho subscriber."""

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import threading
import time
import uuid
from pathlib import Path

from paho.mqtt import client as mqtt

from facegate.config import BrokerConfig, Config
from facegate.messaging.embedded import free_port

ROOT = Path(__file__).parents[2]
DEVICE = "gate-07"
USERS = [DEVICE, "door-07", "screen-07", "dashboard", "observer"]
OBSERVER_ACL = "\nuser observer\ntopic readwrite #\n"


def wait_for(condition, timeout_s=30.0):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return value


def make_certificates(folder):
    def issue(name, *options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.crt", "-subj", f"/CN={name}", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    for authority in ("ca", "other-ca"):
        issue(authority, "-addext", "keyUsage=keyCertSign")
    signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    issue("broker", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    for user in USERS:
        issue(user, *signed)
    return folder


class Mosquitto:
    """With `certificates`: TLS, client certificates and the ACL. Without: open to anyone on loopback."""

    def __init__(self, folder, certificates=None, extra=""):
        self.folder, self.certificates, self.port, self.process = folder, certificates, free_port(), None
        folder.mkdir(exist_ok=True)
        self.acl = (ROOT / "systemd/mosquitto/facegate.acl").read_text() + OBSERVER_ACL
        (folder / "facegate.acl").write_text(self.acl)
        text = "listener 8883\nallow_anonymous true\nmax_queued_messages 5000000\nset_tcp_nodelay true\n"
        if certificates:
            text = (ROOT / "systemd/mosquitto/facegate.conf").read_text()
            text = text.replace("/etc/mosquitto/certs", str(certificates)).replace("/etc/mosquitto", str(folder))
        text = text.replace("listener 8883", f"listener {self.port} 127.0.0.1")
        user = pwd.getpwuid(os.getuid()).pw_name
        (folder / "conf").write_text(f"user {user}\npersistence true\npersistence_location {folder}/\n{text}{extra}\n")
        self.url = f"{'mqtts' if certificates else 'mqtt'}://127.0.0.1:{self.port}"

    def start(self):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([program, "-c", self.folder / "conf"], stdout=log, stderr=log)
        wait_for(self._listening)
        return self

    def _listening(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        if self.process and self.process.poll() is None:
            self.thaw()
            self.process.terminate()
            self.process.wait(30)

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def forbid(self, *names):
        """Takes these topics out of the gate's ACL, and restores all others."""
        acl = self.acl
        for name in names:
            acl = acl.replace(f"topic write facegate/{DEVICE}/{name}\n", "")
        (self.folder / "facegate.acl").write_text(acl)
        reloads = (self.folder / "log").read_text().count("Reloading config")
        self.process.send_signal(signal.SIGHUP)
        wait_for(lambda: (self.folder / "log").read_text().count("Reloading config") > reloads)

    def config(self, user=DEVICE, **settings):
        if self.certificates:
            files = {"ca_file": "ca.crt", "cert_file": f"{user}.crt", "key_file": f"{user}.key"}
            settings = {key: self.certificates / name for key, name in files.items()} | settings
        return BrokerConfig(url=self.url, **settings)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Subscriber:
    """Shares no code with facegate. Its session is persistent, so it hears all that the broker accepted."""

    def __init__(self, broker, user="observer", topic="facegate/#"):
        self.messages, subscribed = [], threading.Event()
        self.client = client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, uuid.uuid4().hex, clean_session=False)
        if broker.certificates:
            config = broker.config(user)
            client.tls_set(config.ca_file, config.cert_file, config.key_file)
        client.on_connect = lambda *_: client.subscribe(topic, qos=1)
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _client, _data, message: self.messages.append(message)
        client.reconnect_delay_set(0.1, 0.2)
        client.connect("127.0.0.1", broker.port)
        client.loop_start()
        assert subscribed.wait(30)

    def heard(self, name):
        payloads = [message.payload for message in list(self.messages) if message.topic.endswith(f"/{name}")]
        return [payload.decode() if name == "status" else json.loads(payload) for payload in payloads]

    def wait(self, name, count=1, timeout_s=30.0, **fields):
        """The messages of a topic that have these fields, once there are `count` of them."""

        def enough():
            found = [message for message in self.heard(name) if all(message[key] == fields[key] for key in fields)]
            return found if len(found) >= count else None

        return wait_for(enough, timeout_s)

    def send(self, name, payload, retain=False, device=DEVICE):
        payload = json.dumps(payload) if isinstance(payload, dict) else payload
        self.client.publish(f"facegate/{device}/{name}", payload, qos=1, retain=retain).wait_for_publish(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()


def configure(broker, state_dir, **sections):
    state_dir.mkdir(exist_ok=True)
    return Config(device_id=DEVICE, state_dir=state_dir, broker=broker, **sections)
