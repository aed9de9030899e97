"""Which files in some folders have been written to, where the system can say."""

import contextlib
import sys
from collections.abc import Iterable


class Watch:
    """Only a hint: without it, or on a network file system, the follower's sweep finds the same changes."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._inotify = None
        self._folders: dict[int, str] = {}
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            self._modify = flags.MODIFY
            with contextlib.suppress(OSError):
                self._inotify = INotify()
                for folder in folders:
                    with contextlib.suppress(OSError):
                        watched = self._inotify.add_watch(folder, flags.MODIFY | flags.MOVED_FROM | flags.DELETE)
                        self._folders.setdefault(watched, folder)

    def written(self) -> dict[tuple[str, str], bool]:
        """By folder and name, whether the file was then renamed or deleted."""
        files: dict[tuple[str, str], bool] = {}
        for event in self._inotify.read(timeout=0) if self._inotify else ():
            file = (self._folders.get(event.wd, ""), event.name)
            if event.mask & self._modify:
                files.setdefault(file, False)
            elif file in files:
                files[file] = True
        return files

    def close(self) -> None:
        if self._inotify:
            self._inotify.close()
        self._inotify = None
