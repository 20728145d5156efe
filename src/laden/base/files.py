"""Writing a file so that it is there whole, or not at all."""

from __future__ import annotations

import os
from pathlib import Path

from laden.base.errors import LadenError


def write_file(path: Path, content: bytes, *, replace: bool = False, mode: int = 0o666) -> None:
    """Write a new file with permissions `mode`, or `replace` one and keep its permissions."""
    try:
        target = path.resolve()
        if not replace and os.path.lexists(path):
            raise LadenError("already exists. Choose another name.", code="duplicate").at(path)
        draft = target.with_name(f".laden-{os.urandom(6).hex()}")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise LadenError(f"can't be written: {reason}.").at(path) from None
