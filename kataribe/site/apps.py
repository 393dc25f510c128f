from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from kataribe.site import secret


class SiteConfig(AppConfig):
    name = "kataribe.site"

    def ready(self) -> None:
        from crowd.models import Reason
        from kataribe.core import accounts, audit
        from kataribe.site import people

        post_migrate.connect(secret.publish, sender=apps.get_app_config("core"))
        accounts.renamed.connect(people.move_motif_work)
        accounts.deleting.connect(people.set_motif_work_apart)
        accounts.access_ended.connect(people.sign_out_worker)
        for reason in Reason:
            audit.ACTORS[f"rule: {reason}"] = format_lazy(
                "{}: {}", gettext_lazy("Quality rule"), reason.label
            )
