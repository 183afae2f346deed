"""The workstation: training, evaluation, morph studies, and conversion to ONNX and OpenVINO."""

import facegate_models  # noqa: F401  (turns telemetry off before any engine can load)
