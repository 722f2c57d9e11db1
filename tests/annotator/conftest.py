import itertools

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client

from annotator.models import Membership, Role
from annotator.services import projects

NUMBERS = itertools.count()


@pytest.fixture(autouse=True)
def _database(db):
    cache.clear()


@pytest.fixture
def lead():
    user = User.objects.create_user(f"lead{next(NUMBERS)}")
    return projects.create_project(user=user, name="Test", language="", layers=["norm", "pos"], tagset="stts")


@pytest.fixture
def project(lead):
    return lead.project


@pytest.fixture
def join(project):
    def add(role=Role.ANNOTATOR):
        return Membership.objects.create(
            project=project, user=User.objects.create_user(f"person{next(NUMBERS)}"), role=role
        )

    return add


class Browser(Client):
    """Sends the CSRF token as a browser does, with the check switched on."""

    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True, headers={"X-CSRFToken": "a" * 32})
        self.cookies["csrftoken"] = "a" * 32
        if user:
            self.force_login(user, "django.contrib.auth.backends.ModelBackend")


@pytest.fixture
def client_of():
    return Browser


@pytest.fixture
def client(lead):
    return Browser(lead.user)
