"""Arrays in, scores out: everything that judges a face, with no camera, broker or clock."""

import os

# Each of these libraries reports to its maker unless told otherwise before it is imported. Every facegate package
# imports this one first, and child processes inherit the settings.
os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1", RS2_RUM_CLOUD_ENABLED="0")
