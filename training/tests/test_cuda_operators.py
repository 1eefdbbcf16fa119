"""An operator with no CUDA kernel runs on the CPU with no error, and its tensors are copied there and back."""

from pathlib import Path

import onnx
import pytest
from onnx import TensorProto, helper

# Checked for OPSETS against the CUDAExecutionProvider section of ONNX Runtime's docs/OperatorKernels.md (008eeb96).
# A type is that of the operator's first input or of its result. Check there before adding one.
OPSETS = {"": 17, "com.microsoft": 1}
VERIFIED = {
    "Add": "FLOAT INT64",
    "Cast": "BOOL FLOAT FLOAT16 INT8 INT32 INT64",
    "Concat": "FLOAT",
    "CumSum": "INT64",
    "Div": "FLOAT",
    "Equal": "BOOL INT64",
    "Gather": "FLOAT INT8 INT64",
    "Identity": "FLOAT",
    "LayerNormalization": "FLOAT",
    "LSTM": "FLOAT",
    "MatMul": "FLOAT FLOAT16",
    "Max": "FLOAT",
    "Mul": "FLOAT",
    "Range": "INT64",
    "ReduceMax": "INT64",
    "ReduceSum": "FLOAT INT32 INT64",
    "Reshape": "FLOAT",
    "Shape": "INT64",
    "Squeeze": "INT64",
    "Tanh": "FLOAT",
    "Transpose": "FLOAT",
    "Unsqueeze": "FLOAT INT64",
    "com.microsoft.Attention": "FLOAT16",
    "com.microsoft.BiasGelu": "FLOAT16",
    "com.microsoft.SkipLayerNormalization": "FLOAT16",
}


def element_types(model):
    def infer():
        graph = onnx.shape_inference.infer_shapes(model).graph
        values = [*graph.input, *graph.value_info, *graph.output]
        return {v.name: v.type.tensor_type.elem_type for v in values} | {t.name: t.data_type for t in graph.initializer}

    for node in model.graph.node:
        if node.domain:  # ONNX can't infer these. Each gives its first input's type.
            model.graph.value_info.append(helper.make_tensor_value_info(node.output[0], infer()[node.input[0]], None))
    return infer()


@pytest.mark.parametrize("graph", ["regions/model.fp16.onnx", "spans/model.cuda.onnx", "headings/model.cuda.onnx"])
def test_a_cuda_graph_uses_only_operators_and_types_that_have_a_cuda_kernel(graph):
    model = onnx.load(Path(__file__).parents[2] / "models" / graph, load_external_data=False)
    assert {opset.domain: opset.version for opset in model.opset_import} == OPSETS
    types = element_types(model)
    used = {
        (f"{node.domain}.{node.op_type}".lstrip("."), TensorProto.DataType.Name(types[name]))
        for node in model.graph.node
        for name in (node.input[0], node.output[0])
    }
    assert used - {(operator, name) for operator, names in VERIFIED.items() for name in names.split()} == set()
