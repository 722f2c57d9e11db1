"""What all endpoints share: the access rule, parsing and paging."""

from collections.abc import Callable
from typing import Any, ClassVar, cast

from django.contrib.auth.models import User
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotator.access import membership
from annotator.models import Role


class Paging(PageNumberPagination):
    page_size, max_page_size, page_size_query_param = 50, 500, "page_size"


class Endpoint(GenericAPIView):
    pagination_class = Paging

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def parsed(self, serializer: type[Serializer], partial: bool = False) -> dict[str, Any]:
        parser = serializer(data=self.request.data, partial=partial)
        parser.is_valid(raise_exception=True)
        return dict(parser.validated_data)

    def paged(self, items: Any, present: Callable[[list[Any]], Any] | None = None) -> Response:
        page = self.paginate_queryset(items) or []
        return self.get_paginated_response(
            present(page) if present else self.get_serializer(page, many=True).data
        )


class ProjectEndpoint(Endpoint):
    to_read: ClassVar[Role] = Role.VIEWER
    to_write: ClassVar[Role] = Role.LEAD

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.to_read if request.method in ("GET", "HEAD", "OPTIONS") else self.to_write
        self.member = membership(self.user, kwargs["project_id"], role)
        self.project = self.member.project
