from django.apps import AppConfig


class MotifsConfig(AppConfig):
    name = "motifs"

    def ready(self) -> None:
        from kataribe.core.jobs import queue

        queue.PERIODIC.append("motifs.jobs.queue_refit")
