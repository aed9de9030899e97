"""Time stamps in every form that HTCondor writes, to seconds since the epoch."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo

_DAY = 86400
MAX_ZONE_SECONDS = 27 * 3600  # No two time zones are this far apart.
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_TIME = r"\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?"
_SLASHED = rf"\d\d?/\d\d?(?:/\d\d(?:\d\d)?)? {{1,2}}{_TIME}Z?"
_ISO = rf"\d{{4}}[-/]\d\d[-/]\d\d[T _]{_TIME}(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?"
_EPOCH = r"\(?\d{9,10}(?:\.\d{1,9})?\)?"
_CTIME = rf"(?:[A-Z][a-z][a-z] )?(?:{'|'.join(_MONTHS)}) {{1,2}}\d\d? {_TIME}(?: (?:19|20)\d\d(?= |$))?"
_NUMBERS = re.compile(r"\d+")
_DIRECTIVES = {
    **dict.fromkeys("dmyHIMS", r" ?\d\d?"),
    **dict.fromkeys("aAbBpZ", r"[A-Za-z]+"),
    "Y": r"\d{4}",
    "j": r"\d{3}",
    "z": r"[+-]\d{4}",
    "%": "%",
}
_SHORTHANDS = {"%T": "%H:%M:%S", "%R": "%H:%M", "%D": "%m/%d/%y", "%F": "%Y-%m-%d", "%e": "%d", "%h": "%b"}
_SHORTHANDS |= {"%c": "%a %b %d %H:%M:%S %Y", "%x": "%m/%d/%y", "%X": "%H:%M:%S", "%k": "%H"}


def expand_format(time_format: str) -> str:
    """A DEBUG_TIME_FORMAT as strptime takes it. Raises ValueError if it cannot be read back."""
    expanded = re.sub("%.", lambda m: _SHORTHANDS.get(m[0], m[0]), time_format.strip().strip('"').strip())
    expanded = expanded.removesuffix(" %Z")  # Taken off each line before it is parsed.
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
        forms = [_SLASHED, _ISO, _EPOCH, _CTIME]
        self._custom: re.Pattern[str] | None = None
        if self._format:
            custom = re.sub("%(.)|.", lambda m: _DIRECTIVES[m[1]] if m[1] else re.escape(m[0]), self._format)
            self._custom = re.compile(rf"({custom})(?:\.\d{{1,9}})?", re.ASCII)
            forms.insert(0, rf"{custom}(?:\.\d{{1,9}})?")
        self.pattern = "|".join(forms)
        self.stamp = re.compile(rf"^(?:{self.pattern})(?= |$)", re.ASCII | re.MULTILINE)
        self.anchor = anchor
        self.skew = 0  # Added to a time that has its own zone, to put it beside the stamps that have none.
        self.day_first = ""  # A stamp that only makes sense with its day before its month.
        self._minutes: dict[str, tuple[int, int]] = {}
        self._cached_for = anchor

    def parse(self, stamp: str, previous: int = 0) -> int | None:
        """None if no such time exists. `previous` settles the hour that repeats when summer time ends."""
        if stamp[-3:-2] == ":" and len(stamp) < 20 and stamp[-2:].isdigit() and not self._custom:
            minute, second = stamp[:-2] + "00", int(stamp[-2:])
        else:
            minute, second = stamp, 0
        readings = self._minutes.get(minute)
        if readings is None:
            try:
                readings = self._read(minute)
            except (ValueError, OverflowError, OSError):
                return None
            if len(self._minutes) > 4096:
                self._minutes.clear()
            self._minutes[minute] = readings
        first, repeat = readings
        if not repeat:
            return second + first + self.skew
        return second + (repeat if first + second < previous - 300 else first)

    def move_anchor(self, anchor: float) -> None:
        self.anchor = anchor
        if abs(anchor - self._cached_for) > _DAY:
            self._minutes.clear()
            self._cached_for = anchor

    def set_anchor(self, last_stamps: Iterable[str], modified: float) -> None:
        """Finds where the logs end: at their newest stamp that has a year, else shortly before `modified`."""
        stamps = list(last_stamps)
        self.move_anchor(modified - 730 * _DAY)
        earlier = [self.parse(stamp) for stamp in stamps]
        self.move_anchor(modified - 28 * _DAY)
        times = [self.parse(stamp) for stamp in stamps]
        dated = [at for at, other in zip(times, earlier, strict=True) if at and at == other]
        self._minutes.clear()
        self.move_anchor(max(dated or filter(None, times), default=0) or modified)

    def format(self, at: float) -> str:
        return datetime.fromtimestamp(at, self._zone).strftime("%Y-%m-%d %H:%M:%S")

    def _read(self, stamp: str) -> tuple[int, int]:
        """The two times that a stamp can mean. The second is 0 if the stamp has its own zone."""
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
            if "%y" in self._format.lower():
                return datetime.strptime(custom[1], self._format), True
            return datetime.strptime(f"2000 {custom[1]}", f"%Y {self._format}"), False
        numbers = [int(number) for number in _NUMBERS.findall(stamp)]
        if ":" not in stamp:
            return datetime.fromtimestamp(numbers[0]).astimezone(), True
        if stamp[0].isalpha():
            words = stamp.split()
            month = next(_MONTHS.index(word) + 1 for word in words if word in _MONTHS)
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
        limit = self.anchor + 30 * _DAY
        year = datetime.fromtimestamp(limit).year + 1
        while True:
            # Counting days from the first of the month gives 29 February a place in any year.
            dated = moment.replace(year=year, day=1) + timedelta(days=moment.day - 1)
            if dated.timestamp() <= limit:
                return dated
            year -= 1
