"""Time stamps in every form that HTCondor writes, to seconds since the epoch."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

DAY = 86400
MAX_ZONE_SECONDS = 27 * 3600  # No two time zones are this far apart.
STEP_BACK_SECONDS = 300  # Lines are never this far out of order, unless the clock was set back.
_SECONDS = {f"{second:02}": second for second in range(62)}
_MINUTE = re.compile(r"(.{1,30}?\d:\d\d:)([0-5]\d|6[01])(?:[.,]\d{1,9})?(.{0,12})", re.ASCII)
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_TIME = r"\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?"
SLASHED = rf"\d\d?/\d\d?(?:/\d\d(?:\d\d)?)? {{1,2}}{_TIME}Z?"
ISO = rf"\d{{4}}[-/]\d\d[-/]\d\d[T _]{_TIME}(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?"
_EPOCH = r"\(?\d{9,10}(?:\.\d{1,9})?\)?"
CTIME = rf"(?:[A-Z][a-z][a-z] )?(?:{'|'.join(MONTHS)}) {{1,2}}\d\d? {_TIME}(?: (?:19|20)\d\d(?= |$))?"
_ZONE_NAME = re.compile(r"(?<![A-Z])[A-Z]{3,5}(?![A-Za-z])")
_NUMBERS = re.compile(r"\d+")
_DIRECTIVES = {
    **dict.fromkeys("dmyHIMS", r" ?\d\d?"),
    **dict.fromkeys("aAbBpZ", r"[A-Za-z]+"),
    "Y": r"\d{4}",
    "j": r"\d{3}",
    "z": r"[+-]\d{4}",
    "%": "%",
}
_DEFAULT_FORMAT = "%m/%d/%y %H:%M:%S"
_SHORTHANDS = {"%T": "%H:%M:%S", "%R": "%H:%M", "%D": "%m/%d/%y", "%F": "%Y-%m-%d", "%e": "%d", "%h": "%b"}
_SHORTHANDS |= {"%c": "%a %b %d %H:%M:%S %Y", "%x": "%m/%d/%y", "%X": "%H:%M:%S", "%k": "%H"}


def expand_format(time_format: str) -> str:
    """A DEBUG_TIME_FORMAT as strptime takes it. Raises ValueError if it cannot be read back."""
    expanded = re.sub("%.", lambda m: _SHORTHANDS.get(m[0], m[0]), time_format.strip().strip('"').strip())
    expanded = expanded.removesuffix(" %Z")  # Taken off each line before it is parsed.
    if expanded == _DEFAULT_FORMAT:
        return ""
    if expanded == "%s":
        return ""
    used = re.findall("%(.?)", expanded)
    if unknown := [letter for letter in used if letter not in _DIRECTIVES]:
        raise ValueError(f"%{unknown[0]} is not supported")
    if len(set(used) - {"%"}) != len([letter for letter in used if letter != "%"]):
        raise ValueError("a field appears twice")
    if not ({"d", "j"} & set(used) and "M" in used):
        raise ValueError("it needs at least a day and a time of day, such as %d/%m/%y %H:%M:%S")
    return expanded


class Clock:
    """Reads stamps that may lack a zone and a year.

    A date with no year falls in the year that ends 30 days after `anchor`, which is about where
    the logs end. Every log of a folder is then dated alike, whatever the order they are read in.
    """

    def __init__(self, zone: tzinfo | None = None, time_format: str = "", anchor: float = 0) -> None:
        self._zone = zone
        self._format = expand_format(time_format) if time_format else ""
        forms = [SLASHED, ISO, _EPOCH, CTIME]
        self._custom: re.Pattern[str] | None = None
        if self._format:
            custom = re.sub("%(.)|.", lambda m: _DIRECTIVES[m[1]] if m[1] else re.escape(m[0]), self._format)
            self._custom = re.compile(rf"({custom})(?:\.\d{{1,9}})?", re.ASCII)
            forms.insert(0, rf"{custom}(?:\.\d{{1,9}})?")
        self.custom = bool(self._format)
        self.pattern = "|".join(forms)
        self.stamp = re.compile(rf"^(?:{self.pattern})(?= |$)", re.ASCII | re.MULTILINE)
        self.anchor = anchor
        self.skew = 0  # Added to a time that has its own zone, to put it beside the stamps that have none.
        self.guessed_zone = ""
        self.day_first = ""  # A stamp that only makes sense with its day before its month.
        self._minutes: dict[str, tuple[int, int]] = {}
        self._cached_for = anchor

    def parse(self, stamp: str, previous: int = 0) -> int | None:
        """None if no such time exists. `previous` settles the hour that repeats when summer time ends."""
        try:
            first, repeat = self._minutes[stamp[:-2]]
            second = _SECONDS[stamp[-2:]]
        except KeyError:
            if not (readings := self.readings(stamp)):
                return None
            (first, repeat), second = readings, 0
        return second + (repeat if first + second < previous - STEP_BACK_SECONDS else first)

    def readings(self, stamp: str) -> tuple[int, int] | None:
        """The two times that a stamp can mean, which differ only in the hour that repeats."""
        if stamp.isdigit() and stamp.isascii() and len(stamp) <= 10 and not self._custom:
            return int(stamp) + self.skew, int(stamp) + self.skew
        parts = None if self._custom else _MINUTE.fullmatch(stamp)
        minute, second, rest = (parts[1], int(parts[2]), parts[3]) if parts else (stamp, 0, "")
        # Only a minute that ends its stamp and has no zone is kept under the key that `parse` tries.
        key = minute if parts and not rest else f"{minute}|{rest}"
        if key not in self._minutes:
            if len(self._minutes) > 4096:
                self._minutes.clear()
            try:
                self._minutes[key] = self._read(f"{minute}00{rest}" if parts else stamp)
            except (ValueError, OverflowError, OSError, StopIteration, IndexError):
                return None
        first, repeat = self._minutes[key]
        return (first + second, repeat + second) if repeat else (first + second + self.skew,) * 2

    def has_zone(self, stamp: str) -> bool:
        return self.readings(stamp) is not None and self._fields(stamp)[0].tzinfo is not None

    def has_year(self, stamp: str) -> bool:
        return self.readings(stamp) is not None and self._fields(stamp)[1]

    def may_repeat(self, first: int, last: int) -> bool:
        """Whether the hour that repeats can lie between two times."""
        first, last = min(first, last), max(first, last)
        try:
            return last - first > 60 * DAY or self.offset(first - 3700) > self.offset(last + 3700)
        except (ValueError, OverflowError, OSError):
            return False

    def move_anchor(self, anchor: float) -> None:
        self.anchor = anchor
        if abs(anchor - self._cached_for) > DAY:
            self._minutes.clear()
            self._cached_for = anchor

    def guess_zone(self, zone: tzinfo) -> None:
        self._zone, self.guessed_zone, self.skew = zone, str(zone), 0
        self._minutes.clear()

    def format(self, at: float) -> str:
        return datetime.fromtimestamp(at, self._zone).strftime("%Y-%m-%d %H:%M:%S")

    def with_offset(self, at: int) -> str:
        """A stamp that can only be read as this time."""
        return datetime.fromtimestamp(at - self.skew, timezone(timedelta(seconds=self.offset(at)))).isoformat(" ")

    def offset(self, at: int) -> int:
        """Seconds east of UTC."""
        offset = datetime.fromtimestamp(at, UTC).astimezone(self._zone).utcoffset()
        return int(offset.total_seconds()) if offset else 0

    def _read(self, stamp: str) -> tuple[int, int]:
        """The second time is 0 if the stamp has its own zone."""
        moment, has_year = self._fields(stamp)
        if moment.tzinfo:
            return int((moment if has_year else self._with_year(moment)).timestamp()), 0
        if self._zone:
            moment = moment.replace(tzinfo=self._zone)
        if not has_year:
            moment = self._with_year(moment)
        return int(moment.timestamp()), int(moment.replace(fold=1).timestamp())

    def _fields(self, stamp: str) -> tuple[datetime, bool]:
        # A date with no year is held in 2000, a leap year, until it gets its own.
        if self._custom and (custom := self._custom.fullmatch(stamp)):
            # strptime knows only this host's names for zones, and makes nothing of them.
            text = custom[1] if "%Z" not in self._format else _ZONE_NAME.sub("UTC", custom[1], count=1)
            if "%y" in self._format.lower():
                return datetime.strptime(text, self._format), True
            return datetime.strptime(f"2000 {text}", f"%Y {self._format}"), False
        numbers = [int(number) for number in _NUMBERS.findall(stamp)]
        if ":" not in stamp:
            return datetime.fromtimestamp(numbers[0], UTC), True
        if stamp[0].isalpha():
            words = stamp.split()
            month = next(MONTHS.index(word) + 1 for word in words if word in MONTHS)
            has_year = ":" not in words[-1]
            day, hour, minute, second = numbers[:4]
            return datetime(numbers[-1] if has_year else 2000, month, day, hour, minute, second), has_year
        if stamp[:4].isdigit():
            iso = re.sub(" ?(?:UTC|GMT)", "Z", stamp).replace("/", "-")
            return datetime.fromisoformat(iso[:11] + iso[11:].replace(" ", "")), True
        has_year = stamp.count("/") == 2
        year = numbers.pop(2) if has_year else 2000
        month, day, hour, minute, second = numbers[:5]
        if day <= 12 < month <= 31:
            self.day_first = self.day_first or stamp
        if year < 100:
            year += 2000 if year < 80 else 1900
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC if stamp[-1] == "Z" else None), has_year

    def _with_year(self, moment: datetime) -> datetime:
        limit = self.anchor + 30 * DAY
        year = datetime.fromtimestamp(limit).year + 1
        while True:
            # Counting days from the first of the month gives 29 February a place in any year.
            dated = moment.replace(year=year, day=1) + timedelta(days=moment.day - 1)
            if dated.timestamp() <= limit:
                return dated
            year -= 1
