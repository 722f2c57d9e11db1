"""Personal tokens, sent as `Authorization: Bearer …`."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.models import ApiToken
from annotator.services.accounts import digest


class PersonalToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = (
            ApiToken.objects.select_related("user").filter(digest=digest(key), user__is_active=True).first()
        )
        if token is None:
            raise AuthenticationFailed("This token does not exist or has been revoked.")
        return token.user, token


class PersonalTokenScheme(OpenApiAuthenticationExtension):
    target_class = PersonalToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
