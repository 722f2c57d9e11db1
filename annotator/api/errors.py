"""The services' refusals as API answers."""

import logging
from typing import Any

from django.db import OperationalError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.failures import storage_failure
from annotator.services.answers import ConflictError
from tagging.errors import InputError

logger = logging.getLogger(__name__)


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, 409 if isinstance(error, ConflictError) else 400)
    if isinstance(error, RecursionError):
        return Response({"detail": "This JSON is nested too deeply."}, 400)
    if isinstance(error, OperationalError | OSError):
        logger.error("Storage failed", exc_info=error)
        return Response({"detail": storage_failure()}, 503)
    return exception_handler(error, context)
