"""Reads one property of a whole collection, which is far quicker than asking each member."""

from typing import Any

import numpy as np


def column(rows: Any, name: str, kind: type, width: int = 1) -> Any:
    values: Any = np.empty(len(rows) * width, kind)
    rows.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values
