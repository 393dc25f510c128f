"""The API for frames, sentences and features."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import features
from annotation.frames import corpora, editing, frame_import, generation, sentence_import, sentences, verbs
from annotation.language import verb_lists
from annotation.models import Argument, Corpus, Feature, Sentence, VerbList
from annotation.pages.sentences import FilterForm, GenerateForm
from kataribe.core.api.common import EncodingSerializer, UploadSerializer, file_action, validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.options import from_request, serializer_for
from kataribe.core.web.responses import download


class ArgumentSerializer(serializers.ModelSerializer[Argument]):
    class Meta:
        model = Argument
        fields = ["case", "word", "start", "end"]
        read_only_fields = ["start"]


class SentenceSerializer(serializers.ModelSerializer[Sentence]):
    text = serializers.CharField()
    verb = serializers.CharField(max_length=sentences.MAX_VERB_LENGTH)
    arguments = ArgumentSerializer(many=True)

    class Meta:
        model = Sentence
        fields = ["id", "text", "language", "verb", "frame", "corpus", "arguments", "excluded", "superseded"]
        read_only_fields = ["frame", "corpus", "excluded", "superseded"]
        validators: list[Any] = []

    def save(self, **kwargs: Any) -> Sentence:
        given = self.validated_data
        words = {argument["case"]: argument["word"] for argument in given["arguments"]}
        if len(words) < len(given["arguments"]):
            raise serializers.ValidationError({"arguments": gettext("A case has one word.")})
        self.instance = editing.write(given["text"], given["verb"], given["language"], words, self.instance)
        return self.instance


class WordingSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=50)
    question = serializers.CharField(max_length=200)
    explanation = serializers.CharField(max_length=500)
    increase = serializers.CharField(max_length=50, write_only=True)
    decrease = serializers.CharField(max_length=50, write_only=True)
    choices = serializers.ListField(child=serializers.CharField(), read_only=True)


class FeatureSerializer(serializers.Serializer[Feature]):
    key = serializers.CharField(source="question.key")
    group = serializers.ChoiceField(Feature.Group.choices, default=Feature.Group.OTHER)
    en = WordingSerializer(source="question.wording.en")
    ja = WordingSerializer(source="question.wording.ja")

    def create(self, given: dict[str, Any]) -> Feature:
        return features.save(given["question"]["key"], given["group"], given["question"]["wording"])


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    class Meta:
        model = Corpus
        fields = ["id", "name", "size", "created"]


class VerbListSerializer(serializers.ModelSerializer[VerbList]):
    verbs = serializers.ListField(child=serializers.CharField())
    missing = serializers.SerializerMethodField(help_text="The verbs that have no sentence in use.")

    class Meta:
        model = VerbList
        fields = ["id", "verbs", "missing", "created"]

    def get_missing(self, listed: VerbList) -> list[str]:
        return verbs.without_sentence(listed.verbs)


class NewVerbsSerializer(EncodingSerializer):
    verbs = serializers.ListField(child=serializers.CharField(), default=list)
    file = serializers.ListField(child=serializers.FileField(), default=list)


class VerbLists(viewsets.ReadOnlyModelViewSet[VerbList]):
    """The lists of verbs that were given, the newest first."""

    serializer_class = VerbListSerializer
    queryset = VerbList.objects.all()
    parser_classes = [JSONParser, MultiPartParser]
    lookup_value_regex = "[0-9]+"

    @extend_schema(request=NewVerbsSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Make sentences for these verbs, or those in a file, from the corpora and else from the lexicon."""
        given = validated(NewVerbsSerializer, request.data)
        typed = verb_lists.parse("\n".join(given["verbs"]))
        if not typed and not given["file"]:
            raise serializers.ValidationError({"verbs": gettext("The list holds no verb.")})
        return accepted(generation.IMPORTER.start(given["file"], verbs=typed, encoding=given["encoding"]))


class Frames(mixins.ListModelMixin, viewsets.GenericViewSet[Corpus]):
    """What has been imported."""

    serializer_class = CorpusSerializer
    queryset = Corpus.objects.all()
    parser_classes = [MultiPartParser]
    lookup_value_regex = "[0-9]+"

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, pk: str) -> Response:
        """Remove an import, and its sentences that nobody edited, excluded or put in a campaign."""
        return accepted(corpora.remove.start(corpus_id=self.get_object().pk))

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Import plain text, a corpus or a frame file."""
        given = validated(UploadSerializer, request.data)
        return accepted(frame_import.IMPORTER.start(given["file"], encoding=given["encoding"]))


@extend_schema_view(
    list=extend_schema(parameters=[serializer_for(FilterForm)]),
    update=extend_schema(description="Returns a new sentence, which supersedes this one."),
)
class Sentences(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Sentence]):
    serializer_class = SentenceSerializer
    queryset = Sentence.objects.prefetch_related("arguments")
    http_method_names = ["get", "head", "post", "put"]
    lookup_value_regex = "[0-9]+"

    def filter_queryset(self, queryset: QuerySet[Sentence]) -> QuerySet[Sentence]:  # type: ignore[override]
        if self.detail:
            return queryset
        form = from_request(FilterForm, self.request.query_params)
        return sentences.verb_first(queryset & form.selected(), form.cleaned_data["search"])

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def upload(self, request: Request) -> Response:
        """Import a table of sentences, such as an export of them."""
        given = validated(UploadSerializer, request.data)
        return accepted(sentence_import.IMPORTER.start(given["file"], encoding=given["encoding"]))

    @extend_schema(request=serializer_for(GenerateForm), responses={202: JobSerializer})
    @action(["post"], detail=False)
    def generate(self, request: Request) -> Response:
        """Make sentences from the frames, or for a list of verbs."""
        return accepted(generation.generate.start(**from_request(GenerateForm, request.data).cleaned_data))

    @extend_schema(request=None, operation_id="sentences_exclude")
    @action(["post"], detail=True, url_path="(?P<change>exclude|restore)")
    def exclude(self, request: Request, pk: str, change: str) -> Response:
        sentence = self.get_object()
        editing.set_excluded(sentence, change == "exclude")
        return Response(SentenceSerializer(sentence).data)

    @file_action("export", detail=False, parameters=[serializer_for(FilterForm)])
    def export(self, request: Request, file_type: str) -> HttpResponseBase:
        return download(sentences.export(self.filter_queryset(Sentence.objects.all())), file_type)


class Features(mixins.ListModelMixin, mixins.CreateModelMixin, viewsets.GenericViewSet[Feature]):
    serializer_class = FeatureSerializer
    queryset = features.every()
