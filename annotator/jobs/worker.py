"""The worker process: huey's consumer, and a thread that minds the clock."""

import logging
import os
import threading
import time

from django.db import DatabaseError, close_old_connections
from django.utils import timezone
from huey import signals

from annotator.jobs import running, scheduling
from annotator.models import Heartbeat

# One thread stays free for an import or export while a retraining and a challenger run.
THREADS = 3
TICK_SECONDS, BEAT_TICKS, TIDY_TICKS = 0.5, 10, 7200

logger = logging.getLogger(__name__)


def _mind_the_clock() -> None:
    for tick in range(2**62):
        try:
            close_old_connections()
            if not tick % BEAT_TICKS:
                Heartbeat.objects.update_or_create(pk=1, defaults={"when": timezone.now()})
            if not tick % TIDY_TICKS:
                running.tidy()
            for job_id in running.overdue() if not scheduling.job_queue().pending_count() else []:
                scheduling.wake(job_id)
        except (DatabaseError, OSError) as error:
            logger.warning("The worker cannot use the database: %s", error)
        except Exception:
            logger.exception("The worker cannot reach its queue")
        time.sleep(TICK_SECONDS)


def work() -> None:
    if hasattr(os, "nice"):  # Annotators come first.
        os.nice(10)
    queue = scheduling.job_queue()
    queue.signal(signals.SIGNAL_EXECUTING)(lambda signal, task: close_old_connections())
    threading.Thread(target=_mind_the_clock, daemon=True).start()
    queue.create_consumer(workers=THREADS, periodic=False, max_delay=0.3).run()
