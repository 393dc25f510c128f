"""Accounts, jobs, uploads and the audit log."""

import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from kataribe.core.messages import in_readers_language


class Role(models.TextChoices):
    ADMIN = "admin", _("Admin")
    FOLKLORIST = "folklorist", _("Folklorist")
    ANNOTATOR = "annotator", _("Annotator")
    READER = "reader", _("Reader")


def fold_name(username: str) -> str:
    """Return the form that is shared by names which differ only in letter case or width."""
    return unicodedata.normalize("NFKC", username).casefold()


class Users(UserManager["User"]):
    use_in_migrations = False

    def admins(self) -> "models.QuerySet[User]":
        return self.filter(Q(role=Role.ADMIN) | Q(is_superuser=True), is_active=True)

    def get_by_natural_key(self, username: str | None) -> "User":
        """A name signs in whatever its letter case, and the exact spelling wins among namesakes."""
        named = self.filter(folded_name=fold_name(username or ""))
        return named.filter(username=username).first() or named.get(namesake=0)


class User(AbstractUser):
    """Somebody who signs in. Crowd workers have no account."""

    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    folded_name = models.TextField(editable=False)
    namesake = models.PositiveIntegerField(
        default=0, editable=False, help_text="Above 0 for an old account whose folded name was taken."
    )
    link_round = models.PositiveIntegerField(default=0, help_text="Raised to withdraw password links.")
    session_round = models.PositiveIntegerField(default=0, help_text="Raised to end sessions.")

    objects: ClassVar[Users] = Users()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["folded_name", "namesake"], name="username_once")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = fold_name(self.username)
        super().save(*args, **kwargs)

    def get_session_auth_hash(self) -> str:
        of_password = super().get_session_auth_hash()
        if not self.session_round:
            return of_password
        return salted_hmac(f"session {self.session_round}", of_password, algorithm="sha256").hexdigest()

    @property
    def is_admin(self) -> bool:
        return self.effective_role == Role.ADMIN

    @property
    def is_reader(self) -> bool:
        return self.effective_role == Role.READER

    @property
    def effective_role(self) -> str:
        """Return the role, which is empty without access. A superuser is an admin."""
        return "" if not self.is_active else Role.ADMIN if self.is_superuser else self.role


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class Job(models.Model):
    """One request to run a job. Its `kind` is a name in `jobs.registry`."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Lane(models.TextChoices):
        """Each has its own job worker, so that a long import never holds up a running campaign."""

        QUICK = "quick"
        BULK = "bulk"

    ACTIVE = (State.QUEUED, State.RUNNING)

    lane = models.CharField(max_length=10, choices=Lane)
    role = models.CharField(max_length=20, choices=Role, help_text="Who may see it, besides admins.")
    kind = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    title = models.CharField(max_length=200)
    key = models.CharField(max_length=200, blank=True, help_text="Jobs with one key never wait together.")
    routine = models.BooleanField(default=False, help_text="Listed only when it fails.")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    cancelling = models.BooleanField(default=False, db_default=False, help_text="Asked to stop.")
    attempt = models.PositiveSmallIntegerField(default=0)
    step = models.CharField(max_length=200, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    message = models.JSONField(default=dict, help_text="Its summary or error, by language.")
    result = models.JSONField(null=True)
    link = models.CharField(max_length=200, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    dispatched = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=Q(state="queued") & ~Q(key=""), name="job_waits_once"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @classmethod
    def seen_by(cls, user: Any) -> "models.QuerySet[Job]":
        jobs = cls.objects.defer("result")  # It can be megabytes.
        return jobs if user.is_admin else jobs.filter(role=user.role)

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def current_step(self) -> str:
        return self.step and gettext(self.step)

    @property
    def summary(self) -> str:
        return in_readers_language(self.message) if self.state == Job.State.DONE else ""

    @property
    def error(self) -> str:
        return in_readers_language(self.message) if self.state == Job.State.FAILED else ""

    @property
    def name(self) -> str:
        return gettext(self.title)


class Heartbeat(models.Model):
    """When a job worker of a lane last looked for work."""

    lane = models.CharField(max_length=10, primary_key=True)
    time = models.DateTimeField()


class UploadPart(models.Model):
    """A block of an uploaded file. Blocks are in the order of their ids."""

    upload = models.CharField(max_length=64, db_index=True)
    data = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)


class HeldImport(models.Model):
    """An upload that waits to be confirmed. Once it is, it has a `job`."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    arguments = models.JSONField()
    uploads = models.JSONField()
    size = models.BigIntegerField()
    preview = models.JSONField(default=dict)
    back = models.TextField(help_text="The page that it came from.")
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    @property
    def name(self) -> str:
        return gettext(self.title)


class SentForm(models.Model):
    """A form that is being handled or has taken effect, so that a repeat does not take effect again."""

    key = models.CharField(max_length=64, primary_key=True)
    page = models.CharField(max_length=64, help_text="A hash of the user and the page's CSRF token.")
    address = models.CharField(max_length=64, help_text="A hash of the user and where it was sent.")
    location = models.TextField(blank=True, help_text="Its redirect, once it has been handled.")
    created = models.DateTimeField(auto_now_add=True)


class SharedKey(models.Model):
    """The secret key of machines that share a database server and set no KATARIBE_SECRET_KEY."""

    key = models.TextField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_shared_key")]


class AuditEvent(models.Model):
    time = models.DateTimeField(auto_now_add=True)
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=100)
    subject = models.TextField(blank=True)
    term = models.CharField(max_length=200, blank=True, help_text="A message that the catalogue translates.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    person = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["-id"]

    @property
    def name(self) -> str:
        return gettext(self.action)

    @property
    def concerning(self) -> str:
        return " · ".join(filter(None, [self.person, self.term and gettext(self.term), self.subject]))
