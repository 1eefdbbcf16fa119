"""Trains regstream's token model and exports it as a bundle. Nothing at run time needs this package."""

import os

# ONNX Runtime reads this when it loads, so it is set before any module here imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
