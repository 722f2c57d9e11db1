"""Tri-training: the CRF also learns the raw sentences on which both outside taggers agree."""

from tagging.batch import Batch, opening
from tagging.taggers.crf import Crf
from tagging.taggers.offline import with_tags
from tagging.taggers.transfer import MedievalTransfer, ModernTransfer

POOL_TOKENS = 130_000


class TriTraining(Crf):
    def train(self) -> None:
        agreed = []
        if pool := opening(self.raw, POOL_TOKENS):
            batch = Batch(pool)
            modern, medieval = (
                with_tags(batch, kind(self.setup).preview(batch))
                for kind in (ModernTransfer, MedievalTransfer)
            )
            agreed = [one for one, other in zip(modern, medieval, strict=True) if one == other]
        self.fit(self.gold + agreed)
