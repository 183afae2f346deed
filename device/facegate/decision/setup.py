"""What a config and a site's profile make of a gate: its models, its policies, and a decision's account of them."""

import json
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from facegate.config import Config
from facegate.decision.policy import Policy
from facegate.decision.verdict import Provenance
from facegate.recording import is_rendered
from facegate.sensors.camera import CameraInfo
from facegate.sensors.sources import parse_source
from facegate.site.profile import Profile
from facegate_models.bundle import Bundle, short_hash
from facegate_models.errors import InputError
from facegate_models.weights import SIGLIP, find_fetched

# The gate's name, broker and folders differ from gate to gate, and have no say in a decision.
DECIDING: dict[str, Any] = {"camera": True, "models": {"engine", "device"}, "gate": True, "lanes": True}


class GateSetup:
    def __init__(self, config: Config, bundle: Bundle, profile: Profile | None) -> None:
        gate, self.bundle, self.allow_enrolment = config.gate, bundle, config.gate.allow_enrolment
        policy = Policy(
            deadline_s=gate.deadline_s,
            require_pulse=gate.require_pulse,
            appearance=gate.appearance,
            portrait=gate.publish_portrait,
        )
        thresholds, self.objection = profile.site_thresholds(bundle.id, bundle.site_limits) if profile else ({}, None)
        """The text of an alert, if the site's thresholds are ignored."""
        policy = replace(policy, **thresholds)  # type: ignore[arg-type]
        self.policies: dict[str | None, Policy] = {None: policy}
        """By lane, with the gate's own under None."""
        self.policies |= {name: replace(policy, lane=name, **dict(lane)) for name, lane in config.lanes.items()}
        matcher = bundle.matcher_file
        self._provenance = Provenance(
            version=version("facegate"),
            config=short_hash(json.dumps(config.model_dump(mode="json", include=DECIDING), sort_keys=True).encode()),
            profile=short_hash(profile.model_dump_json().encode()) if profile else None,
            calibrated=max((step.time for step in profile.steps.values()), default=None) if profile else None,
            matcher=short_hash(matcher.read_bytes()) if matcher else None,
        )

    def policy(self, lane: str | None) -> Policy:
        if lane not in self.policies:
            raise InputError(f"--lane: the config has no [lanes.{lane}]")
        return self.policies[lane]

    def provenance(self, camera: CameraInfo | None = None) -> Provenance:
        found = {"camera_model": camera.model, "camera_serial": camera.serial} if camera else {}
        return self._provenance.model_copy(update=found)


def require_appearance_model(config: Config) -> None:
    if config.gate.appearance and parse_source(config.source).kind == "camera" and find_fetched(SIGLIP) is None:
        raise InputError(
            "a camera needs the appearance cue's model: run `facegate models fetch` (for an installed gate, before "
            "`facegate package`), or set appearance = false under [gate] in the config"
        )


def judges_appearance(config: Config) -> bool:
    source = parse_source(config.source)
    rendered = source.kind == "simulated" or (source.kind == "recording" and is_rendered(Path(source.address)))
    return config.gate.appearance and not rendered


def describe_matcher(bundle: Bundle) -> str:
    """Raises InputError for a damaged one."""
    if (matcher := bundle.matcher) is None:
        return "there is no face matcher, so portraits cannot be checked, and scans are compared by shape alone"
    return f"the face matcher is {matcher.name}, with limits set on {matcher.metric.set_on}"


def load_models(config: Config) -> Bundle:
    """All that judging takes, so that no traveller waits for it. Raises InputError for what is damaged or missing."""
    require_appearance_model(config)
    bundle = config.load_bundle()
    _ = bundle.matcher, judges_appearance(config) and bundle.siglip
    return bundle
