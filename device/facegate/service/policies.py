"""The policies that a config and a site's profile give a gate."""

from dataclasses import replace

from facegate.config import Config
from facegate.gate import Policy
from facegate.site.profile import Profile
from facegate_models.bundle import Bundle


def site_policies(
    config: Config, bundle: Bundle, profile: Profile | None
) -> tuple[dict[str | None, Policy], str | None]:
    """By lane, with the gate's own under None; and the text of an alert if the site's thresholds are ignored."""
    gate = config.gate
    policy = Policy(deadline_s=gate.deadline_s, require_pulse=gate.require_pulse, appearance=gate.appearance)
    thresholds, objection = profile.site_thresholds(bundle.id, bundle.site_limits) if profile else ({}, None)
    policy = replace(policy, **thresholds)  # type: ignore[arg-type]
    policies: dict[str | None, Policy] = {None: policy}
    policies |= {name: replace(policy, lane=name, **dict(lane)) for name, lane in config.lanes.items()}
    return policies, objection
