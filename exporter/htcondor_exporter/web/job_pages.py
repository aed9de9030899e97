"""The jobs as they stand now, and the story of each."""

from htcondor_exporter.reports import listing
from htcondor_exporter.reports.job_story import job_id, story
from htcondor_exporter.web import run_pages
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import Refused, Visit, redirect


def jobs(visit: Visit) -> Response:
    return redirect(visit.frame.link("runs"))


def job(visit: Visit, given: str) -> Response:
    visit.may_see(jobs=True)
    words, wanted = visit.frame.audience.words, job_id(given)
    if not wanted:
        raise Refused(404, "That is no job's id", "A job is written like `12.3`, and its cluster like `12`.")
    listed = run_pages.shown(visit, listing.of_job(visit.history, wanted, visit.asked))
    running = visit.published.running(wanted)
    if not (listed.sheet.total or running):
        title = f"No run or hold of {'job' if '.' in wanted else 'cluster'} {wanted} is stored"
        raise Refused(404, title, f"It may not have started yet: see `condor_q {wanted}`. {run_pages.kept(visit)}")
    if running and not words:
        running = (*running[:2], "")
    return visit.html("job", job=wanted, listed=listed, story=story(visit.history, wanted, words), running=running)
