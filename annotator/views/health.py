"""For monitoring."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from annotator.jobs.scheduling import worker_is_alive


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        return JsonResponse({"database": "ok", "worker": "running" if worker_is_alive() else "stopped"})
    except DatabaseError:
        return JsonResponse({"database": "unreachable", "worker": "unknown"}, status=503)
