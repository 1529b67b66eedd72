"""A kernel's NamedTuples, handed from helper to helper by reference.

Numba would spell out every field of every array in them at each call, which is most of what a
kernel takes to compile. LLVM dissolves the references again, so the code is the same.
"""

from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_getattr_generic
from numba.extending import register_model


class Reference(types.NamedTuple):  # type: ignore[misc]
    """To a NamedTuple on the entry point's stack."""

    def __init__(self, fields: list[Any], cls: type) -> None:
        super().__init__(fields, cls)
        self.name = cls.__name__ + hex(hash(self))

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.name, ()


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: Reference) -> None:
        fields = manager.lookup(types.Tuple(reference.types)).get_value_type()
        super().__init__(manager, reference, fields.as_pointer())


@lower_getattr_generic(Reference)
def _named_field(context: Any, builder: Any, reference: Any, value: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, value, 0, reference.fields.index(name)))


@lower_builtin("static_getitem", Reference, types.IntegerLiteral)
@lower_builtin("static_getitem", Reference, types.SliceLiteral)
def _fields_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value, index = arguments
    fields = cgutils.unpack_tuple(builder, builder.load(value))[index]
    is_slice = isinstance(index, slice)
    return context.make_tuple(builder, signature.return_type, fields) if is_slice else fields
