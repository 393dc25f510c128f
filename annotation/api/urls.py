from rest_framework.routers import SimpleRouter

from annotation.api import campaigns, releases, sentences
from annotation.use import api as use

router = SimpleRouter()
router.register("frames", sentences.Frames, "frames")
router.register("sentences", sentences.Sentences, "sentence")
router.register("features", sentences.Features, "feature")
router.register("campaigns", campaigns.Campaigns, "campaign")
router.register("releases", releases.Releases, "release")
router.register("use/results", use.Results, "use-result")
router.register("use", use.Use, "use")

urlpatterns = router.urls
