"""A job's story as text for a terminal, and as the fields of its JSON."""

import textwrap
from collections.abc import Iterator
from datetime import datetime, tzinfo

from htcondor_exporter.phrases import duration, plural
from htcondor_exporter.reports.job_story import Story

_WIDTH = 100


def as_text(story: Story, zone: tzinfo | None) -> str:
    return "\n".join(_lines(story, zone)) + "\n"


def _lines(story: Story, zone: tzinfo | None) -> Iterator[str]:
    yield _filled(story.summary, "")
    yield ""
    if story.omitted:
        yield f"{plural(story.omitted, 'more run')} can be listed with `htcondor-exporter runs --job {story.job}`.\n"
    for step in story.steps:
        when = datetime.fromtimestamp(step.started or step.ended, zone).strftime("%Y-%m-%d %H:%M:%S")
        where = f" on {step.execute_host}" if step.execute_host else ""
        length = f" for {duration(step.seconds)}" if step.seconds is not None else ""
        yield f"{when}  {step.job}{where}{length}"
        yield _filled(step.how[0].upper() + step.how[1:] + (f" ({step.whose})." if step.whose else "."), "    ")
        if step.detail:
            yield f"    > {step.detail}"
    yield ("\n" if story.steps else "") + _filled(f"Try: {story.advice}", "")


def _filled(text: str, indent: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def as_fields(story: Story, zone: tzinfo | None) -> dict[str, object]:
    def time(at: int | None) -> str | None:
        return None if at is None else datetime.fromtimestamp(at, zone).astimezone(zone).isoformat()

    steps = [
        {name: None if value == "" else value for name, value in step._asdict().items()}
        | {"started": time(step.started), "ended": time(step.ended)}
        for step in story.steps
    ]
    states = [
        {name: value or None for name, value in job._asdict().items()} | {"since": time(job.since)}
        for job in story.states
    ]
    return vars(story) | {"steps": steps, "states": states}
