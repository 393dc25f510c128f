"""What the release API takes and returns."""

from typing import Any

from rest_framework import serializers

from annotation.changes import CHANGES
from annotation.dictionary.exchange import cards
from annotation.dictionary.query import lookup
from annotation.dictionary.query.difference import Status
from annotation.models import VOTES, Case, Entry, Method, Release
from crowd.models import Campaign
from kataribe.core.api.common import EncodingSerializer


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    kind = serializers.CharField(help_text="`crowd`, `imported` or `lexicon`.")

    class Meta:
        model = Release
        exclude = ["id", "card", "digest", "content"]


class ShareSerializer(serializers.Serializer[Any]):
    agreed = serializers.IntegerField()
    entries = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)


class LexiconAgreementSerializer(serializers.Serializer[Any]):
    overall = ShareSerializer()
    lexicon_changes = ShareSerializer(help_text="Where the lexicon names a rise or a fall.")
    crowd_changes = ShareSerializer(help_text="Where the crowd does.")


class AggregateSerializer(serializers.Serializer[Any]):
    campaign = serializers.PrimaryKeyRelatedField(
        queryset=Campaign.objects.all(), default=None, allow_null=True
    )
    method = serializers.ChoiceField(Method.choices, required=False)


class SearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True)
    feature = serializers.CharField(default="", allow_blank=True)
    case = serializers.ChoiceField(Case.choices, required=False)
    change = serializers.ChoiceField(CHANGES, required=False, help_text="The likeliest answer.")


class OrderedSearchSerializer(SearchSerializer):
    order = serializers.ChoiceField(lookup.ORDERS, required=False, help_text="By default, by sentence.")


class EntrySerializer(serializers.ModelSerializer[Entry]):
    sentence = serializers.CharField(source="argument.sentence.text")
    frame = serializers.CharField(source="argument.sentence.frame")
    case = serializers.CharField(source="argument.case")
    word = serializers.CharField(source="argument.word")
    feature = serializers.CharField(source="feature.question.key")
    event = serializers.IntegerField(source="argument.sentence_id")
    uncertainty = serializers.FloatField(allow_null=True, help_text="Above 0.1 if the entry is unsure.")
    unsure = serializers.BooleanField(help_text="Its answers are too few or split, or it is below 0.9.")
    source = serializers.CharField()  # type: ignore[assignment]

    class Meta:
        model = Entry
        fields = [
            "sentence",
            "frame",
            "case",
            "word",
            "feature",
            *CHANGES,
            "answers",
            *VOTES,
            "uncertainty",
            "unsure",
            "difficulty",
            "source",
            "event",
        ]


class DictionaryFileSerializer(EncodingSerializer):
    file = serializers.FileField(help_text="A bundle, or a table in the long or the wide layout.")


class CreditSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200, allow_blank=True, required=False)
    creators = serializers.CharField(allow_blank=True, required=False, help_text="One per line.")
    licence = serializers.ChoiceField(list(cards.LICENCES), allow_blank=True, required=False)
    notes = serializers.CharField(allow_blank=True, required=False)


class EffectSearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True)
    effect = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="Like `wo:fear:increase`, or `fear:increase` for any participant. All must hold.",
    )


class EventEffectSerializer(serializers.Serializer[Any]):
    case = serializers.CharField(source="argument.case")
    word = serializers.CharField(source="argument.word")
    feature = serializers.CharField()
    change = serializers.CharField()
    probability = serializers.FloatField()
    unsure = serializers.BooleanField()


class DictionaryEventSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="sentence.pk")
    sentence = serializers.CharField(source="sentence.text")
    frame = serializers.CharField(source="sentence.frame")
    score = serializers.FloatField(allow_null=True)
    unsure = serializers.BooleanField()
    effects = EventEffectSerializer(source="changes", many=True)
    source = serializers.CharField()  # type: ignore[assignment]


class FeatureCoverageSerializer(serializers.Serializer[Any]):
    feature = serializers.CharField()
    sentences = serializers.IntegerField()
    share = serializers.FloatField(help_text="Of the release's sentences.")
    entries = serializers.IntegerField()
    answers = serializers.IntegerField()
    increase = serializers.IntegerField(help_text="Entries with this as their likeliest answer.")
    decrease = serializers.IntegerField()
    no_change = serializers.IntegerField()
    not_applicable = serializers.IntegerField()
    unsure = serializers.IntegerField(allow_null=True)
    alpha = serializers.FloatField(allow_null=True)
    source = serializers.CharField()  # type: ignore[assignment]


class ComparisonSerializer(serializers.Serializer[Any]):
    against = serializers.CharField(help_text="The earlier release: a number, `latest` or `lexicon`.")
    feature = serializers.CharField(default="", allow_blank=True)
    status = serializers.ChoiceField(Status.choices, required=False, help_text="By default all but `same`.")


class EntryPairSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    shift = serializers.FloatField(allow_null=True)
    before = EntrySerializer(allow_null=True)
    after = EntrySerializer(allow_null=True)


class DifferenceSerializer(serializers.Serializer[Any]):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Entries by status.")
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = EntryPairSerializer(many=True)
