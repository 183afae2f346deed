"""What a config and a site's profile make of a gate: its policies, and the account of them that each decision gives."""

import json
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from facegate.config import Config
from facegate.decision.verdict import Provenance
from facegate.gate import Policy
from facegate.sensors.camera import CameraInfo
from facegate.site.profile import Profile
from facegate_models.bundle import Bundle, short_hash
from facegate_models.errors import InputError
from facegate_models.morph.matcher import matcher_file

# The gate's name, broker and folders differ from gate to gate, and have no say in a decision.
DECIDING: dict[str, Any] = {"camera": True, "models": {"engine", "device"}, "gate": True, "lanes": True}


class GateSetup:
    def __init__(self, config: Config, bundle: Bundle, profile: Profile | None) -> None:
        gate = config.gate
        policy = Policy(deadline_s=gate.deadline_s, require_pulse=gate.require_pulse, appearance=gate.appearance)
        thresholds, self.objection = profile.site_thresholds(bundle.id, bundle.site_limits) if profile else ({}, None)
        """The text of an alert, if the site's thresholds are ignored."""
        policy = replace(policy, **thresholds)  # type: ignore[arg-type]
        self.policies: dict[str | None, Policy] = {None: policy}
        """By lane, with the gate's own under None."""
        self.policies |= {name: replace(policy, lane=name, **dict(lane)) for name, lane in config.lanes.items()}
        matcher = matcher_file(bundle)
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
