"""Takes up the memory of card 0 through the driver, so that a large card stands in for a small one."""

import ctypes


class CardMemory:
    def __init__(self) -> None:
        self._driver = ctypes.CDLL("libcuda.so.1")
        context = ctypes.c_void_p()
        self._call("cuInit", 0)
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self._call("cuCtxSetCurrent", context)

    def __enter__(self) -> "CardMemory":
        return self

    def __exit__(self, *_: object) -> None:
        """The context goes, and all that it holds."""
        self._call("cuDevicePrimaryCtxRelease_v2", 0)

    def free_bytes(self) -> int:
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        self._call("cuMemGetInfo_v2", ctypes.byref(free), ctypes.byref(total))
        return free.value

    def leave_at_most(self, size: int) -> None:
        if (excess := self.free_bytes() - size) > 0:
            self._call("cuMemAlloc_v2", ctypes.byref(ctypes.c_uint64()), ctypes.c_size_t(excess))

    def _call(self, function: str, *arguments: object) -> None:
        status = getattr(self._driver, function)(*arguments)
        assert status == 0, f"{function} gave CUDA error {status}"
