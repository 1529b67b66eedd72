"""The one class that needs Dask in order to be defined, kept apart because Dask is optional."""

from distributed import WorkerPlugin

from vereda.batch.threads import Job


class JobHolder(WorkerPlugin):  # type: ignore[misc]
    """Keeps a job on a worker for the length of a batch."""

    def __init__(self, job: Job) -> None:
        self.job = job
