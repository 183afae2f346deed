"""Checks that the broker takes this gate's messages, and offers what docs/integration.md asks of one."""

import uuid

from facegate.config import Config, is_loopback
from facegate.messaging.connection import SESSION_EXPIRY_S, BrokerError, Connection, Grants
from facegate.messaging.messages import MAX_COMMAND_BYTES
from facegate.site.profile import Check
from facegate_calibration.steps import check
from facegate_models.errors import InputError

MIN_PACKET_BYTES = 8192  # a decision, or health with every fault
COMMAND_OVERHEAD_BYTES = 500


def check_broker(config: Config) -> list[Check]:
    broker, topic = config.broker, f"facegate/{config.device_id}/probe"
    name = f"facegate-doctor-{uuid.uuid4().hex[:8]}"  # the broker would throw out a running service of the same name
    offer = [check("broker's limits", None, "MQTT 3.1.1 does not tell them", 'set protocol = "5" if the broker has it')]
    try:
        if broker.protocol == "5":
            with Connection(broker, name, persistent=True) as as_a_dashboard:
                offer = check_grants(as_a_dashboard.grants, broker.keepalive_s)
        with Connection(broker, name) as connection:  # which also discards the session above
            answer = connection.deliver(topic, b"")
    except (BrokerError, InputError) as error:
        return [check("broker", False, str(error), "check that the broker runs, and [broker] in the config")]
    finding = f"{broker.url} {f'refuses {topic}: {answer}' if answer.is_failure else 'takes messages from this gate'}"
    accepted = check("broker", not answer.is_failure, finding, f"let it write facegate/{config.device_id}/# in the ACL")
    return [accepted, _check_tls(config), *offer]


def _check_tls(config: Config) -> Check:
    if config.broker.tls:
        return check("TLS", True, "the broker's certificate is trusted")
    if is_loopback(config.broker.host):
        return check("TLS", True, "not needed: the broker is on this machine")
    return check("TLS", None, "off: anyone on the network can forge a pass", "use mqtts://")


def check_grants(grants: Grants, keepalive_s: int) -> list[Check]:
    """What stops a gate from working fails. What only holds it back is a warning."""
    return [
        _check_packet_size(grants.packet_bytes),
        check("broker's QoS", grants.qos > 0, f"up to {grants.qos}", "allow QoS 1, or no decision is delivered"),
        check(
            "broker's retained messages",
            grants.retain or None,
            "kept" if grants.retain else "not kept, so a door waits out its time-out for a gate that is away",
            "allow retained messages",
        ),
        check(
            "broker's session expiry",
            grants.session_expiry_s >= SESSION_EXPIRY_S or None,
            f"keeps an absent dashboard's messages for {grants.session_expiry_s / 3600:g} hours",
            f"allow {SESSION_EXPIRY_S // 86_400} days, or fill longer gaps from `facegate history`",
        ),
        check(
            "broker's keep-alive",
            0 < grants.keepalive_s <= keepalive_s or None,
            f"{grants.keepalive_s} s",
            f"allow {keepalive_s} s, or a gate that dies is not reported offline in time",
        ),
    ]


def _check_packet_size(packet_bytes: int) -> Check:
    name, remedy = "broker's packet size", f"raise it to {MAX_COMMAND_BYTES >> 20} MiB"
    if packet_bytes >= MAX_COMMAND_BYTES:
        return check(name, True, "takes the largest reference")
    if packet_bytes < MIN_PACKET_BYTES:
        return check(name, False, f"{packet_bytes} bytes, and the gate's own messages need {MIN_PACKET_BYTES}", remedy)
    reference_kb = (packet_bytes - COMMAND_OVERHEAD_BYTES) * 3 // 4 // 1000  # in base64
    return check(name, None, f"{packet_bytes} bytes, so a reference or an enrolment can have {reference_kb} kB", remedy)
