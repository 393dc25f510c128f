from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

from kataribe.site import secret


class SiteConfig(AppConfig):
    name = "kataribe.site"

    def ready(self) -> None:
        post_migrate.connect(secret.publish, sender=apps.get_app_config("core"))
