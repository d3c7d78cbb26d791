"""The SQLite file as a host sees it: something that gets copied, moved, replaced and deleted.

It guarantees that a log is never applied to another file, and that the bot never starts empty where there was data.
"""

import glob
import logging
import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import filelock

from storage import file_marks
from storage.errors import InUseError, StorageError, UnavailableError
from storage.maintenance import backups

log = logging.getLogger(__name__)


class SqliteFile:
    """A database's file, with the log, the lock and the note of its newest mark that lie beside it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite follows links, and keeps its log beside the real file.
        self.real_path = Path(os.path.realpath(path))
        self.log = Path(f"{self.real_path}-wal")
        self.log_index = Path(f"{self.real_path}-shm")
        self.note = file_marks.Note(Path(f"{self.real_path}.mark"))
        self._lock = filelock.FileLock(f"{self.real_path}.lock", thread_local=False)
        # Closing any handle on a file drops all of a process's locks on it, so this one outlives SQLite's.
        self._handle: BinaryIO | None = None
        self._guard: sqlite3.Connection | None = None
        self._mark = file_marks.UNMARKED
        self._next_mark = file_marks.new_mark()
        self._next_is_noted = False

    @property
    def is_locked(self) -> bool:
        """Only the process that holds the lock changes the marks, and so only it can foresee them."""
        return self._lock.is_locked

    def lock(self) -> None:
        """Keep a second bot out."""
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InUseError(f"Another copy of the bot is using {self.path}. Stop it first.") from None

    def open(self) -> None:
        """Run before SQLite sees the file."""
        if not self.path.exists() or self.path.stat().st_size == 0:
            self.refuse_if_data_was_here()
        if not self.path.exists():
            self.path.touch(mode=0o600)
        self._handle = self.path.open("rb", buffering=0)
        if file_marks.is_stray(self.log, self._handle):
            self.lock()
            kept = self.set_aside_log(self.name_for_replaced())
            log.warning("%s was replaced. The log of the earlier file is not applied, and is now %s.", self.path, kept)
        header = file_marks.read_header(self._handle)
        self._mark = header.mark if header else file_marks.UNMARKED
        if self.is_locked and header and header.is_fresh_backup:
            # Note a mark that no data has, so that the next start still knows this for a backup if this one fails.
            self.note.write(file_marks.new_mark())

    def close(self) -> None:
        self.stop_guarding()
        if self._handle:
            self._handle.close()
            self._handle = None
        self._lock.release(force=True)

    def refuse_if_data_was_here(self) -> None:
        saved = backups.existing(self.path)
        traces = self._replaced_files()
        if saved:
            traces.append(saved[-1].parent)
        if self.note.read():
            traces.append(self.note.path)
        if not self._has_bytes(self.path) and self._has_bytes(self.log):
            traces.append(self.log)
        if traces:
            newest = f" The newest backup is {saved[-1]}." if saved else ""
            raise StorageError(
                f"{self.path} is missing or empty, but there was data here. Put the file back, or run "
                f"`blackjack-bot restore FILE`.{newest} To start with no data, first move these out of its folder: "
                f"{', '.join(trace.name for trace in traces)}."
            )

    def name_for_replaced(self) -> Path:
        return self.real_path.with_name(f"{self.real_path.stem}-replaced-{backups.stamp()}{self.real_path.suffix}")

    def set_aside_log(self, owner: Path) -> Path:
        """Name the log for the file that it belongs to."""
        kept = Path(f"{owner}-wal")
        if self.log.exists():
            self.log.replace(kept)
        self.log_index.unlink(missing_ok=True)
        return kept

    def guard(self) -> None:
        """The last connection to close applies the log, unasked. This one cannot write, and can be closed last."""
        if self._guard is None:
            self._guard = sqlite3.connect(f"{self.real_path.as_uri()}?mode=ro", uri=True)
            self._guard.execute("PRAGMA schema_version").close()

    def stop_guarding(self) -> None:
        if self._guard:
            self._guard.close()
            self._guard = None

    def check_in_place(self) -> None:
        # SQLite goes on writing to a file that was deleted or replaced, and all of that would be lost.
        with suppress(OSError):
            same_file = self._handle and os.path.samestat(os.fstat(self._handle.fileno()), self.path.stat())
            if same_file and self.is_intact():
                return
        raise UnavailableError(f"{self.path} was moved or replaced. Put it back, or restart the bot.")

    def is_intact(self) -> bool:
        """Whether the file that was opened, under whatever name, is still the one that the log is for."""
        if self._handle is None or os.fstat(self._handle.fileno()).st_nlink == 0:
            return False
        if not self.is_locked:
            return True
        header = file_marks.read_header(self._handle)
        mark = header.mark if header else file_marks.UNMARKED
        if mark == self._next_mark:
            # A checkpoint has brought the new mark from the log into the file.
            self.note_change(mark)
            self._mark, self._next_mark, self._next_is_noted = mark, file_marks.new_mark(), False
        return mark == self._mark

    def went_back(self, mark: int, previous_mark: int) -> bool:
        """Judges the data by its marks, as read through the log."""
        noted = self.note.read()
        if noted is None and mark == file_marks.UNMARKED:
            self.note.write(file_marks.UNMARKED)
            return False
        # A crash can come between a commit and its note, which is then one mark behind.
        return noted not in (mark, previous_mark)

    def marking(self) -> tuple[int, list[str]]:
        """The mark of a change, and the statements that it must carry if it is the first since a checkpoint."""
        statements = [] if self._next_is_noted else file_marks.marking(self._next_mark, self._mark)
        return self._next_mark, statements

    def note_change(self, mark: int) -> None:
        """Run after the commit of a change. If the note cannot be written, the next change tries again.

        A commit can set off a checkpoint, and a reader may by now have moved on to a mark that no change has yet.
        """
        with suppress(OSError):
            if mark == self._next_mark and not self._next_is_noted:
                self.note.write(self._next_mark)
                self._next_is_noted = True

    def _replaced_files(self) -> list[Path]:
        prefix = f"{self.real_path.stem}-replaced-"
        return sorted(self.real_path.parent.glob(f"{glob.escape(prefix)}*"))

    @staticmethod
    def _has_bytes(path: Path) -> bool:
        return path.exists() and path.stat().st_size > 0
