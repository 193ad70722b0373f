"""The networks, in PyTorch.

The bundled ONNX models and saved checkpoints identify each parameter by its attribute path, such
as `encoder.positions`. Do not rename an attribute that holds a parameter or a submodule, and do not
reorder such attributes: optimizer states and unnamed ONNX weights are matched by order.
"""
