"""The page on which an admin settles disputed and reported questions."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from crowd.models import Campaign, Check, Task
from crowd.pages.dashboard import campaign_or_404
from crowd.quality import settling


class DecisionForm(forms.Form):
    task = forms.ModelChoiceField(Task.objects.none(), required=False)
    check = forms.ModelChoiceField(Check.objects.all(), required=False)
    action = forms.CharField()


def tasks_to_settle(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    if request.method == "POST":
        _decide(request, campaign)
        return redirect("tasks_to_settle", pk)
    return render(request, "crowd/tasks_to_settle.html", {"campaign": campaign, **settling.queue(campaign)})


def _decide(request: HttpRequest, campaign: Campaign) -> None:
    form = DecisionForm(request.POST)
    form.fields["task"].queryset = campaign.tasks.all()  # type: ignore[attr-defined]
    if not form.is_valid():
        return
    task, check, action = (form.cleaned_data[name] for name in ("task", "check", "action"))
    if action == "dismiss" and (task or check):
        settling.dismiss(task or check)
    elif action == "retire" and check:
        Check.objects.filter(pk=check.pk).update(active=False)
        settling.dismiss(check)
    elif action == "unsettle" and task:
        settling.settle(task, None)
    elif task and action in map(str, range(len(task.question.choices))):
        settling.settle(task, int(action))
