from django.urls import path

from crowd import views

urlpatterns = [path("join/<slug:invite>/", views.join, name="join")]
