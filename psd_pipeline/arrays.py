"""Named arrays as the bytes of an .npz file. NumPy refuses pickled objects in them."""

from io import BytesIO
from typing import Any

import numpy as np


def pack(**arrays: Any) -> bytes:
    stream = BytesIO()
    np.savez_compressed(stream, **arrays)
    return stream.getvalue()


def unpack(content: bytes) -> dict[str, np.ndarray]:
    return dict(np.load(BytesIO(content), allow_pickle=False))
