"""What pages, the API and jobs say when the fault is not the user's."""

from django.utils.translation import gettext as _


def storage_failure() -> str:
    return _(
        "The server could not store this, perhaps because its disk is full. Nothing was changed. "
        "Try again, or tell whoever runs it."
    )
