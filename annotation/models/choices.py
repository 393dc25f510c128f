"""The fixed choices of the models' fields."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Origin(models.TextChoices):
    """The `source` column of an export. An imported file may bring other words."""

    CROWD = "crowd"
    SETTLED = "settled"
    SIMULATED = "simulated"
    MODEL = "model-labelled"
    IMPORTED = "imported"
    ESTIMATE = "estimate"


class Case(models.TextChoices):
    GA = "ga", _("Subject (ガ)")
    WO = "wo", _("Object (ヲ)")
    NI = "ni", _("Indirect object (ニ)")


class Method(models.TextChoices):
    GLAD = "glad", _("GLAD, as in the paper")
    CALIBRATED = "calibrated", _("Calibrated: less overconfident than GLAD")
    DAWID_SKENE = "dawid-skene", _("Dawid-Skene")
    MAJORITY = "majority", _("Majority vote")
    LEAN = "lean", _("Lean: learns from nouns, verbs and related features")
