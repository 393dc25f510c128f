from django.urls import path

from annotation.pages import dictionary

urlpatterns = [
    path("", dictionary.release_list, name="dictionary"),
    path("<int:number>/", dictionary.release, name="release"),
    path("<int:number>/quality/", dictionary.quality, name="release_quality"),
    path("<int:number>/<slug:layout>.<slug:file_type>", dictionary.export, name="export_release"),
]
