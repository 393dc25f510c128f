"""The addresses of the API for campaigns and the dictionary."""

from rest_framework.routers import SimpleRouter

from annotation.api import apply, campaigns, predictions, releases, sentences
from crowd.api.recruiting import Recruiting

router = SimpleRouter()
router.register("frames", sentences.Frames, "frames")
router.register("verbs", sentences.VerbLists, "verb-list")
router.register("sentences", sentences.Sentences, "sentence")
router.register("features", sentences.Features, "feature")
router.register("campaigns", campaigns.Campaigns, "campaign")
router.register("campaigns", Recruiting, "crowd")
router.register("campaigns", predictions.Predictions, "predictions")
router.register("releases", releases.Releases, "release")
router.register("use/results", apply.Results, "apply-result")
router.register("use", apply.ApplyView, "apply")

urlpatterns = router.urls
