"""What steers a campaign's spending besides its answers."""

from django.db import models

from crowd.models.tasks import Campaign, Task


class Prediction(models.Model):
    """A model's guess at a task. It is no answer: workers, counts and entries never see it."""

    # Tasks are deleted in bulk just before their campaign, which takes its predictions along.
    task = models.OneToOneField(Task, models.DO_NOTHING, primary_key=True, db_constraint=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="predictions")
    probabilities = models.JSONField(help_text="One for each of the question's choices.")
    changed = models.BigIntegerField(help_text="The campaign's `changes` when it was stored.")

    class Meta:
        indexes = [models.Index(fields=["campaign", "changed"], name="prediction_by_change")]


class Allocation(models.Model):
    """How far the choice of what to ask has come in an adaptive or a lean campaign."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    seen = models.BigIntegerField(help_text="The campaign's `changes` at the last pass.")
    basis = models.JSONField(help_text="What that pass assumed. If it changes, every task is judged again.")
    swept = models.BigIntegerField(null=True, help_text="While they are, the last task that has been.")
    sure = models.BigIntegerField(default=0, help_text="The tasks of a lean campaign that are not in doubt.")
