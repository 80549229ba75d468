"""Lets a command wait for the job that it has started."""

import time

from django.core.management.base import CommandError

from scores.background import jobs, leases
from scores.models import Job
from scores.rules.progress import Progress
from stores.errors import Unavailable

POLL_SECONDS = 0.2


def see_through(job: Job, progress: Progress) -> None:
    """It does the work itself, unless a worker has got there first."""
    while job.is_under_way:
        try:
            jobs.run_job(job.pk, progress)
        except leases.Taken:
            time.sleep(POLL_SECONDS)
        except Unavailable as wait:
            raise CommandError(
                f"{wait} Job {job.pk} stays queued, and the worker will go on with it."
            ) from wait
        job.refresh_from_db()
        progress(job.progress)
    if job.state != Job.State.DONE:
        raise CommandError(job.error or "The job was cancelled.")
