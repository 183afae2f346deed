"""Real brokers on loopback, with mosquitto run from the shipped config and ACL, and a plain paho subscriber."""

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
from facegate.deploy.demo import free_port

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


def find_program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")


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


class Broker:
    """A broker's process, with its files and its log in one folder. Its port and its store outlast a restart."""

    protocol, certificates = "5", None

    def __init__(self, folder, *command):
        self.folder, self.port, self.process = folder, free_port(), None
        self.command, self.environment = command, {}
        folder.mkdir(exist_ok=True)

    @property
    def url(self):
        return f"{'mqtts' if self.certificates else 'mqtt'}://127.0.0.1:{self.port}"

    def start(self):
        command, environment = [find_program(self.command[0]), *self.command[1:]], os.environ | self.environment
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment, process_group=0)
        wait_for(self._listening, 120)
        return self

    def _listening(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        if self.process and self.process.poll() is None:
            self.thaw()
            self.process.terminate()
            self.process.wait(60)

    def freeze(self):
        os.killpg(self.process.pid, signal.SIGSTOP)

    def thaw(self):
        os.killpg(self.process.pid, signal.SIGCONT)

    def config(self, user=DEVICE, **settings):
        if self.certificates:
            files = {"ca_file": "ca.crt", "cert_file": f"{user}.crt", "key_file": f"{user}.key"}
            settings = {key: self.certificates / name for key, name in files.items()} | settings
        return BrokerConfig(url=self.url, **{"protocol": self.protocol} | settings)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Nats(Broker):
    """nats-server, which speaks MQTT 3.1.1. Open to anyone on loopback."""

    program, protocol = "nats-server", "3.1.1"

    def __init__(self, folder):
        super().__init__(folder, self.program, "-c", folder / "conf")
        (folder / "conf").write_text(
            f'server_name: test\nlisten: "127.0.0.1:{free_port()}"\njetstream {{ store_dir: "{folder}" }}\n'
            f'mqtt {{ listen: "127.0.0.1:{self.port}" }}\n'
        )


class RabbitMQ(Broker):
    """RabbitMQ 3.13 or later, which speaks MQTT 5, with its default limits. Open to anyone on loopback."""

    program = "rabbitmq-server"

    def __init__(self, folder):
        super().__init__(folder, self.program)
        (folder / "plugins").write_text("[rabbitmq_mqtt].")
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp = none\nmqtt.listeners.tcp.1 = 127.0.0.1:{self.port}\n"
            "distribution.listener.interface = 127.0.0.1\n"
        )
        self.environment = {
            "HOME": str(folder),
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(free_port()),
            "RABBITMQ_NODENAME": "test@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "store"),
            "RABBITMQ_LOG_BASE": str(folder),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none",
        }

    def __enter__(self):
        """Starts Erlang's name server first, since one that RabbitMQ started would stay behind."""
        self._names = subprocess.Popen([find_program("epmd")], env=os.environ | self.environment)
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.stop()
        self._names.terminate()
        self._names.wait()


class Mosquitto(Broker):
    """With `certificates`: TLS, client certificates and the ACL. Without: open to anyone on loopback."""

    def __init__(self, folder, certificates=None, extra=""):
        super().__init__(folder, "mosquitto", "-c", folder / "conf")
        self.certificates = certificates
        self.acl = (ROOT / "systemd/mosquitto/facegate.acl").read_text() + OBSERVER_ACL
        (folder / "facegate.acl").write_text(self.acl)
        text = "listener 8883\nallow_anonymous true\nmax_queued_messages 5000000\nset_tcp_nodelay true\n"
        if certificates:
            text = (ROOT / "systemd/mosquitto/facegate.conf").read_text()
            text = text.replace("/etc/mosquitto/certs", str(certificates)).replace("/etc/mosquitto", str(folder))
        text = text.replace("listener 8883", f"listener {self.port} 127.0.0.1")
        user = pwd.getpwuid(os.getuid()).pw_name
        (folder / "conf").write_text(f"user {user}\npersistence true\npersistence_location {folder}/\n{text}{extra}\n")

    def forbid(self, *names):
        """Takes these topics out of the gate's ACL, and restores all others."""
        acl = self.acl
        for name in names:
            acl = acl.replace(f"topic write facegate/{DEVICE}/{name}\n", "")
        (self.folder / "facegate.acl").write_text(acl)
        reloads = (self.folder / "log").read_text().count("Reloading config")
        self.process.send_signal(signal.SIGHUP)
        wait_for(lambda: (self.folder / "log").read_text().count("Reloading config") > reloads)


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
