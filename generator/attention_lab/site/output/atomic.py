"""Writing a file so that a reader finds the old one or the new one, never a part."""

import os
from contextlib import suppress
from pathlib import Path

from attention_lab.faults import Fault


def write_whole(path: Path, data: bytes) -> None:
    partial = path.parent / f".attention-lab-{os.urandom(6).hex()}.partial"
    try:
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must stay
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise Fault(f"cannot write this file: {error.strerror}.", str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()
