"""Reading a text, renaming it and removing it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import MemberRequest, member_with
from annotator.forms.projects import TitleForm
from annotator.forms.rendering import valid
from annotator.models import Role
from annotator.queries import reading
from annotator.services import documents
from annotator.views.responses import as_id, go


@member_with(Role.VIEWER)
def read(request: MemberRequest, document_id: int) -> HttpResponse:
    project, options = request.project, request.GET
    document = get_object_or_404(project.documents, pk=document_id)
    number = options.get("page") or reading.page_of(project, document, as_id(options.get("at")))
    page = Paginator(reading.sentence_ids(project, document), reading.PAGE_SENTENCES).get_page(number)
    norms, by_confidence = options.get("show") == "norm", options.get("shade") == "confidence"
    lines = reading.lines_of(project, list(page.object_list), norms, by_confidence)
    return render(
        request,
        "texts/reading.html",
        {"document": document, "page": page, "lines": lines, "norms": norms, "by_confidence": by_confidence},
    )


@require_POST
@member_with(Role.LEAD)
def rename(request: MemberRequest, document_id: int) -> HttpResponse:
    documents.rename_document(
        document=get_object_or_404(request.project.documents, pk=document_id),
        **valid(TitleForm(request.POST)),
    )
    return go(request, "document", document_id)


@require_POST
@member_with(Role.LEAD)
def remove(request: MemberRequest, document_id: int) -> HttpResponse:
    documents.remove_document(
        member=request.member, document=get_object_or_404(request.project.documents, pk=document_id)
    )
    messages.success(request, _("The text has been removed. You can bring it back under History."))
    return go(request, "project")
