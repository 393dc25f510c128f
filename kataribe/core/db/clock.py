"""Stored times that must stay harmless when the clock is set back."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone


def still_ahead(field: str, longest: timedelta) -> Q:
    """Match rows whose time has not come. One further off than `longest` counts as due."""
    now = timezone.now()
    return Q(**{f"{field}__gt": now, f"{field}__lte": now + longest})


def within(field: str, span: timedelta) -> Q:
    """Match rows whose time is recent. The span reaches ahead too, since machines' clocks differ a little."""
    now = timezone.now()
    return Q(**{f"{field}__range": (now - span, now + span)})
