from django.urls import include, path

from annotation.pages import answer_files, campaigns, features, frames, sentences

urlpatterns = [
    path("frames/", frames.frame_list, name="frames"),
    path("frames/starter/", frames.load_starter, name="load_starter"),
    path("frames/imports/<int:pk>/remove/", frames.remove_corpus, name="remove_corpus"),
    path("sentences/", sentences.sentence_list, name="sentences"),
    path("sentences/generate/", sentences.generate, name="generate"),
    path("sentences/export.<slug:file_type>", sentences.export, name="export_sentences"),
    path("sentences/new/", sentences.edit, name="new_sentence"),
    path("sentences/<int:pk>/edit/", sentences.edit, name="edit_sentence"),
    path("sentences/<int:pk>/exclude/", sentences.exclude, name="exclude_sentence"),
    path("features/", features.feature_list, name="features"),
    path("features/new/", features.edit, name="new_feature"),
    path("features/<slug:key>/edit/", features.edit, name="edit_feature"),
    path("campaigns/", campaigns.campaign_list, name="campaigns"),
    path("campaigns/new/", campaigns.create, name="new_campaign"),
    path("campaigns/estimate/", campaigns.estimate, name="estimate"),
    path("campaigns/<int:pk>/", campaigns.detail, name="campaign"),
    path("campaigns/<int:pk>/pause/", campaigns.pause, name="pause"),
    path("campaigns/<int:pk>/delete/", campaigns.delete, name="delete_campaign"),
    path("campaigns/<int:pk>/quota/", campaigns.change_quota, name="change_quota"),
    path("campaigns/<int:pk>/add/", campaigns.add_sentences, name="add_sentences"),
    path("campaigns/<int:pk>/import/", answer_files.import_answers, name="import_answers"),
    path("campaigns/<int:pk>/sentences/", campaigns.members, name="members"),
    path("campaigns/<int:pk>/sentences/<int:sentence>/", campaigns.override, name="override"),
    path("campaigns/<int:pk>/<slug:table>.<slug:file_type>", campaigns.export, name="export_campaign"),
    path("dictionary/", include("annotation.pages.dictionary_urls")),
    path("use/", include("annotation.pages.apply_urls")),
]
