"""Connects the core to the apps that it must not import."""

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from kataribe.site.configuration import secret


class SiteConfig(AppConfig):
    name = "kataribe.site"

    def ready(self) -> None:
        from crowd.models import Reason
        from kataribe.core import audit
        from kataribe.core.accounts import users
        from kataribe.site import account_changes

        post_migrate.connect(secret.publish, sender=apps.get_app_config("core"))
        users.renamed.connect(account_changes.move_motif_work)
        users.deleting.connect(account_changes.set_motif_work_apart)
        users.access_ended.connect(account_changes.sign_out_worker)
        for reason in Reason:
            audit.ACTORS[f"rule: {reason}"] = format_lazy(
                "{}: {}", gettext_lazy("Quality rule"), reason.label
            )
