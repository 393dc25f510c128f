"""Offering a form's fields to the API and to commands, so that each option is declared only once."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, cast

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.core.management.base import CommandError, CommandParser
from rest_framework import exceptions, serializers

from kataribe.core.commands import comma_list

Form = TypeVar("Form", bound=forms.BaseForm)


def with_defaults(form_class: type[Form], given: Mapping[str, Any], **arguments: Any) -> Form:
    """Return the form as if somebody had changed only the given fields on its page, and sent it."""
    shown = form_class(initial=dict(given), **arguments)
    return form_class({field.name: field.initial for field in shown}, **arguments)


def from_request(form_class: type[Form], data: Any, **arguments: Any) -> Form:
    """Return the valid form for an API request's body, or refuse the request."""
    given = serializer_for(cast("type", form_class))(data=data, partial=True)
    given.is_valid(raise_exception=True)
    form = with_defaults(form_class, given.validated_data, **arguments)
    if errors := form.non_field_errors():
        raise exceptions.ParseError(str(errors[0]))
    if form.errors:
        raise exceptions.ValidationError({name: [*map(str, errors)] for name, errors in form.errors.items()})
    return form


@cache
def serializer_for(form_class: Any) -> type[serializers.Serializer[Any]]:
    """Return a serializer that describes the fields and checks their types. The form checks the rest."""
    fields = {name: _serializer_field(field) for name, field in form_class.base_fields.items()}
    return type(form_class.__name__.removesuffix("Form") + "Serializer", (serializers.Serializer,), fields)


def _serializer_field(field: forms.Field) -> Any:
    common: dict[str, Any] = {"label": field.label, "help_text": field.help_text}
    if field.initial is None or callable(field.initial):
        common["required"] = field.required and field.initial is None
    else:
        common["default"] = field.initial
    if isinstance(field, forms.BooleanField):
        return serializers.BooleanField(**common)
    common["allow_null"] = not field.required
    if isinstance(field, forms.DecimalField):
        return serializers.DecimalField(field.max_digits, field.decimal_places, **common)
    if isinstance(field, forms.FloatField):
        return serializers.FloatField(**common)
    if isinstance(field, forms.IntegerField):
        return serializers.IntegerField(**common)
    if isinstance(field, forms.MultipleChoiceField):
        return serializers.ListField(child=serializers.CharField(), **common)
    if choices := _fixed_choices(field):
        return serializers.ChoiceField(choices, allow_blank=not field.required, **common)
    return serializers.CharField(allow_blank=not field.required, **common)


def _fixed_choices(field: forms.Field) -> list[tuple[str, Any]]:
    """Choices that come from the database are set on a form's instance, so they are not among these."""
    return [(value, label) for value, label in getattr(field, "choices", ()) if value]


def add_arguments(parser: CommandParser, form_class: Any, flags: Mapping[str, str]) -> None:
    """Add a flag for each field. `flags` renames some, and leaves out those that it maps to nothing."""
    for name, field in form_class.base_fields.items():
        if not (flag := _flag(name, flags)):
            continue
        about = f"{field.label}. {field.help_text}".replace("%", "%%")
        if isinstance(field, forms.BooleanField):
            about = f"Turn off: {about}" if field.initial else about
            parser.add_argument(flag, dest=name, action="store_const", const=not field.initial, help=about)
            continue
        is_list = isinstance(field, forms.MultipleChoiceField)
        if choices := _fixed_choices(field):
            about += f" Choose from {', '.join(dict(choices))}."
        if field.initial is not None:
            about += f" The default is {','.join(field.initial) if is_list else field.initial}."
        parser.add_argument(flag, dest=name, type=comma_list if is_list else str, help=about)


def from_arguments(
    form_class: type[Form], parsed: Mapping[str, Any], flags: Mapping[str, str], **arguments: Any
) -> Form:
    """Return the valid form for a command's arguments, or stop the command."""
    given = {name: value for name, value in parsed.items() if value is not None}
    form = with_defaults(form_class, given, **arguments)
    for name, errors in form.errors.items():
        place = "" if name == NON_FIELD_ERRORS else f"{_flag(name, flags) or name}: "
        raise CommandError(f"{place}{errors[0]}")
    return form


def _flag(name: str, flags: Mapping[str, str]) -> str:
    return flags.get(name, "--" + name.replace("_", "-"))
