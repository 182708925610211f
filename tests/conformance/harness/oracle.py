"""Evaluates calls in NumPy. Each input line is a batch; each output line has its responses."""

import base64
import functools
import json
import sys
import warnings
from typing import Any

import numpy as np
from values import generate

Json = Any


def to_base64(data: bytes | bytearray) -> str:
    return base64.b64encode(data).decode()


class Operands:
    """Builds the arguments of one call, and keeps the buffers behind its arrays."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.buffers: dict[int, bytearray] = {}

    def build_array(self, recipe: Json) -> np.ndarray:
        base = recipe["base"]
        if base["id"] not in self.buffers:
            values = generate(self.rng, base["dtype"], base["shape"], self.decode(base["values"]))
            self.buffers[base["id"]] = bytearray(base["padding"]) + values.tobytes()
        array = np.frombuffer(self.buffers[base["id"]], base["dtype"], offset=base["padding"])
        array = array.reshape(base["shape"])
        for step, argument in recipe["steps"]:
            if step == "get":
                array = array[eval(f"np.s_[{argument}]")]
            elif step == "transpose":
                array = array.transpose(argument)
            else:
                array = np.broadcast_to(array, argument)
        return array

    def decode(self, value: Json) -> Any:
        if isinstance(value, list):
            return tuple(self.decode(item) for item in value)
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        if kind == "array":
            return self.build_array(content)
        if kind == "list":
            return [self.decode(item) for item in content]
        if kind == "complex":
            return complex(*map(float, content))
        if kind == "dict":
            return {name: self.decode(item) for name, item in content.items()}
        return {"float": float, "int": int, "python": evaluate}[kind](content)

    def find_buffer_id(self, array: np.ndarray) -> int | None:
        for key, buffer in self.buffers.items():
            if np.may_share_memory(array, np.frombuffer(buffer, np.uint8)):
                return key
        return None

    def encode(self, result: Any) -> Json:
        if isinstance(result, tuple | list):
            fields = getattr(result, "_fields", [])
            return {"items": [self.encode(item) for item in result], "fields": fields}
        if isinstance(result, dict):
            return {"record": {name: self.encode(item) for name, item in result.items()}}
        if result is None or isinstance(result, str | np.dtype):
            return {"plain": None if result is None else str(result)}
        array = np.asarray(result)
        return {
            "scalar": not isinstance(result, np.ndarray),
            "dtype": array.dtype.name,
            "shape": array.shape,
            "strides": array.strides,
            "bytes": to_base64(array.tobytes()),
            "viewOf": self.find_buffer_id(array),
        }


@functools.cache
def evaluate(source: str) -> Any:
    names: dict[str, Any] = {"np": np, "references": __import__("references")}
    if "scipy" in source:
        names["scipy"] = __import__("scipy")
    return eval(source, names)


def run_call(call: Json, seed: int) -> Json:
    operands = Operands(seed)
    function = evaluate(call["oracle"])
    args = operands.decode(call["args"])
    keywords = operands.decode(call["keywords"])
    before = {key: bytes(buffer) for key, buffer in operands.buffers.items()}
    response: Json = {"before": {key: to_base64(data) for key, data in before.items()}}
    try:
        result = function(*args, **keywords)
    except Exception as error:
        class_names = [kind.__name__ for kind in type(error).__mro__]
        return response | {"error": class_names, "message": str(error), "after": {}}
    after = {key: to_base64(data) for key, data in operands.buffers.items() if data != before[key]}
    return response | {"result": operands.encode(result), "after": after}


def main() -> None:
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    for line in sys.stdin:
        batch = json.loads(line)
        responses = [run_call(call, batch["seed"] + i) for i, call in enumerate(batch["calls"])]
        print(json.dumps(responses), flush=True)


main()
