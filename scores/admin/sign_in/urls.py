from django.contrib import admin
from django.urls import path

from scores.admin.sign_in import views

app_name = "sign_in"
urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),  # in place of the admin site's own
    path("login/code/", views.ask_for_code, name="code"),
    path("login/sso/", views.single_sign_on, {"is_back": False}, name="sso"),
    path("login/sso/callback/", views.single_sign_on, {"is_back": True}, name="sso_callback"),
    path("second-factor/", admin.site.admin_view(views.own_second_factor), name="second_factor"),
]
