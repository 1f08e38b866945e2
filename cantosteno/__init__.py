"""Real-time Cantonese stenography for Hong Kong courts."""

import os

# ONNX Runtime otherwise keeps an id for this machine, and reports its use to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
