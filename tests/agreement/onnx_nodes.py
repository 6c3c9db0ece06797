"""ONNX's own node tests, with their tolerances. A test is `common` if all its operators are those of vision
and language exports."""

import re
import warnings

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases

from cases import Case, main

COMMON = set("""
    Abs Add And AveragePool BatchNormalization Cast CastLike Ceil Clip Concat Constant ConstantOfShape Conv
    ConvTranspose Cos CumSum DepthToSpace Div Dropout Einsum Elu Equal Erf Exp Expand Flatten Floor GRU Gather
    GatherElements GatherND Gelu Gemm GlobalAveragePool GlobalMaxPool Greater GreaterOrEqual
    GroupNormalization HardSigmoid HardSwish Identity InstanceNormalization IsNaN LSTM LayerNormalization
    LeakyRelu Less LessOrEqual Log LogSoftmax Loop MatMul Max MaxPool Min Mod Mul Neg Not Or PRelu Pad Pow
    Range Reciprocal ReduceL2 ReduceMax ReduceMean ReduceMin ReduceSum Relu Reshape Resize ScatterND
    SequenceEmpty Shape Sigmoid Sin Size Slice Softmax Softplus Split Sqrt Squeeze Sub Tanh Tile Transpose
    Trilu Unsqueeze Where""".split())


def as_array(value):
    """None for a sequence or an absent value. A type that NumPy lacks is widened, as in our own files."""
    if isinstance(value, onnx.TensorProto):
        value = onnx.numpy_helper.to_array(value)
    if not isinstance(value, (np.ndarray, np.generic)) or value.dtype.kind in "OU":
        return None
    if value.dtype.type.__module__ == "numpy":
        return np.asarray(value)
    return np.asarray(value).astype(np.int8 if "int" in value.dtype.name else np.float32)


def write_case(case, test):
    graph = test.model.graph
    onnx.save(test.model, case.folder / "model.onnx")
    for inputs, outputs in test.data_sets:
        arrays = {info.name: as_array(value) for info, value in zip(graph.input, inputs)}
        given = {name: array for name, array in arrays.items() if array is not None}
        flags = case.inputs(given or {"unused": np.zeros(1)})
        for info, value in zip(graph.output, outputs):
            array = as_array(value)
            # What is no array must be refused, so anything that is put out for it is wrong.
            expected = np.full((1,) * 9, np.nan) if array is None else array
            is_float = expected.dtype.kind == "f"
            case.expect("model.onnx", flags, info.name, expected, test.rtol * is_float, test.atol * is_float)
    case.save(group="common" if {node.op_type for node in graph.node} <= COMMON else "other")


def write_cases(folder, is_wanted):
    with warnings.catch_warnings(action="ignore"):
        for test in collect_testcases(None):
            # These four expect a sum to wrap around, where the specification and ONNX Runtime saturate.
            if is_wanted(test.name) and not re.match(r"test_qlinearmatmul_.D_int8", test.name):
                write_case(Case(folder, test.name), test)


if __name__ == "__main__":
    main(write_cases, {"common": 0.9, "other": 0})
