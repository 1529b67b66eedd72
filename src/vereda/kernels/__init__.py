"""Native code from Python source, and the searches that are made of it. They know no domain."""

from vereda.kernels.compile.kernel import kernel

__all__ = ["kernel"]
