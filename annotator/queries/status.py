"""The quiet line that says what the model is doing."""

from django.utils.translation import gettext as _

from annotator.filters import number
from annotator.jobs.scheduling import worker_is_alive
from annotator.live.model import current_version
from annotator.models import Job, Project


def model_status(project: Project) -> str:
    version = current_version(project)
    if version and version.pinned:
        return _("The model is pinned to version %(number)s and does not learn.") % {"number": version.pk}
    job = project.jobs.filter(kind=Job.Kind.RETRAIN).order_by("pk").last()
    if job and job.active and not worker_is_alive():
        return _(
            "The model learns from each sentence, but the background worker that retrains it is not running."
        )
    if job and job.state == Job.State.FAILED:
        return _("The last retraining failed: %(error)s") % {"error": job.error}
    if job and job.state == Job.State.RUNNING:
        return _("The model is being retrained in the background. You can go on.")
    if version and version.gold_tokens:
        return _("The model was retrained on %(count)s tokens and learns from each sentence.") % {
            "count": number(version.gold_tokens)
        }
    return _("The model learns from each sentence that you confirm.")
