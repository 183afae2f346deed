"""The two inference engines behind one call. Nothing heavy is imported until one is chosen."""

import contextlib
import ctypes
import mmap
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from facegate_models.errors import InputError

if TYPE_CHECKING:  # the command line reads the engines' names, and starts without numpy
    from facegate_models.frame import Array

EngineName = Literal["openvino", "onnxruntime"]
ENGINES: tuple[EngineName, ...] = get_args(EngineName)
DEFAULT_ENGINE: EngineName = "openvino"
SNIPPETS = "SNIPPETS_MODE"  # OpenVINO's fused kernels, each of which keeps its own graph in memory

Network = Callable[[Mapping[str, "Array"]], list["Array"]]
"""Inputs by name to outputs in the graph's order. Any thread may call it."""


@dataclass(frozen=True)
class Engine:
    name: EngineName = DEFAULT_ENGINE
    threads: int = 1
    device: str = "CPU"
    """An OpenVINO device, such as GPU or NPU. ONNX Runtime always uses the CPU."""

    @property
    def suffix(self) -> str:
        """The ending of this engine's own files in a bundle. Both read ONNX."""
        return ".xml" if self.name == "openvino" else ".onnx"

    def load(self, path: Path, *, frugal: bool = False) -> Network:
        """`frugal` is for large networks: on OpenVINO, SigLIP then takes 30 MB less memory and 4% more time."""
        try:
            return self._openvino(path, frugal) if self.name == "openvino" else self._onnxruntime(path)
        except ImportError:
            raise
        except Exception as error:  # neither engine has a base class of its own for its errors
            cause = str(error).strip().splitlines()[-1]
            raise InputError(f"{path}: {self.name} cannot load it on {self.device}: {cause}") from error

    def _openvino(self, path: Path, frugal: bool) -> Network:
        # FP32 by name, since newer processors default to bfloat16 and would then miss the bundle's known answers.
        config: dict[str, object] = {"PERFORMANCE_HINT": "LATENCY"}
        if self.device != "NPU":
            config["INFERENCE_PRECISION_HINT"] = "f32"
        if self.device == "CPU":
            config |= {"INFERENCE_NUM_THREADS": self.threads, "ENABLE_CPU_PINNING": False}
            config |= _without_snippets() if frugal else {}
        request = _openvino_core().compile_model(str(path), self.device, config).create_infer_request()
        _forget_what_compiling_read(path.resolve().parent)
        lock = threading.Lock()

        def infer(inputs: Mapping[str, "Array"]) -> list["Array"]:
            with lock:
                return list(request.infer(dict(inputs), share_inputs=True).to_tuple())

        return infer

    def _onnxruntime(self, path: Path) -> Network:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = self.threads, 1
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        return lambda inputs: list(session.run(None, dict(inputs)))


def _forget_what_compiling_read(folder: Path) -> None:
    """OpenVINO repacks the weights, but their file stays resident, as does its own compiler's code.

    Both are unchanged pages of files, so any that is still needed is read again.
    """
    with contextlib.suppress(OSError):  # not Linux
        for line in Path("/proc/self/maps").read_bytes().splitlines():
            span, access, *_, name = line.split(maxsplit=5)
            is_weights = access.startswith(b"r--") and name.startswith(bytes(folder)) and name.endswith(b".bin")
            if is_weights or (access.startswith(b"r-x") and b"/libopenvino" in name):
                start, end = (int(address, 16) for address in span.split(b"-"))
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)


def _without_snippets() -> dict[str, object]:
    """The setting is not public, so a later release of OpenVINO may lack it."""
    (core := _openvino_core()).get_versions("CPU")  # loads the plug-in, which is what refuses an unknown setting
    try:
        core.set_property("CPU", {SNIPPETS: "ENABLE"})
    except RuntimeError:
        return {}
    return {SNIPPETS: "DISABLE"}


@cache
def _openvino_core() -> Any:
    import openvino

    return openvino.Core()
