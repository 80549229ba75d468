"""The login form, the page that asks for a code, and each account's page for its own second factor."""

from base64 import b32encode
from textwrap import wrap
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key
from unfold.forms import AuthenticationForm

from scores.admin.shared.base import posted, show
from scores.admin.sign_in import second_factor, sessions

WRONG_CODE = "That code is wrong, or was used already. Try the next one that your app shows."


class LoginView(auth_views.LoginView):
    template_name = "console/sign_in/login.html"
    form_class = AuthenticationForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if admin.site.has_permission(request):
            return redirect("admin:index")
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {
            **super().get_context_data(**kwargs),
            **admin.site.each_context(self.request),
            "title": "Log in",
            "app_path": self.request.get_full_path(),
            "username": self.request.user.get_username(),
            "has_provider": bool(settings.OIDC_ISSUER),
        }

    def form_valid(self, form: Any) -> HttpResponse:
        return sessions.begin(self.request, form.get_user(), self.get_success_url())


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=40,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "autocapitalize": "none", "autofocus": True}
        ),
    )

    def proves(self, request: HttpRequest, user: User) -> bool:
        """A wrong code counts towards a lock-out, as a wrong password does."""
        if not self.is_valid():
            return False
        if auth.authenticate(
            request, username=user.username, known_user=user, token=self.cleaned_data["code"]
        ):
            return True
        self.add_error("code", WRONG_CODE)
        return False


@never_cache
def ask_for_code(request: HttpRequest) -> HttpResponse:
    user = sessions.awaiting_code(request)
    if user is None:
        return redirect("admin:login")
    form = CodeForm(posted(request))
    if form.proves(request, user):
        return sessions.finish_with_code(request, user)
    return show(request, "sign_in/code", "Enter your code", form=form)


def own_second_factor(request: Any) -> HttpResponse:
    user, form = request.user, CodeForm(posted(request))
    if not second_factor.app_of(user):
        return _set_up(request, form)
    is_required, wanted = second_factor.is_required(), request.POST.get("do")
    if wanted == "renew" and form.proves(request, user):
        return _show_recovery_codes(request, second_factor.renew_recovery_codes(user))
    if wanted == "remove" and form.proves(request, user):
        second_factor.remove(user)
        sessions.note_second_factor(request, user)
        messages.success(request, "Your second factor is removed.")
        return redirect("sign_in:second_factor" if is_required else "admin:index")
    left = second_factor.recovery_codes_left(user)
    return show(
        request, "sign_in/manage", "Your second factor", form=form, left=left, is_required=is_required
    )


def _set_up(request: Any, form: CodeForm) -> HttpResponse:
    import segno  # slow to import, and most processes never need it

    key = request.session.setdefault("new_key", default_key())
    if form.is_valid():
        if codes := second_factor.set_up(request.user, key, form.cleaned_data["code"]):
            del request.session["new_key"]
            request.session.cycle_key()  # which saves this one anew, as every session has just been ended
            sessions.note_second_factor(request, request.user)
            return _show_recovery_codes(request, codes)
        form.add_error("code", "That code is wrong. Check that the app has this key, and the right time.")
    app = TOTPDevice(user=request.user, key=key)
    return show(
        request,
        "sign_in/set_up",
        "Set up a second factor",
        form=form,
        picture=segno.make(app.config_url).svg_data_uri(scale=4, light="white"),
        key=" ".join(wrap(b32encode(app.bin_key).decode(), 4)),
        is_required=second_factor.is_required(),
    )


def _show_recovery_codes(request: HttpRequest, codes: list[str]) -> HttpResponse:
    """In this very reply: a redirect would have to keep them in a session or a cookie."""
    return show(request, "sign_in/recovery_codes", "Save your recovery codes", codes=codes)


@never_cache
def single_sign_on(request: HttpRequest, is_back: bool) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    from scores.admin.sign_in import provider  # slow to import, and most processes never need it

    return provider.come_back(request) if is_back else provider.leave(request)
