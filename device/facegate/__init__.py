"""The device runtime: sources, the presentation state machine, decisions and their delivery."""

import facegate_models  # noqa: F401  (turns telemetry off before any engine can load)
