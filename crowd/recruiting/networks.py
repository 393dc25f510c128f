"""Limits on what one network address may do under many names.

A classroom shares an address too, so everybody may join and work. They are only kept from the same tasks.
Private addresses are exempt: they are a lab's own network, or a proxy that speaks for everyone.
"""

from datetime import timedelta

from django.db.models import Count
from django.utils import timezone
from django.utils.crypto import salted_hmac

from crowd.models import Campaign, Terms
from kataribe.core.errors import InputError
from kataribe.core.web import addresses

NAMES_AN_HOUR = 120


def admit(campaign: Campaign, address: str) -> str:
    """Return the hash to store for a new worker's network, or refuse them if too many have just joined."""
    network, public = addresses.network_of(address)
    if not public:
        return ""
    key = salted_hmac("crowd.network", f"{campaign.pk} {network}", algorithm="sha256").hexdigest()[:32]
    recent = campaign.enrollments.filter(address=key, created__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= NAMES_AN_HOUR:
        raise InputError("Too many people have joined from your network. Try again in an hour.")
    return key


def most_answers(campaign: Campaign, terms: Terms) -> int:
    """Return how many of a task's answers one network may give."""
    return max(1, campaign.quota * terms.address_share // 100)


def largest_group(campaign: Campaign) -> int:
    """Return the largest number of workers who share a network."""
    groups = campaign.enrollments.exclude(address="").values("address").annotate(names=Count("pk"))
    return groups.order_by("-names").values_list("names", flat=True).first() or 0
