from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation import features
        from kataribe.core.jobs import queue

        post_migrate.connect(features.install, sender=self)
        queue.PERIODIC.append("annotation.campaigns.updates.queue_updates")
        queue.PERIODIC.append("annotation.dictionary.build.automatic.queue_due")
