"""Two processor instructions that Numba has no Python spelling for."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

from vereda.kernels.jit import INLINE_OPTIONS

LANES = 8


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)` in a kernel starts loading that item. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        position = context.cast(builder, arguments[1], index, types.intp)
        address = builder.bitcast(builder.gep(data, [position]), cgutils.voidptr_t)
        word = cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        to_read, keep_close, as_data = word(0), word(3), word(1)
        builder.call(call, [address, to_read, keep_close, as_data])
        return context.get_dummy_value()

    return types.void(array, index), generate


prefetch: Any = intrinsic(_prefetch)


def greatest_difference(left: Any, left_start: int, right: Any, right_start: int) -> int:
    """The greatest of `LANES` differences between two runs of int32, in the arrays' flat order."""
    left_run = left.reshape(-1)[left_start : left_start + LANES]
    return int((left_run - right.reshape(-1)[right_start : right_start + LANES]).max())


def _in_one_vector(
    typing_context: Any, left: Any, left_start: Any, right: Any, right_start: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, runs = ir.VectorType(cgutils.int32_t, LANES), []
        for kind, array, start in ((left, *arguments[:2]), (right, *arguments[2:])):
            first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
            runs.append(builder.load(builder.bitcast(first, vector.as_pointer()), align=4))
        shape = ir.FunctionType(cgutils.int32_t, [vector])
        name = f"llvm.vector.reduce.smax.v{LANES}i32"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, shape, name), [builder.sub(*runs)]
        )

    return types.int32(left, types.intp, right, types.intp), generate


_vectorised: Any = intrinsic(_in_one_vector)
overload(greatest_difference, strict=False, jit_options=INLINE_OPTIONS)(
    lambda a, b, c, d: lambda a, b, c, d: _vectorised(a, b, c, d)
)
