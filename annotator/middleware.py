"""What happens to a request that is not logged in, or that a service refuses."""

import logging
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from annotator.failures import storage_failure
from tagging.errors import InputError

logger = logging.getLogger(__name__)


def _in_background(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # A redirect would put the login page where the sentence was, and look like a success.
        if _in_background(request):
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)


class Refusals(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if "%00" in request.META.get("QUERY_STRING", ""):  # PostgreSQL cannot compare a NUL.
            return HttpResponse(status=400)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            message, status = str(error), 400
        elif isinstance(error, OperationalError | OSError):
            logger.error("Storage failed", exc_info=error)
            message, status = storage_failure(), 503
        else:
            return None
        if _in_background(request):
            return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
        back = request.headers.get("Referer")
        if request.method == "POST" and back and url_has_allowed_host_and_scheme(back, request.get_host()):
            messages.error(request, message)
            return HttpResponseRedirect(back)
        return render(request, "problem.html", {"message": message}, status=status)
