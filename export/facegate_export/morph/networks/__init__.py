"""The networks of the morph detectors and the 3D matchers. Only the modules that define one import PyTorch."""

from facegate_export.morph.networks.onnx_files import OnnxBackbone

__all__ = ["OnnxBackbone"]
