"""NumPy's file functions, on bytes and text in memory."""

import io
from typing import Any

import numpy as np


def save(_: None, *args: Any, **keywords: Any) -> np.ndarray:
    file = io.BytesIO()
    np.save(file, *args, **keywords)
    return np.frombuffer(file.getvalue(), np.uint8)


def load(array: np.ndarray, mmap_mode: str | None = None, *args: Any, **keywords: Any) -> Any:
    return np.load(io.BytesIO(save(None, array).tobytes()), mmap_mode, *args, **keywords)


def wrap_archive_writer(write: Any) -> Any:
    def call(_: None, *args: Any, **keywords: Any) -> dict[str, np.ndarray]:
        file = io.BytesIO()
        write(file, *args, **keywords)
        return dict(np.load(io.BytesIO(file.getvalue())))

    return call


def wrap_text_reader(read: Any) -> Any:
    def call(text: str, *args: Any, decimal: str = ".", **keywords: Any) -> Any:
        result = read(io.StringIO(text.replace(decimal, "."), newline=None), *args, **keywords)
        names = getattr(getattr(result, "dtype", None), "names", None)
        return {name: result[name] for name in names} if names else result

    return call


def savetxt(_: None, *args: Any, encoding: str = "utf-8", **keywords: Any) -> np.ndarray:
    file = io.StringIO(newline="")
    np.savetxt(file, *args, **keywords)
    return np.frombuffer(file.getvalue().encode(encoding), np.uint8)


savez = wrap_archive_writer(np.savez)
savez_compressed = wrap_archive_writer(np.savez_compressed)
loadtxt = wrap_text_reader(np.loadtxt)
genfromtxt = wrap_text_reader(np.genfromtxt)
