"""Write a file so that a failure leaves the old one as it was."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def write_safely(path: str | os.PathLike[str], content: str | bytes) -> Path:
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(target.parent)!r} to save the file in.")
    # Beside the target, so that it gets that folder's permissions and can be swapped in.
    draft = target.with_name(f".roc_widget-{secrets.token_hex(8)}")
    encoded = content if isinstance(content, bytes) else content.encode()
    try:
        _write_to_disk(draft, encoded)
        if not target.exists() or _can_stand_in(draft, target):
            draft.replace(target)
        else:
            # The draft has shown that there is room.
            _write_to_disk(target, encoded)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(target)) from None
    finally:
        draft.unlink(missing_ok=True)
    return Path(path)


def _write_to_disk(path: Path, content: bytes) -> None:
    """Without the sync, a power cut after the rename could leave an empty file."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _can_stand_in(draft: Path, target: Path) -> bool:
    """Whether the draft has, or can be given, the target's owner and permissions."""
    old = target.stat()
    # Swapping a file needs no right to write to it, and the superuser has every right.
    if not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only")
    # Some network and USB drives refuse this.
    with suppress(OSError):
        shutil.copymode(target, draft)
    new = draft.stat()
    return (old.st_uid, old.st_gid, old.st_mode) == (new.st_uid, new.st_gid, new.st_mode)
