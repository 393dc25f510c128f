from rest_framework.routers import SimpleRouter

from annotation.use import api

router = SimpleRouter()
router.register("use/results", api.Results, "use-result")
router.register("use", api.Use, "use")

urlpatterns = router.urls
