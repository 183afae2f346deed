"""The technician's tools: calibration and diagnosis."""

import facegate_models  # noqa: F401  (turns telemetry off before any engine can load)
