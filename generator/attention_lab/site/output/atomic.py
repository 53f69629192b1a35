"""Writing a file so that a reader finds the old one or the new one, never a part."""

import os
from contextlib import suppress
from pathlib import Path

from attention_lab.faults import Fault


def is_stream(path: Path) -> bool:
    """Whether a path is a device, a pipe or a name such as /dev/stdout, to write to in place."""
    named = path.as_posix() == "/dev/stdout" or path.parent.as_posix() == "/dev/fd"
    return named or path.is_char_device() or path.is_fifo()


def write_whole(path: Path, data: bytes) -> None:
    partial = path.parent / f".attention-lab-{os.urandom(6).hex()}.partial"
    try:
        if is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise Fault(f"cannot write this file: {error.strerror}.", str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()
