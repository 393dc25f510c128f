"""Template filters."""

from decimal import Decimal

from django import template

from kataribe.core.web.localisation import fields_to_send_again

register = template.Library()
register.simple_tag(fields_to_send_again)


@register.filter
def number(value: float | None) -> str:
    """Format a number with thousands separators, which English and Japanese write alike."""
    return f"{value or 0:,.1f}".removesuffix(".0")


@register.filter
def per_cent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def length_in_svg(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def startswith(text: str, start: str) -> bool:
    return text.startswith(start)


@register.filter
def money(amount: Decimal | float) -> str:
    return f"{amount:,.2f}".removesuffix(".00")
