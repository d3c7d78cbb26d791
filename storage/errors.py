"""What can go wrong in storage. Each message is one sentence for the host, and holds no password."""

import errno


class StorageError(Exception):
    """Any failure of storage that can be put into words."""


class UnavailableError(StorageError):
    """The database cannot be used just now. The change that met this was not stored."""


class NoDataError(StorageError):
    """The bot has never started on this database."""


class InUseError(StorageError):
    """Another process serves these servers."""


class DuplicateError(StorageError):
    """A change with this key is already stored, so the retry changed nothing."""


class LedgerError(StorageError):
    """A change would break the books: a bug in its caller."""


def unusable(
    location: str, cause: BaseException, fix: str, kind: type[UnavailableError] = UnavailableError
) -> UnavailableError:
    detail = str(cause).rsplit(">: ", 1)[-1].split("\n")[0] or "no answer"
    return kind(f"Cannot use {location} ({detail}). {fix}")


def fix_for(error: OSError) -> str:
    """What to do about a file that could not be written, as the start of a sentence."""
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return "Free some disk space" if is_full else "Let this user write there"
