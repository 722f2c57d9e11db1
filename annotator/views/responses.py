"""What several screens answer with."""

from io import BytesIO
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import FileResponse, HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from annotator.access import MemberRequest
from annotator.forms.editor import MAX_ID


def url(request: MemberRequest, name: str, *arguments: object, **query: object) -> str:
    """Of a screen in this project."""
    given = {key: value for key, value in query.items() if value}
    return reverse(name, args=[request.project.pk, *arguments]) + (f"?{urlencode(given)}" if given else "")


def go(request: MemberRequest, name: str, *arguments: object, **query: object) -> HttpResponseRedirect:
    return HttpResponseRedirect(
        url(request, name, *arguments, **query), status=303 if request.method == "POST" else 302
    )


def back(request: MemberRequest, otherwise: str) -> HttpResponseRedirect:
    target = request.POST.get("next") or request.headers.get("Referer", "")
    return (
        HttpResponseRedirect(target, status=303)
        if url_has_allowed_host_and_scheme(target, request.get_host())
        else go(request, otherwise)
    )


def download(name: str, data: bytes) -> FileResponse:
    return FileResponse(BytesIO(data), as_attachment=True, filename=name)


def page_of(request: HttpRequest, items: Any, size: int = 50) -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get("page"))


def as_id(text: str | None) -> int:
    """0, which nothing has, for anything that is not an id."""
    return min(int(text), MAX_ID) if text and text.isascii() and text.isdigit() and len(text) < 20 else 0
