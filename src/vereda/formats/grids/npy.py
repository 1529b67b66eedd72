"""NumPy's `.npy` arrays. Nothing is ever unpickled."""

import io
import tokenize
import warnings

import numpy as np
from numpy.lib import format as npy_format

from vereda.formats.grids.source import Source
from vereda.formats.grids.values import grid_from_numbers
from vereda.grid.grid import Grid

# The header is a Python literal, so a damaged one fails in all the ways that parsing can.
_BAD_HEADER = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, tokenize.TokenError)


def read_npy(source: Source, values: str | None = None, wall: float | None = None) -> Grid:
    content = source.read_bytes()
    stream = io.BytesIO(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            if npy_format.read_magic(stream) == (1, 0):
                shape, is_fortran, dtype = npy_format.read_array_header_1_0(stream)
            else:
                shape, is_fortran, dtype = npy_format.read_array_header_2_0(stream)
    except _BAD_HEADER as error:
        raise source.error("this is not a .npy file. Write one with numpy.save.") from error
    if dtype.kind not in "biuf":
        raise source.error(f"it holds {dtype}. Save an array of booleans or real numbers.")
    if len(shape) != 2:
        raise source.error(f"its array has the shape {shape}. A map has rows and columns only.")
    rows, cols = map(int, shape)
    source.check_size(rows, cols)
    if len(content) - stream.tell() < rows * cols * dtype.itemsize:
        raise source.error(f"the file ends before its {rows:,} x {cols:,} cells do.")
    cells = np.frombuffer(content, dtype, rows * cols, stream.tell())
    cells = cells.reshape((rows, cols), order="F" if is_fortran else "C")
    return grid_from_numbers(source, cells, values, wall)
