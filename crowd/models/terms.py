"""A campaign's recruiting terms and quality rules."""

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from crowd.models.tasks import Campaign
from crowd.recruiting.completion_codes import new_code

PROLIFIC_CODES = ["code_finished", "code_declined", "code_practice", "code_attention", "code_stopped"]
_CODE = [RegexValidator(r"^[A-Za-z0-9]+\Z", _("Use only letters and digits."))]


class Terms(models.Model):
    """How a campaign recruits, pays and checks its workers. A trusted campaign ignores them."""

    class Platform(models.TextChoices):
        LINK = "link", _("A link that you hand out yourself")
        PROLIFIC = "prolific", "Prolific"
        YAHOO = "yahoo", _("Yahoo! Crowdsourcing")
        LANCERS = "lancers", _("Lancers")
        CROWDWORKS = "crowdworks", _("CrowdWorks")

    class Action(models.TextChoices):
        STOP = "stop", _("Stop and exclude the worker")
        FLAG = "flag", _("Flag the worker")
        NOTHING = "nothing", _("Do nothing")

    campaign = models.OneToOneField(Campaign, models.PROTECT, primary_key=True)
    platform = models.CharField(_("Platform"), max_length=20, choices=Platform, default=Platform.LINK)
    link_open = models.BooleanField(default=True)
    consent_en = models.TextField(_("Consent text in English"), blank=True, max_length=10_000)
    consent_ja = models.TextField(_("Consent text in Japanese"), blank=True, max_length=10_000)
    visit_length = models.PositiveSmallIntegerField(
        _("Questions per visit"), default=60, validators=[MinValueValidator(1), MaxValueValidator(1000)]
    )
    most_visits = models.PositiveSmallIntegerField(
        _("Visit limit per worker"), null=True, blank=True, validators=[MinValueValidator(1)]
    )
    pay = models.DecimalField(
        _("Pay per visit"), max_digits=10, decimal_places=2, default=0, validators=[MinValueValidator(0)]
    )
    fee = models.PositiveSmallIntegerField(
        _("Fee, in per cent"), default=0, validators=[MaxValueValidator(100)]
    )
    currency = models.CharField(_("Currency"), max_length=8, blank=True)
    budget = models.DecimalField(
        _("Budget"), max_digits=14, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)]
    )

    practice = models.BooleanField(_("Start a first visit with practice questions"), default=True)
    gold_rate = models.PositiveSmallIntegerField(
        _("Gold questions, in per cent"), default=15, validators=[MaxValueValidator(50)]
    )
    attention_checks = models.PositiveSmallIntegerField(
        _("Attention checks per visit"), default=0, validators=[MaxValueValidator(4)]
    )
    on_gold = models.CharField(
        _("Too many wrong gold answers"), max_length=10, choices=Action, default=Action.STOP
    )
    on_sameness = models.CharField(
        _("Always the same answer"), max_length=10, choices=Action, default=Action.STOP
    )
    on_disagreement = models.CharField(
        _("Rarely agrees with others"), max_length=10, choices=Action, default=Action.STOP
    )
    on_attention = models.CharField(
        _("Two failed attention checks"), max_length=10, choices=Action, default=Action.STOP
    )
    on_speed = models.CharField(_("Answers too fast"), max_length=10, choices=Action, default=Action.FLAG)
    least_seconds = models.FloatField(
        _("Too fast: fewer seconds per answer than"), default=1, validators=[MinValueValidator(0)]
    )
    address_share = models.PositiveSmallIntegerField(
        _("Share of a task's answers allowed from one network address, in per cent"),
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )

    signed_links = models.BooleanField(_("Accept only links that Prolific signed"), default=False)
    workspace = models.CharField(
        _("Id of your Prolific workspace"), max_length=100, blank=True, validators=_CODE
    )
    code_finished = models.CharField(
        _("Code for a finished visit"), max_length=30, default=new_code, validators=_CODE
    )
    code_declined = models.CharField(
        _("Code for no consent"), max_length=30, default=new_code, validators=_CODE
    )
    code_practice = models.CharField(
        _("Code for failed comprehension"), max_length=30, default=new_code, validators=_CODE
    )
    code_attention = models.CharField(
        _("Code for failed attention checks"), max_length=30, default=new_code, validators=_CODE
    )
    code_stopped = models.CharField(
        _("Code for a visit that was stopped or cut short"), max_length=30, default=new_code, validators=_CODE
    )
    mappings = models.JSONField(
        default=dict, help_text="For each kind of result file, its columns as last chosen."
    )

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(visit_length__gte=1, gold_rate__lte=50), name="visit_has_work"
            ),
        ]

    @property
    def prolific_codes(self) -> list[str]:
        return [getattr(self, name) for name in PROLIFIC_CODES]
