"""The native function that Python calls: it checks and unpacks the arguments, and runs the kernel.

Its `self` is a tuple: the function to hand other types to, `FROM_PYTHON`, then the classes and
dtypes that it expects, in the order of `kinds_of`.
"""

import itertools
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.np.arrayobj import populate_array

from vereda.kernels.arrays import END
from vereda.kernels.compile.kinds import (
    FROM_PYTHON,
    ArrayKind,
    EndsKind,
    Kind,
    NumberKind,
    TupleKind,
)
from vereda.kernels.compile.lowering import numba_type
from vereda.kernels.compile.references import Reference

POINTER, WORD, INT, DOUBLE = cgutils.voidptr_t, ir.IntType(64), ir.IntType(32), ir.DoubleType()

# Offsets in CPython's objects, and in NumPy's arrays, whose layout is part of its stable interface.
_HEAD = object.__basicsize__
_TYPE, _SIZE, _ITEMS = _HEAD - 8, _HEAD, tuple.__basicsize__
_DATA, _DIMENSIONS, _SHAPE, _DTYPE, _FLAGS = (_HEAD + 8 * field for field in (0, 1, 2, 5, 6))
_C_ORDERED_AND_ALIGNED, _WRITEABLE = 0x101, 0x400
_EQUAL = 2
_NEW_FROM_DESCR = 94  # in NumPy's table of functions


class EntryPoint:
    def __init__(self, module: Any, name: str, lowered: Any, kinds: Sequence[Kind]) -> None:
        function = ir.Function(module, ir.FunctionType(POINTER, [POINTER, POINTER, WORD]), name)
        self._context, self._builder = lowered.target_context, ir.IRBuilder()
        self._builder.position_at_end(function.append_basic_block())
        self._self, given, count = function.args
        self._positions = itertools.count(1 + len(FROM_PYTHON))
        self._buffers: list[Any] = []
        builder = self._builder

        self._mismatch = function.append_basic_block()
        with builder.goto_block(self._mismatch):
            other = self._item(self._self, 0)
            builder.ret(
                self._call("PyObject_Vectorcall", POINTER, other, given, count, POINTER(None))
            )
        self._require(builder.icmp_signed("==", count, WORD(len(kinds))))
        objects = [self._load(given, 8 * index, POINTER) for index in range(len(kinds))]
        for kind, value in zip(kinds, objects, strict=True):
            self._check(kind, value)
        self._run(lowered, [self._unpack(*each) for each in zip(kinds, objects, strict=True)])

    def _check(self, kind: Kind, value: Any) -> None:
        builder = self._builder
        if isinstance(kind, NumberKind) and kind.annotated:
            return
        self._require_field(value, _TYPE, self._item(self._self, next(self._positions)))
        if isinstance(kind, TupleKind):
            self._require_field(value, _SIZE, WORD(len(kind.items)))
            for index, item in enumerate(kind.items):
                self._check(item, self._item(value, index))
        elif isinstance(kind, ArrayKind):
            flags = INT(_C_ORDERED_AND_ALIGNED | _WRITEABLE * kind.is_writeable)
            present = builder.and_(self._load(value, _FLAGS, INT), flags)
            self._require(builder.icmp_signed("==", present, flags))
            self._require_field(value, _DIMENSIONS, INT(kind.dimensions))
            dtypes = (
                self._load(value, _DTYPE, POINTER),
                self._item(self._self, next(self._positions)),
            )
            with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", *dtypes)):
                are_equal = self._call("PyObject_RichCompareBool", INT, *dtypes, INT(_EQUAL))
                self._require(builder.icmp_signed("==", are_equal, INT(1)))

    def _unpack(self, kind: Kind, value: Any) -> Any:
        if isinstance(kind, TupleKind):
            items = [self._unpack(item, self._item(value, i)) for i, item in enumerate(kind.items)]
            if not isinstance(tuple_type := numba_type(kind), Reference):
                return self._context.make_tuple(self._builder, tuple_type, items)
            fields = cgutils.make_anonymous_struct(self._builder, items)
            return cgutils.alloca_once_value(self._builder, fields)
        if isinstance(kind, ArrayKind):
            sizes = self._load(value, _SHAPE, POINTER)
            shape = [self._load(sizes, 8 * axis, WORD) for axis in range(kind.dimensions)]
            return self._array(kind, self._load(value, _DATA, POINTER), shape, kind.dtype.itemsize)
        if isinstance(kind, EndsKind):
            return self._unpack_ends(value)
        if kind.type is bool:
            return cgutils.is_true(self._builder, self._call("PyObject_IsTrue", INT, value))
        if kind.type is int:
            return self._call("PyLong_AsLongLong", WORD, value)
        return self._call("PyFloat_AsDouble", DOUBLE, value)

    def _unpack_ends(self, ends: Any) -> Any:
        builder, count = self._builder, self._call("PyDict_Size", WORD, ends)
        buffer = self._call("PyMem_Calloc", POINTER, count, WORD(END.itemsize))
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, buffer)):
            self._call("PyErr_NoMemory", POINTER)
            self._fail()
        self._buffers.append(buffer)
        position = cgutils.alloca_once_value(builder, WORD(0))
        node, cost = (cgutils.alloca_once(builder, POINTER) for _ in range(2))
        with cgutils.for_range(builder, count) as loop:
            self._call("PyDict_Next", INT, ends, position, node, cost)
            record = builder.gep(buffer, [builder.mul(loop.index, WORD(END.itemsize))])
            for offset, (number, value) in zip((0, 8), ((int, node), (float, cost)), strict=True):
                field = self._unpack(NumberKind(number, annotated=True), builder.load(value))
                builder.store(field, self._address(record, offset, field.type))
        return self._array(EndsKind(), buffer, [count], END.itemsize)

    def _array(self, kind: Kind, data: Any, shape: list[Any], item_size: int) -> Any:
        builder, strides = self._builder, [WORD(item_size)]
        for size in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], size))
        array = self._context.make_array(numba_type(kind))(self._context, builder)
        data = builder.bitcast(data, array.data.type)
        return populate_array(array, data, shape, strides, WORD(item_size), None)._getvalue()

    def _run(self, lowered: Any, arguments: list[Any]) -> None:
        builder, signature = self._builder, lowered.signature
        has_failed = cgutils.is_not_null(builder, self._call("PyErr_Occurred", POINTER))
        with cgutils.if_unlikely(builder, has_failed):
            self._fail()
        thread = self._call("PyEval_SaveThread", POINTER)
        status, returned = self._context.call_internal_no_propagate(
            builder, lowered.fndesc, signature, arguments
        )
        self._call("PyEval_RestoreThread", ir.VoidType(), thread)
        with cgutils.if_unlikely(builder, status.is_error):
            error = self._item(self._self, len(FROM_PYTHON))
            cause = self._context.insert_const_string(builder.module, "a kernel overran an array")
            self._call("PyErr_SetString", ir.VoidType(), error, cause)
            self._fail()
        self._return(self._boxed(signature.return_type, returned))

    def _boxed(self, returned_type: Any, value: Any) -> Any:
        builder, returned_type = self._builder, types.unliteral(returned_type)
        if isinstance(returned_type, types.BaseTuple):
            boxed = self._call("PyTuple_New", POINTER, WORD(len(returned_type)))
            for index, item_type in enumerate(returned_type):
                item = self._boxed(item_type, builder.extract_value(value, index))
                builder.store(item, self._address(boxed, _ITEMS + 8 * index, POINTER))
            return boxed
        if isinstance(returned_type, types.Array):
            return self._copy_of(returned_type, value)
        if returned_type == types.none:
            none = ir.GlobalVariable(builder.module, POINTER.pointee, "_Py_NoneStruct")
            return self._call("Py_NewRef", POINTER, none)
        box, wide = {
            types.Boolean: ("PyBool_FromLong", types.int64),
            types.Integer: ("PyLong_FromLongLong", types.int64),
            types.Float: ("PyFloat_FromDouble", types.float64),
        }[type(returned_type)]
        return self._call(box, POINTER, self._context.cast(builder, value, returned_type, wide))

    def _copy_of(self, array_type: Any, value: Any) -> Any:
        if array_type.dtype != types.int64 or array_type.layout != "C":
            raise TypeError(f"A kernel cannot return {array_type}.")
        builder, null = self._builder, POINTER(None)
        array = self._context.make_array(array_type)(self._context, builder, value)
        api, array_class, dtype = (self._item(self._self, index) for index in (1, 2, 3))
        functions = self._call("PyCapsule_GetPointer", POINTER, api, null)
        shape = cgutils.alloca_once_value(builder, array.shape)
        owned = self._call("Py_NewRef", POINTER, dtype)
        arguments = [array_class, owned, INT(array_type.ndim), shape, null, null, INT(0), null]
        new = ir.FunctionType(POINTER, [argument.type for argument in arguments]).as_pointer()
        copy = builder.call(self._load(functions, 8 * _NEW_FROM_DESCR, new), arguments)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, copy)):
            self._fail()
        cgutils.raw_memcpy(builder, self._load(copy, _DATA, POINTER), array.data, array.nitems, 8)
        return copy

    def _fail(self) -> None:
        self._return(POINTER(None))

    def _return(self, value: Any) -> None:
        for buffer in self._buffers:
            self._call("PyMem_Free", ir.VoidType(), buffer)
        self._builder.ret(value)

    def _require(self, holds: Any) -> None:
        onward = self._builder.append_basic_block()
        self._builder.cbranch(holds, onward, self._mismatch)
        self._builder.position_at_end(onward)

    def _require_field(self, value: Any, offset: int, wanted: Any) -> None:
        found = self._load(value, offset, wanted.type)
        self._require(self._builder.icmp_unsigned("==", found, wanted))

    def _item(self, items: Any, index: int) -> Any:
        return self._load(items, _ITEMS + 8 * index, POINTER)

    def _load(self, value: Any, offset: int, field_type: Any) -> Any:
        return self._builder.load(self._address(value, offset, field_type))

    def _address(self, value: Any, offset: int, field_type: Any) -> Any:
        builder = self._builder
        return builder.bitcast(builder.gep(value, [WORD(offset)]), field_type.as_pointer())

    def _call(self, name: str, returns: Any, *arguments: Any) -> Any:
        shape = ir.FunctionType(returns, [argument.type for argument in arguments])
        callee = cgutils.get_or_insert_function(self._builder.module, shape, name)
        return self._builder.call(callee, arguments)
