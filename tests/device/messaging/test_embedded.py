import contextlib
import socket

from facegate.deploy.demo import embedded_broker


def packet(kind, *parts):
    """Of MQTT 3.1.1, and under 128 bytes. Text gets its length before it."""
    body = b"".join(len(part).to_bytes(2) + part.encode() if isinstance(part, str) else part for part in parts)
    return bytes([kind, len(body)]) + body


def test_clients_that_connect_while_others_subscribe_are_all_served():
    with embedded_broker() as broker, contextlib.ExitStack() as stack:

        def connect(name, *then):
            client = stack.enter_context(socket.create_connection((broker.host, broker.port), timeout=10))
            client.sendall(b"".join([packet(0x10, "MQTT", b"\x04\x02\x00\x3c", name), *then]))
            return client

        def wait_for_subscription(client):
            heard = b""
            while b"\x90\x03\x00\x01" not in heard:
                more = client.recv(4096)
                assert more
                heard += more

        def subscribe(topic):
            return packet(0x82, b"\x00\x01", topic, b"\x00")

        for n in range(20):  # each filter with a retained message makes a new connection wait once more
            wait_for_subscription(connect(f"early-{n}", packet(0x31, f"kept/{n}", b"x"), subscribe(f"kept/{n}")))
        for turn in range(5):
            staggered = [connect(f"late-{turn}-{n}") for n in range(4)]
            staggered[0].recv(4)
            staggered += [connect(f"later-{turn}-{n}") for n in range(4)]
            for n, client in enumerate(staggered):
                client.sendall(subscribe(f"new/{turn}/{n}"))
            for client in staggered:
                wait_for_subscription(client)
