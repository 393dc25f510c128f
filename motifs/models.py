"""The tables of the motif index, tales, decisions and suggestions."""

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from motifs.folding import fold
from motifs.index.type_codes import PREFIXES
from motifs.tales import languages
from motifs.tales.dates import Period
from motifs.tales.headings import LONGEST, TEXT_FIELDS


class Workspace(models.Model):
    """The one row of settings and state that the whole app shares."""

    class Translator(models.TextChoices):
        NONE = "none", _("None")
        SERVER = "libretranslate", _("A LibreTranslate server")
        MODEL = "model", _("A model on this machine")
        CHAT = "chat", _("This installation's chat server")

    index_version = models.CharField(max_length=32, blank=True, help_text="Changes with the index.")
    english_model = models.CharField(max_length=300, blank=True, help_text="Empty for the default.")
    multilingual_model = models.CharField(max_length=300, blank=True, help_text="Empty for the default.")
    model_problem = models.JSONField(default=dict, help_text="Why a model last failed to load, by language.")
    wordnet = models.CharField(max_length=300, blank=True)
    translator = models.CharField(max_length=20, choices=Translator, default=Translator.NONE)
    translator_address = models.CharField(max_length=300, blank=True)
    translator_key = models.CharField(max_length=200, blank=True)
    word_table = models.JSONField(default=dict, help_text="Colloquial words and their written forms.")
    last_run = models.JSONField(default=dict, help_text="The method and settings that a refit repeats.")
    refit_due = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_workspace")]

    @classmethod
    def get(cls) -> "Workspace":
        return cls.objects.defer("word_table").filter(pk=1).first() or cls(pk=1)

    @classmethod
    def change(cls, **fields: object) -> None:
        if not cls.objects.filter(pk=1).update(**fields):
            cls.objects.update_or_create(pk=1, defaults=fields)


class Motif(models.Model):
    """A chapter (A), a range (A0-A99) or a motif (A1.1). The tree follows from the codes.

    A tale type has a row too (ATU 510A), outside the tree, so that it is decided on just as a motif is.
    """

    class Source(models.TextChoices):
        INDEX = "index", _("Thompson's index")
        LOCAL = "local", _("Local motif")
        SAMPLE = "sample", _("Model-written sample")
        TYPE = "type", _("Tale type")

    code = models.CharField(max_length=60, primary_key=True)
    caption = models.TextField()
    notes = models.TextField(blank=True)
    bibliography = models.TextField(blank=True)
    source = models.CharField(max_length=10, choices=Source, default=Source.INDEX)


class TaleType(models.Model):
    """An entry of the catalogue. Its summary may cite motifs in square brackets, as Uther's do."""

    label = models.OneToOneField(Motif, models.CASCADE, primary_key=True, related_name="+")
    code = models.CharField(max_length=200, help_text="As the catalogue prints it.")
    title = models.TextField()
    summary = models.TextField(blank=True)
    motifs = models.JSONField(default=list, help_text="Those listed apart from the summary.")
    combinations = models.TextField(blank=True)
    division = models.TextField(blank=True)
    remarks = models.TextField(blank=True)
    traditions = models.PositiveIntegerField(default=0, help_text="In how many it is recorded, if known.")
    published = models.BooleanField(default=False, help_text="It comes from Uther's catalogue.")


class Collection(models.Model):
    name = models.CharField(max_length=200, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class SearchedText(models.TextField):
    """A tale's words as the search compares them. Every `save` and `bulk_create` renews it."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        tale = vars(model_instance)  # In a migration it may lack some fields.
        own = (tale.get(name, "") for name in ("identifier", "title", "source", *TEXT_FIELDS))
        values = [*own, *tale["metadata"].values(), tale["text"], tale["translation"]]
        found = (word for value in values if value for word in fold(str(value)).split())
        return " ".join(dict.fromkeys(found))  # A query is split at spaces too, so each word is needed once.


class Tale(models.Model):
    """A tale with its texts and fields, which `fields.save` stores. Offsets count Unicode code points."""

    LONG_FIELDS = ("text", "translation", "searched")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tales")
    identifier = models.CharField(max_length=200)
    title = models.CharField(max_length=500, blank=True)
    language = models.CharField(max_length=35, blank=True)
    source = models.CharField(max_length=500, blank=True)
    sample = models.BooleanField(default=False, help_text="Model-written.")
    revision = models.PositiveIntegerField(default=1, help_text="Rises when a text changes.")
    translated_by = models.CharField(max_length=300, blank=True, help_text="Empty if it was supplied.")
    translation_outdated = models.BooleanField(default=False, help_text="A machine translated an older text.")
    suggested = models.DateTimeField(null=True)
    method = models.CharField(max_length=20, blank=True)
    problem = models.TextField(blank=True, help_text="Why the last run suggested nothing; translatable.")
    lesson = models.FloatField(default=0, help_text="How much its review would teach the ranker.")
    unknown_codes = models.TextField(blank=True, help_text="Imported labels that the index lacks so far.")
    position = models.FloatField(default=0, help_text="Orders the tales. One that is split off goes between.")
    place = models.CharField(max_length=LONGEST, blank=True)
    narrator = models.CharField(max_length=LONGEST, blank=True)
    collector = models.CharField(max_length=LONGEST, blank=True)
    date = models.CharField(max_length=LONGEST, blank=True, help_text="As it was typed.")
    earliest = models.DateField(null=True, help_text="The first day that the date may mean, if understood.")
    latest = models.DateField(null=True, help_text="The last such day.")
    genre = models.CharField(max_length=LONGEST, blank=True)
    pages = models.CharField(max_length=LONGEST, blank=True, help_text="In its source, such as 12–15.")
    page_starts = models.JSONField(default=list, help_text="The offset and number of each page of the text.")
    restricted = models.BooleanField(default=False, help_text="It is left out of what is published.")
    metadata = models.JSONField(default=dict, blank=True)
    # Last, so that SQLite reaches the short columns without reading through them.
    text = models.TextField()
    translation = models.TextField(blank=True)
    searched = SearchedText(default="", editable=False)

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "identifier"], name="tale_id_once"),
            models.CheckConstraint(condition=Q(earliest__lte=F("latest")), name="date_runs_forward"),
        ]
        indexes = [
            models.Index(
                fields=["position", "id", "collection", "restricted", "earliest", "latest"],
                name="tales_in_order",
            ),
            models.Index(
                fields=["position", "id"],
                condition=Q(suggested__isnull=False),
                name="suggested_tales",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("motifs_tale", args=[self.pk])

    @property
    def name(self) -> str:
        return self.title or self.identifier

    @property
    def language_name(self) -> str:
        return languages.name(self.language)

    @property
    def language_tag(self) -> str:
        return languages.tag(self.language)

    @property
    def told(self) -> str:
        return " · ".join(filter(None, [self.place, self.narrator, self.date]))

    @property
    def date_understood(self) -> str:
        return str(Period(self.earliest, self.latest)) if self.earliest and self.latest else ""


class FieldValue(models.Model):
    """A filled field of a tale, or an item of its other metadata, for filtering and counting."""

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="field_values", db_index=False)
    name = models.CharField(max_length=200)
    value = models.CharField(max_length=200, help_text="Its start, if it is longer.")
    folded = models.TextField(help_text="No longer than an index can hold.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tale", "name"], name="one_value_a_field")]
        indexes = [
            models.Index(fields=["name", "value", "tale"], name="tales_by_value"),
            models.Index(fields=["name", "folded", "tale"], name="tales_by_words"),
        ]


# It tells the suggestions, decisions and labels of tale types from those of motifs.
IS_TYPE = Q(motif__code__startswith=PREFIXES[0]) | Q(motif__code__startswith=PREFIXES[1])


class Passage(models.Model):
    """Part of a tale's text or translation. Start and end are both 0 for the whole tale."""

    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    in_translation = models.BooleanField(default=False)

    class Meta:
        abstract = True


class Suggestion(Passage):
    tale = models.ForeignKey(Tale, models.CASCADE, related_name="suggestions", db_index=False)
    motif = models.ForeignKey(Motif, models.CASCADE, related_name="+")
    rank = models.PositiveSmallIntegerField()
    score = models.FloatField()
    confidence = models.FloatField(null=True, help_text="The chance that it is right, if the method knows.")
    neighbours = models.JSONField(default=list, help_text="The labelled tales that it leans on.")
    outdated = models.BooleanField(
        default=False, db_default=False, help_text="A later run left it out. It stays for second opinions."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tale", "motif"], name="suggested_once")]


class Step(models.Model):
    """One thing that a reviewer did, which undo takes back as a whole."""

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="steps")
    reviewer = models.CharField(max_length=150)
    undone = models.BooleanField(default=False)


class Verdict(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    REJECT = "reject", _("Rejected")
    SKIP = "skip", _("Skipped")


class Decision(Passage):
    """What one person said of one motif in one tale. Earlier ones stay, as history."""

    class Origin(models.TextChoices):
        IMPORT = "import", _("Imported")
        SUGGESTION = "suggestion", _("Suggestion")
        SWAP = "swap", _("Swapped")
        MANUAL = "manual", _("Looked up")

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="decisions")
    motif = models.ForeignKey(Motif, models.PROTECT, related_name="+")
    reviewer = models.CharField(max_length=150, blank=True, help_text="Empty if it came with the tale.")
    verdict = models.CharField(max_length=10, choices=Verdict)
    origin = models.CharField(max_length=10, choices=Origin)
    settles = models.BooleanField(default=False, help_text="Overrules the decisions before it.")
    blind = models.BooleanField(
        null=True,
        help_text="True if it is the reviewer's last word before seeing colleagues' verdicts, and null if"
        " nobody knows what the reviewer saw. Agreement counts both, current or not.",
    )
    quote = models.TextField(blank=True, help_text="The passage; kept if a correction removes it.")
    doubtful = models.BooleanField(default=False, db_default=False, help_text="Folklorists write “cf.”.")
    comment = models.TextField(blank=True, default="", db_default="")
    decided = models.DateTimeField(default=timezone.now)
    current = models.BooleanField(default=True)
    step = models.ForeignKey(Step, models.CASCADE, null=True, related_name="made")
    ended_by = models.ForeignKey(Step, models.SET_NULL, null=True, related_name="ended")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["tale", "motif", "reviewer", "in_translation", "start", "end"],
                condition=Q(current=True),
                name="decided_once",
            ),
            models.CheckConstraint(
                condition=Q(start__lt=F("end")) | Q(start=0, end=0), name="passage_runs_forward"
            ),
        ]
        indexes = [
            models.Index(fields=["tale"], condition=Q(current=True, origin="import"), name="came_labelled"),
            models.Index(fields=["motif", "tale"], condition=Q(current=True, doubtful=True), name="doubted"),
            models.Index(fields=["tale", "reviewer"], name="decisions_by_reviewer"),
        ]


class Label(models.Model):
    """Where the current decisions on a motif leave a tale. Only `decisions.conclude` writes it."""

    class State(models.TextChoices):
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        DISPUTED = "disputed", _("Disputed")

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="labels", db_index=False)
    motif = models.ForeignKey(Motif, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tale", "motif"], name="labelled_once")]
        indexes = [
            models.Index(fields=["state", "motif", "tale"], name="labels_by_motif"),
            # Without it SQLite looks for one tale's accepted labels among those of all tales.
            models.Index(fields=["tale", "state", "motif"], name="labels_by_tale"),
        ]


class Review(models.Model):
    """A reviewer has finished with a tale."""

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="reviews", db_index=False)
    reviewer = models.CharField(max_length=150)
    step = models.OneToOneField(Step, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tale", "reviewer"], name="reviewed_once")]


class Blinding(models.Model):
    """Whether colleagues' verdicts on a tale are kept from a reviewer. Once ended, it never begins again."""

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="blindings", db_index=False)
    reviewer = models.CharField(max_length=150)
    ended = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tale", "reviewer"], name="blinded_once")]


class Receipt(models.Model):
    """A request from the desk has been carried out, so the same request sent again changes nothing."""

    tale = models.ForeignKey(Tale, models.CASCADE, related_name="receipts", db_index=False)
    key = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tale", "key"], name="received_once")]


class Note(models.Model):
    tale = models.ForeignKey(Tale, models.CASCADE, related_name="notes")
    author = models.CharField(max_length=150)
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
