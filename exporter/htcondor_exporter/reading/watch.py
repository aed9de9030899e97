"""Which files in a folder have been written to, where the system can say."""

import sys


class Watch:
    """Only a hint: without it, or on a network file system, the follower's sweep finds the same changes."""

    def __init__(self, folder: str) -> None:
        self._inotify = None
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            try:
                self._inotify = INotify()
                self._inotify.add_watch(folder, flags.MODIFY)
            except OSError:
                self.close()

    def written(self) -> set[str]:
        return {event.name for event in self._inotify.read(timeout=0)} if self._inotify else set()

    def close(self) -> None:
        if self._inotify:
            self._inotify.close()
        self._inotify = None
