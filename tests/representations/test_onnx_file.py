import numpy as np
import onnx

from anchormark.representations.onnx_file import Node, Value, write_model


def test_the_onnx_package_reads_what_was_written(tmp_path):
    constants = {"few": np.arange(3, dtype=np.int8), "scale": np.ones((2, 300), np.float32).T}
    attributes = {"axis": -1, "epsilon": 0.25}
    node = Node("", "LayerNormalization", ["x", "scale"], "y", attributes)
    x, y = (Value(name, "float32", ["rows", 2]) for name in "xy")
    write_model(tmp_path / "a.onnx", [node], constants, [x], [y], {"": 17})
    onnx.checker.check_model(tmp_path / "a.onnx")
    graph = onnx.load(tmp_path / "a.onnx").graph
    expected = onnx.helper.make_node(
        "LayerNormalization", ["x", "scale"], ["y"], domain="", **attributes
    )
    assert list(graph.node) == [expected]
    assert graph.input[0] == onnx.helper.make_tensor_value_info(
        "x", onnx.TensorProto.FLOAT, ["rows", 2]
    )
    for tensor, array in zip(graph.initializer, constants.values(), strict=True):
        np.testing.assert_array_equal(onnx.numpy_helper.to_array(tensor), array, strict=True)
