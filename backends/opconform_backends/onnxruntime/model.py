"""The model that holds a node."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import onnx
from onnx import helper

from opconform_backends.onnxruntime.node import Constant, Node, need


@dataclass(frozen=True)
class Port:
    """The type of an input."""

    dtype: np.dtype
    shape: tuple[int | None, ...]
    is_sequence: bool = False

    def declared(self, name: str) -> onnx.ValueInfoProto:
        make = helper.make_tensor_sequence_value_info if self.is_sequence else helper.make_tensor_value_info
        return make(name, helper.np_dtype_to_tensor_dtype(self.dtype), self.shape)


@dataclass(frozen=True)
class Blueprint:
    """All that a model depends on. Sizes are symbolic, so one session serves every shape of a rank."""

    op_type: str
    opset: int
    attributes: tuple[tuple[str, Any], ...]
    inputs: tuple[Port | None, ...]
    outputs: int

    @classmethod
    def of(cls, node: Node) -> Self:
        ports = tuple(None if tensor is None else _port(tensor) for tensor in node.inputs)
        return cls(node.op_type, node.opset, tuple(node.attributes.items()), ports, node.outputs)

    def model(self) -> onnx.ModelProto:
        need(onnx.defs.has(self.op_type), f"this ONNX has no {self.op_type}")
        schema = onnx.defs.get_schema(self.op_type, self.opset)
        inputs = [input_name(place) if port else "" for place, port in enumerate(self.inputs)]
        outputs = [f"y{place}" for place in range(self.outputs)]
        node = helper.make_node(self.op_type, inputs, outputs)
        node.attribute.extend(_attribute(schema, name, value) for name, value in self.attributes)
        graph = helper.make_graph(
            [node],
            self.op_type,
            [port.declared(name) for name, port in zip(inputs, self.inputs, strict=True) if port],
            list(map(helper.make_empty_tensor_value_info, outputs)),
        )
        # The oldest opset with this definition, so that an older runtime declines only what it lacks.
        opset = helper.make_opsetid("", max(schema.since_version, 13))
        return helper.make_model_gen_version(graph, opset_imports=[opset])


def input_name(place: int) -> str:
    return f"x{place}"


def _attribute(schema: onnx.defs.OpSchema, name: str, value: Any) -> onnx.AttributeProto:
    need(name in schema.attributes, f"{schema.name} has no {name}")
    kind = schema.attributes[name].type.value
    return helper.make_attribute(
        name, float(value) if kind == onnx.AttributeProto.FLOAT else value, attr_type=kind
    )


def _port(tensor: Any) -> Port:
    if isinstance(tensor, list):
        return replace(_port(tensor[0]), is_sequence=True)
    if isinstance(tensor, Constant):  # its length may be the output's rank
        return Port(tensor.values.dtype, tensor.values.shape)
    return Port(tensor.dtype, (None,) * tensor.ndim)


def sized_model(node: Node) -> onnx.ModelProto:
    """With the inputs' real sizes and the constants' values, for shape inference."""
    blueprint = Blueprint.of(node)
    need(not any(port and port.is_sequence for port in blueprint.inputs), "a sequence's length is no type")
    arrays: list[Any] = [tensor.values if isinstance(tensor, Constant) else tensor for tensor in node.inputs]
    ports = tuple(None if array is None else Port(array.dtype, array.shape) for array in arrays)
    model = replace(blueprint, inputs=ports).model()
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(tensor.values, input_name(place))
        for place, tensor in enumerate(node.inputs)
        if isinstance(tensor, Constant)
    )
    return model
