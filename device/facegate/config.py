"""The config file. systemd/facegate.toml shows and explains every key."""

import ipaddress
import os
import socket
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from facegate.files import read_text
from facegate_models.engine import DEFAULT_ENGINE, EngineName
from facegate_models.errors import InputError, invalid

if TYPE_CHECKING:
    from facegate_models.bundle import Bundle


DEFAULT_CONFIG = Path("/etc/facegate/facegate.toml")
MAX_DEADLINE_S = 60.0
DEFAULT_PORTS = {"mqtt": 1883, "mqtts": 8883}

SourceKind = Literal["camera", "recording", "simulated"]


def default_state_dir() -> Path:
    """For a run by hand. An installed gate's config names /var/lib/facegate."""
    home = os.path.expanduser("~")  # noqa: PTH111  (never raises, even for a user with no home)
    return Path(os.environ.get("XDG_STATE_HOME") or f"{home}/.local/state") / "facegate"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _fault(text: str) -> PydanticCustomError:
    return PydanticCustomError("config", text)


def check_device_id(name: str) -> str:
    """The name becomes one level of a topic, so it may hold nothing that MQTT reads as syntax."""
    if not (0 < len(name) <= 64 and name.isprintable() and name == name.strip() and not set(name) & set("/+#")):
        raise _fault("must be 1 to 64 printable characters, with no /, + or #, and no space at either end")
    return name


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context or "") / os.path.expanduser(path)  # noqa: PTH111  (pathlib's raises on an unknown user)


def _credential(path: Path, info: ValidationInfo) -> Path:
    """systemd hands over the file credentials/gate.key under the name credentials_gate.key."""
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    if folder and not path.is_absolute() and (credential := Path(folder, "_".join(path.parts))).exists():
        return credential
    return _beside_config(path, info)


ConfigPath = Annotated[Path, AfterValidator(_beside_config)]
Credential = Annotated[Path, AfterValidator(_credential)]


LaneName = Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class BrokerConfig(Section):
    url: str = "mqtt://127.0.0.1:1883"
    protocol: Literal["5", "3.1.1"] = "5"
    ca_file: Credential | None = None
    cert_file: Credential | None = None
    key_file: Credential | None = None
    username: str | None = None
    password_file: Credential | None = None
    allow_plaintext: bool = False
    keepalive_s: int = Field(default=10, ge=1, le=3600)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def port(self) -> int:
        parts = urlsplit(self.url)
        return parts.port or DEFAULT_PORTS[parts.scheme]

    @property
    def tls(self) -> bool:
        return urlsplit(self.url).scheme == "mqtts"

    @model_validator(mode="after")
    def _check(self) -> Self:
        try:
            parts = urlsplit(self.url)
            sound = parts.scheme in DEFAULT_PORTS and self.host.encode("idna") and parts.port != 0
        except ValueError:
            sound = False
        if not sound or parts.path.strip("/") or parts.query or parts.fragment:
            raise _fault("url must be mqtts://HOST[:PORT] or mqtt://HOST[:PORT]")
        if "@" in parts.netloc:
            raise _fault("url must not hold a user name or password; set username and password_file")
        if not self.tls and (self.ca_file or self.cert_file):
            raise _fault("certificates are set, but url starts with mqtt://, which uses none; write mqtts://")
        if not (self.tls or self.allow_plaintext or is_loopback(self.host)):
            raise _fault("plain text to another machine is refused; use mqtts://, or set allow_plaintext = true")
        if self.key_file and not self.cert_file:
            raise _fault("key_file needs cert_file")
        if self.password_file and not self.username:
            raise _fault("password_file needs username")
        return self


class CameraConfig(Section):
    mains_hz: Literal[50, 60] = 50
    rotation: Literal[0, 90, 180, 270] = 0


class ModelsConfig(Section):
    bundle: ConfigPath | None = None
    engine: EngineName = DEFAULT_ENGINE
    device: str = "CPU"
    threads: int = Field(default=1, ge=1, le=256)


class GateConfig(Section):
    mode: Literal["free_running", "command"] = "free_running"
    deadline_s: float = Field(default=10.0, ge=3, le=MAX_DEADLINE_S)  # 75 frames take 2.5 s
    require_pulse: bool = True
    publish_portrait: bool = False
    allow_enrolment: bool = False
    appearance: bool = True
    matcher: ConfigPath | None = None


class LaneConfig(Section):
    deadline_s: float = Field(default=10.0, ge=3, le=MAX_DEADLINE_S)
    require_pulse: bool = True
    require_sign_of_life: bool = True

    @model_validator(mode="after")
    def _proves_life(self) -> Self:
        if not (self.require_pulse or self.require_sign_of_life):
            raise _fault("a lane cannot drop both require_pulse and require_sign_of_life")
        return self


class StorageConfig(Section):
    outbox_limit: int = Field(default=600_000, ge=1)  # a decision and an alert every 10 s for 31 days are 535,680
    history_days: float = Field(default=30, ge=0, le=36_500)


class DashboardConfig(Section):
    users_file: Credential | None = None
    proxy_header: str | None = Field(default=None, pattern=r"^[A-Za-z0-9-]{1,64}$")
    trusted_proxies: tuple[IPvAnyNetwork, ...] = ()
    cert_file: Credential | None = None
    key_file: Credential | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.users_file and self.proxy_header:
            raise _fault("set users_file or proxy_header, not both")
        if bool(self.proxy_header) != bool(self.trusted_proxies):
            raise _fault("proxy_header and trusted_proxies need each other")
        if any(network.prefixlen == 0 for network in self.trusted_proxies):
            raise _fault("trusted_proxies must not hold every address, or anyone could send the header")
        if bool(self.cert_file) != bool(self.key_file):
            raise _fault("cert_file and key_file need each other")
        return self


class Config(Section):
    format: Literal[1] = 1
    device_id: Annotated[str, AfterValidator(check_device_id)] = Field(default_factory=socket.gethostname)
    source: str = "realsense"
    state_dir: ConfigPath = Field(default_factory=default_state_dir)
    camera: CameraConfig = CameraConfig()
    broker: BrokerConfig = BrokerConfig()
    models: ModelsConfig = ModelsConfig()
    gate: GateConfig = GateConfig()
    lanes: dict[LaneName, LaneConfig] = {}
    storage: StorageConfig = StorageConfig()
    dashboard: DashboardConfig = DashboardConfig()

    @model_validator(mode="after")
    def _appearance_stands_in(self) -> Self:
        for name, lane in self.lanes.items():
            if not (lane.require_sign_of_life or self.gate.appearance):
                raise _fault(f"lane {name} does without the sign of life, which needs appearance = true under [gate]")
        return self

    def load_bundle(self) -> "Bundle":
        from facegate_models.bundle import Bundle  # a door or a dashboard has no use for numpy

        models = self.models
        folder = models.bundle and models.bundle.resolve()  # some networks load later, and the installer moves the link
        return Bundle.load(folder, models.engine, models.threads, models.device, matcher=self.gate.matcher)


def load_config(
    path: Path | None = None,
    *,
    source: str | None = None,
    broker: str | None = None,
    device_id: str | None = None,
    state_dir: Path | None = None,
    bundle: Path | None = None,
    require_pulse: bool | None = None,
) -> Config:
    """Reads `path`, or else DEFAULT_CONFIG if there is one. The other arguments override it. Raises InputError."""
    if path is None and DEFAULT_CONFIG.exists():
        path = DEFAULT_CONFIG
    try:
        settings: dict[str, Any] = tomllib.loads(read_text(path)) if path else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    overrides = [
        (settings, "source", source),
        (settings, "device_id", device_id),
        (settings, "state_dir", state_dir and state_dir.expanduser().absolute()),
        (settings.setdefault("broker", {}), "url", broker),
        (settings.setdefault("models", {}), "bundle", bundle and bundle.expanduser().absolute()),
        (settings.setdefault("gate", {}), "require_pulse", require_pulse),
    ]
    for section, key, value in overrides:
        if value is not None and isinstance(section, dict):
            section[key] = value
    try:
        return Config.model_validate(settings, context=path and path.absolute().parent)
    except ValidationError as error:
        raise invalid(path or "command line", error) from error
