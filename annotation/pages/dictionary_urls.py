from django.urls import path

from annotation.pages import dictionary, dictionary_exploring, dictionary_sharing

urlpatterns = [
    path("", dictionary.release_list, name="dictionary"),
    path("lexicon/", dictionary.load_lexicon, name="load_lexicon"),
    path("import/", dictionary_sharing.import_dictionary, name="import_dictionary"),
    path("<int:number>/", dictionary.release, name="release"),
    path("<int:number>/delete/", dictionary.delete, name="delete_release"),
    path("<int:number>/quality/", dictionary.quality, name="release_quality"),
    path("<int:number>/events/", dictionary_exploring.event_list, name="release_events"),
    path("<int:number>/events.<slug:file_type>", dictionary_exploring.export_events, name="export_events"),
    path("<int:number>/events/<int:pk>/", dictionary_exploring.event, name="release_event"),
    path("<int:number>/coverage/", dictionary_exploring.by_feature, name="release_coverage"),
    path(
        "<int:number>/coverage.<slug:file_type>", dictionary_exploring.export_coverage, name="export_coverage"
    ),
    path("<int:number>/difference/", dictionary_exploring.compare, name="release_difference"),
    path(
        "<int:number>/difference.<slug:file_type>",
        dictionary_exploring.export_difference,
        name="export_difference",
    ),
    path("<int:number>/share/", dictionary_sharing.share, name="release_share"),
    path("<int:number>/bundle.zip", dictionary_sharing.download_bundle, name="release_bundle"),
    path("<int:number>/<slug:layout>.<slug:file_type>", dictionary.export, name="export_release"),
]
