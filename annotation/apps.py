"""Installs the shipped features after every `migrate`."""

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation import features

        post_migrate.connect(features.install, sender=self)
