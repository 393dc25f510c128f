"""The shapes of requests and replies."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers as s

from kataribe.core.api.common import EncodingSerializer, UploadSerializer
from motifs.index import codes, tree, type_codes
from motifs.models import Collection, Decision, Note, Tale, Verdict, Workspace
from motifs.ranking import METHODS
from motifs.review import queue
from motifs.suggestions import methods, runs, settings
from motifs.tales import fields, headings

Shape = s.Serializer[Any]


def _collection() -> Any:
    return s.PrimaryKeyRelatedField(queryset=Collection.objects.all(), default=None, allow_null=True)


def _field(help_text: str | None = None) -> Any:
    return s.CharField(max_length=headings.LONGEST, required=False, allow_blank=True, help_text=help_text)


class MotifBrief(Shape):
    code = s.CharField()
    caption = s.CharField()


class MotifEntry(MotifBrief):
    source = s.CharField()  # type: ignore[assignment]
    heading = s.BooleanField(help_text="A chapter or a range, which cannot be a label.")
    children = s.IntegerField()
    path = MotifBrief(many=True)


class MotifDetail(Shape):
    motif = MotifEntry()
    notes = s.CharField()
    bibliography = s.CharField()
    parent = MotifEntry(many=True)
    children = MotifEntry(many=True)
    siblings = MotifEntry(many=True)


class MotifWording(Shape):
    caption = s.CharField(max_length=500)
    notes = s.CharField(max_length=5000, default="", allow_blank=True)


class LocalMotif(MotifWording):
    code = s.CharField(max_length=60)


class TypeQuery(Shape):
    search = s.CharField(max_length=200, allow_blank=True, default="")
    limit = s.IntegerField(min_value=1, max_value=200, default=tree.RESULTS_AT_ONCE)
    offset = s.IntegerField(min_value=0, default=0)


class MotifQuery(TypeQuery):
    search = s.CharField(max_length=200, allow_blank=True)
    chapter = s.ChoiceField(list(codes.CHAPTERS), default="", allow_blank=True)
    types = s.BooleanField(default=False, help_text="Tale types too, by their codes or titles.")


class PassageQuery(Shape):
    text = s.CharField(max_length=5000)
    language = s.CharField(max_length=35, default="", allow_blank=True)
    chapter = s.ChoiceField(list(codes.CHAPTERS), default="", allow_blank=True)
    wait = s.BooleanField(default=True, help_text="If false, the reply is 202 while the search is loading.")


class IndexUpload(EncodingSerializer):
    file = s.ListField(child=s.FileField(), default=list, help_text="With none, the public one is fetched.")


class TypeUpload(IndexUpload):
    prefix = s.CharField(max_length=12, default="", allow_blank=True, help_text="Goes before bare numbers.")
    update = s.BooleanField(default=False)  # type: ignore[assignment]


class LabelUpload(UploadSerializer):
    collection = s.CharField(max_length=200, default="", allow_blank=True)


class TaleUpload(LabelUpload):
    update = s.BooleanField(default=False)  # type: ignore[assignment]
    language = s.CharField(max_length=35, default="", allow_blank=True, help_text="If a file names none.")
    split = s.BooleanField(default=False, help_text="Split each book into tales at its titles.")


class TaleFilter(Shape):
    show = s.ChoiceField(list(queue.SHOW), default="all")
    order = s.ChoiceField(list(queue.ORDERS), default="imported")
    collection = _collection()
    search = s.CharField(max_length=200, default="", allow_blank=True)
    motif = s.CharField(max_length=60, default="", allow_blank=True, help_text="A type, a motif or a branch.")
    place = _field("Words in it, or the whole value in quotation marks. The other fields match likewise.")
    narrator = _field()
    collector = _field()
    date = _field("A date or a period, such as 1950s.")
    genre = _field()
    pages = _field()
    restricted = s.ChoiceField(["yes", "no", "true", "false"], required=False)
    field = _field("The name of any other field or metadata.")
    value = _field("What that must hold.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("value") and not given.get("field"):
            raise s.ValidationError({"field": gettext("Choose the field that this value is in.")})
        where = fields.take_filters(given)
        return {**given, "where": where}


class TaleCollection(s.ModelSerializer[Collection]):
    class Meta:
        model = Collection
        fields = ["id", "name"]


class TaleBrief(s.ModelSerializer[Tale]):
    class Meta:
        model = Tale
        fields = ["id", "identifier", "collection", "title", "language", "sample", "suggested", "lesson"]
        fields += [*headings.NAMES, "date_understood"]


class TaleDetail(s.ModelSerializer[Tale]):
    class Meta:
        model = Tale
        fields = [
            *TaleBrief.Meta.fields,
            *("text", "translation", "translated_by", "translation_outdated"),
            *("source", "metadata", "revision", "method", "problem", "unknown_codes"),
        ]


class TaleChange(Shape):
    identifier = s.CharField(required=False)
    title = s.CharField(required=False, allow_blank=True)
    language = s.CharField(required=False, allow_blank=True)
    source = s.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    text = s.CharField(required=False, trim_whitespace=False)
    translation = s.CharField(required=False, allow_blank=True, trim_whitespace=False)
    place = _field()
    narrator = _field()
    collector = _field()
    date = _field("As people write it.")
    genre = _field()
    pages = _field()
    restricted = s.BooleanField(required=False)
    collection: Any = s.PrimaryKeyRelatedField(queryset=Collection.objects.all(), required=False)
    metadata = s.DictField(child=s.JSONField(), required=False)
    revision = s.IntegerField(
        required=False, help_text="Refuse the change if the text is no longer this one."
    )


class NewTale(TaleChange):
    identifier = s.CharField()
    text = s.CharField(trim_whitespace=False)
    collection = s.CharField(default="", allow_blank=True, help_text="Its name; made if it is new.")
    motifs = s.ListField(child=s.CharField(max_length=200), default=list, max_length=1000)
    types = s.ListField(child=s.CharField(max_length=200), default=list, max_length=100)
    revision = None  # type: ignore[assignment]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        types = type_codes.parse_list(";".join(given.pop("types")))
        types = types or type_codes.in_metadata(given.get("metadata", {}))
        return {**given, "motifs": types + codes.parse_list(";".join(given["motifs"]))}


class TaleSplit(Shape):
    at = s.IntegerField(min_value=1, help_text="Where the new tale begins, in Unicode code points.")
    revision = s.IntegerField(help_text="Of the text that `at` is in.")
    translation_at = s.IntegerField(
        min_value=1, required=False, help_text="Without it the translation stays."
    )
    title = s.CharField(required=False, allow_blank=True)
    identifier = s.CharField(required=False)


class TaleMove(Shape):
    tales = s.ListField(
        child=s.IntegerField(min_value=1, max_value=2**62), allow_empty=False, max_length=10_000
    )
    collection = s.CharField(max_length=200, help_text="Its name; made if it is new.")


class Moved(Shape):
    moved = s.IntegerField()


class Place(Shape):
    start = s.IntegerField(min_value=0, default=0, help_text="In Unicode code points.")
    end = s.IntegerField(min_value=0, default=0, help_text="0 for the whole tale.")
    in_translation = s.BooleanField(default=False)


class TaleName(Shape):
    id = s.IntegerField()
    name = s.CharField()


class SimilarTale(TaleName):
    labels = s.ListField(child=s.CharField())
    suggested = s.ListField(child=s.CharField())


class MotifSuggestion(Place):
    motif = MotifEntry()
    rank = s.IntegerField()
    score = s.FloatField()
    confidence = s.FloatField(allow_null=True, help_text="The chance that it is right, if the method knows.")
    neighbours = TaleName(many=True)


class Support(Shape):
    start = s.IntegerField()
    end = s.IntegerField()
    supported = s.BooleanField(allow_null=True, help_text="Whether the tale has it. Null if that is unknown.")


class TypeEpisode(Support):
    text = s.CharField()
    optional = s.BooleanField()


class ChecklistItem(Support):
    motif = MotifEntry()
    confidence = s.FloatField(allow_null=True, help_text="The chance that this variant has the motif.")


class TypeOutline(Shape):
    motif = MotifEntry(help_text="The type as a label.")
    episodes = TypeEpisode(many=True)
    checklist = ChecklistItem(many=True)


class TypeSuggestion(MotifSuggestion, TypeOutline):
    pass


class NewDecision(Place):
    motif = s.CharField(max_length=60, help_text="A motif, or a tale type such as ATU 510A.")
    doubtful = s.BooleanField(default=False, help_text="The label is only comparable (cf.).")
    comment = s.CharField(max_length=2000, default="", allow_blank=True)
    verdict = s.ChoiceField(Verdict.choices)
    origin = s.ChoiceField(["suggestion", "manual"], default="manual")
    instead_of = s.CharField(max_length=60, default="", help_text="A motif to reject in the same step.")
    settles = s.BooleanField(default=False, help_text="It is refused while a contrary settlement holds.")
    if_disputed = s.BooleanField(default=False, help_text="Refuse to settle if the dispute is over.")
    revision = s.IntegerField(default=None, allow_null=True, help_text="Of the text that the offsets are in.")


class CurrentDecision(Place):
    id = s.IntegerField()
    reviewer = s.CharField()
    mine = s.BooleanField()
    verdict = s.CharField()
    origin = s.CharField()
    settles = s.BooleanField()
    overruled = s.BooleanField(help_text="A later settlement went the other way.")
    quote = s.CharField()
    doubtful = s.BooleanField()
    comment = s.CharField()


class PastDecision(s.ModelSerializer[Decision]):
    verdict = s.CharField()
    origin = s.CharField()

    class Meta:
        model = Decision
        exclude = ["step", "ended_by", "tale"]


class TaleLabel(Shape):
    motif = MotifEntry()
    state = s.CharField(help_text="accepted, rejected, disputed, or empty if it was only skipped.")
    decisions = CurrentDecision(many=True)


class DeskState(Shape):
    labels = TaleLabel(many=True)
    hidden = s.BooleanField(help_text="Colleagues' verdicts are left out, because your review is blind.")
    can_undo = s.BooleanField()
    finished = s.BooleanField()
    undone = s.CharField(required=False, help_text="After an undo, the motif that it was about.")


class Rejection(Shape):
    motifs = s.ListField(child=s.CharField(max_length=60), allow_empty=False, max_length=runs.MAX_TOP)


class Withdrawal(Shape):
    decision = s.IntegerField()


class Finishing(Shape):
    finished = s.BooleanField(default=True)


class BlindReview(Shape):
    blind = s.BooleanField(
        help_text="True begins a blind review if it still can be one. False ends it for good."
    )


class TaleNote(s.ModelSerializer[Note]):
    text = s.CharField(max_length=5000)

    class Meta:
        model = Note
        fields = ["id", "author", "text", "created"]
        read_only_fields = ["author"]


class PaperSettings(Shape):
    wordnet = s.BooleanField(default=False)
    features = s.ChoiceField(methods.FEATURES, required=False)
    penalty = s.ChoiceField(methods.PENALTIES, required=False)


class MotifRun(PaperSettings):
    method = s.RegexField(f"^({'|'.join(METHODS)})$", default="hybrid")
    top = s.IntegerField(min_value=1, max_value=runs.MAX_TOP, default=runs.DEFAULT_TOP)
    all = s.BooleanField(default=False, help_text="For labelled tales too.")
    collection = _collection()
    tales = s.ListField(child=s.IntegerField(min_value=1, max_value=2**62), default=list, max_length=500)
    download = s.BooleanField(default=True, help_text="Whether a missing model may be downloaded.")
    tune = s.BooleanField(default=False)


class MotifEvaluation(PaperSettings):
    methods = s.ListField(child=s.ChoiceField(METHODS), default=list(METHODS), allow_empty=False)


class MethodReport(Shape):
    method = s.CharField()
    tales = s.IntegerField()
    unreadable = s.IntegerField()
    motif = s.DictField(child=s.FloatField())
    chapter = s.DictField(child=s.FloatField())


class ReviewerPair(Shape):
    first = s.CharField()
    second = s.CharField()
    blind = s.BooleanField(help_text="If false, nobody knows whether they saw each other's verdicts.")
    shared = s.IntegerField()
    agreement = s.FloatField()
    kappa = s.FloatField(allow_null=True)


class Disagreement(Shape):
    tale = s.IntegerField()
    name = s.CharField()
    motif = MotifEntry()
    accepted_by = s.ListField(child=s.CharField())
    rejected_by = s.ListField(child=s.CharField())
    passages = s.ListField(child=s.CharField())


class ChapterShares(MotifBrief):
    tales = s.ListField(child=s.IntegerField())
    shares = s.ListField(child=s.FloatField(allow_null=True), help_text="Null if a collection has no labels.")


class CollectionComparison(Shape):
    labelled = s.ListField(child=s.IntegerField())
    chapters = ChapterShares(many=True)


class LanguageModel(Shape):
    kind = s.CharField()
    name = s.CharField()
    ready = s.BooleanField()


class ModelStatus(Shape):
    models = LanguageModel(many=True)
    missing = s.CharField()
    can_prepare = s.BooleanField()


class Translating(Shape):
    again = s.BooleanField(default=False, help_text="Redo machine translations too.")


class WordTableUpload(EncodingSerializer):
    file = s.FileField()


class WordTableSize(Shape):
    words = s.IntegerField()


class MotifSettings(s.ModelSerializer[Workspace]):
    class Meta:
        model = Workspace
        fields = settings.SETTINGS
        extra_kwargs = {"translator_key": {"write_only": True}}
