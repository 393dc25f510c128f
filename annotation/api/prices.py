"""Prices, as the API gives them."""

from typing import Any

from rest_framework import serializers


class PriceSerializer(serializers.Serializer[Any]):
    answers = serializers.IntegerField()
    visits = serializers.IntegerField(allow_null=True)
    hours = serializers.FloatField()
    money = serializers.DecimalField(None, 2, allow_null=True, help_text="With fees.")


class PacedSerializer(serializers.Serializer[Any]):
    seconds = serializers.FloatField(source="pace.seconds", help_text="For a single question.")
    timed_answers = serializers.IntegerField(source="pace.measured_on", help_text="0 if they are assumed.")


class EstimateSerializer(PacedSerializer):
    sentences = serializers.IntegerField()
    screening_tasks = serializers.IntegerField()
    feature_tasks = serializers.IntegerField()
    reused_answers = serializers.IntegerField()
    least = PriceSerializer()
    most = PriceSerializer()
    currency = serializers.CharField()
    over_budget = serializers.BooleanField()
    lean = serializers.BooleanField(help_text="A lean price rests on a simulation.")


class ProjectionSerializer(PacedSerializer):
    remaining = PriceSerializer()
    final = serializers.DecimalField(None, 2, allow_null=True, help_text="The whole cost, with fees.")
    reach = serializers.IntegerField(allow_null=True, help_text="The per cent that a short budget pays.")
