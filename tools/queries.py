"""The PromQL that the panels share."""

from htcondor_exporter.alerting.promql import own_labels
from htcondor_exporter.alerting.records import RANK
from htcondor_exporter.metrics.metric import RECENT

SCOPE = 'job=~"$job", instance=~"$instance"'


def series(name, matcher="", prefix="htcondor_"):
    return f"{prefix}{name}{{{SCOPE}{', ' if matcher else ''}{matcher}}}"


def _identity(name):
    """The labels that tell series apart. Others, such as a replica's or one added later, are views of the same."""
    own = own_labels(f"htcondor_{name.removesuffix('_bucket')}")
    return ", ".join(("job", "instance", *own, *["le"] * name.endswith("_bucket")))


def once(name):
    return f"max by ({_identity(name)}) ({series(name)})"


def _events(name, matcher, window, shift, earlier):
    """Whole events in a window. increase() would give fractions, and miss a series' first event."""
    counter, by = series(name, matcher), f"by ({_identity(name)})"
    after = f"max {by} (last_over_time({counter}[{window}]{shift}))"
    # As far back as the range is long, so that what happened while a host was unreachable shows on its return.
    before = f"max {by} (last_over_time({counter}[$__range]{earlier}))"
    watched = f"last_over_time({series('exporter_build_info')}[$__range]{earlier})"
    # What a new exporter finds in old logs is history. It says itself how much of a count is from the last hour.
    first = f"min_over_time({counter}[{window}]{shift})"
    if recent := RECENT.get(f"htcondor_{name}"):
        old = f"{counter} - ({series(recent.name, matcher, '')} or 0 * {counter})"
        first = f"min_over_time(({old})[{window}:1m]{shift}) or {first}"
    born = f"{after} unless {before} and on (job, instance) {watched}"
    return f"({after} - {before} >= 0 or ({born}) or {after} - min {by} ({first}))"


def per_step(name, matcher=""):
    """A point has the step that begins at it: Grafana rounds the range's end down, and would drop the newest."""
    return _events(name, matcher, "$__interval", " offset -$__interval", "")


def in_range(name, matcher=""):
    return _events(name, matcher, "$__range", "", " offset $__range")


def steady(count, expr, ranking):
    """topk alone would choose anew at every step, and so show many more."""
    return f"{expr} and topk({count}, {ranking})"


def addresses(over="{}"):
    """Each exporter's `url`, and its `host` for a site that has its own pattern of links."""
    told, plain = (over.format(series(name)) for name in ("exporter_web_info", "exporter_build_info"))
    either = f'{told} or on (job, instance) label_replace({plain}, "url", "http://$1", "instance", "(.*)")'
    one = f"topk by (job, instance) (1, group by (job, instance, url) ({either}))"
    return f'label_replace({one}, "host", "$1", "instance", "(.*?)(?::[0-9]+)?")'


def linked(expr):
    return f"({expr}) * on (job, instance) group_left (url, host) {addresses('last_over_time({}[$__range])')}"


_EXPORTERS = f"{series(RANK, prefix='')} or last_over_time({series('exporter_build_info')}[$__range])"
UNSCRAPED = f"(max by (job, instance) ({series('up', prefix='')}) == 0 and on (job, instance) ({_EXPORTERS}))"
