"""Workers without accounts. A token is an enrolment's id and the secret of the worker's browser."""

import secrets

from django.utils.crypto import constant_time_compare

from crowd import slots
from crowd.models import Assignment, Campaign, Enrollment, Worker
from kataribe.core.accounts import digest
from kataribe.core.errors import InputError


def enrollment_of(token: str) -> Enrollment | None:
    number, _, secret = token.partition(".")
    if not (number.isascii() and number.isdigit() and len(number) < 19):
        return None
    enrollment = Enrollment.objects.select_related("worker").filter(pk=int(number)).first()
    if enrollment and constant_time_compare(enrollment.worker.digest, digest(secret)):
        return enrollment
    return None


def join(campaign: Campaign, language: str = "", earlier_token: str = "") -> str:
    """Enrol a worker. With a token from any campaign they stay the same person."""
    if language and language not in campaign.languages:
        raise InputError("This campaign has no questions in “{language}”.", language=language)
    earlier = enrollment_of(earlier_token)
    secret = earlier_token.partition(".")[2] if earlier else secrets.token_urlsafe(24)
    with slots.locked(campaign.pk) as campaign:
        worker = earlier.worker if earlier else Worker.objects.create(digest=digest(secret))
        enrollment, _ = Enrollment.objects.get_or_create(
            campaign=campaign, worker=worker, defaults={"language": language}
        )
        if enrollment.language != language:
            Enrollment.objects.filter(pk=enrollment.pk).update(language=language, cursor=0)
            leases = Assignment.objects.filter(enrollment=enrollment, state=Assignment.State.HELD)
            slots.release(campaign, leases)
    return f"{enrollment.pk}.{secret}"
