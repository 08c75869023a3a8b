"""ONNX Runtime, set up for repeatable results and no telemetry."""

import os
from pathlib import Path
from typing import Any


def open_session(graph: Path | bytes, arena: bool = False) -> Any:
    """Open a graph that runs on the calling thread. Sessions are safe to share."""
    # The official builds report usage to Microsoft unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # A shared arena passes buffers from core to core, which slows a large graph by a tenth.
    options.enable_cpu_mem_arena = arena
    # Memory patterns allocate one large block per batch shape, which fragments the heap.
    options.enable_mem_pattern = False
    # The graphs are fused already, and the optimiser's choices change between releases.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
