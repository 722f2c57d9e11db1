"""The methods that `--method` and a project's settings choose from."""

from pkgutil import resolve_name

from tagging.model import Model, Setup

# By name, so that torch, gensim and crfsuite are imported only by the method that needs them.
DEFAULTS = {
    "pos": "taggers.online:OnlineTagger",
    "norm": "normalize.normalizer:Normalizer",
    "morph": "choosers.morph:Morphology",
    "lemma": "choosers.lemma:Lemmatizer",
}
# Schulz and Kuhn (2016).
PAPER_TAGGERS = {
    "clusters": "taggers.clusters:Clusters",
    "crf": "taggers.crf:Crf",
    "mlp": "taggers.mlp:Mlp",
    "lstm": "taggers.lstm:Lstm",
    "crf-self": "taggers.self_learning:SelfLearningCrf",
    "mlp-self": "taggers.self_learning:SelfLearningMlp",
    "transfer-nhg": "taggers.transfer:ModernTransfer",
    "transfer-mhg": "taggers.transfer:MedievalTransfer",
    "stacked": "taggers.stacked:Stacked",
    "tri-training": "taggers.tri_training:TriTraining",
}
# The same ideas on top of the default tagger. The worker tries them when nobody annotates.
CHALLENGERS = {
    "default+embeddings": "taggers.challengers:WithEmbeddings",
    "default+lstm": "taggers.challengers:WithLstm",
    "default+stack": "taggers.challengers:WithStack",
    "default+self": "taggers.challengers:WithSelfLearning",
    "default+tri": "taggers.challengers:WithTriTraining",
}
# What each method puts in place of the defaults.
METHODS: dict[str, dict[str, str]] = (
    {"default": {}}
    | {name: {"pos": tagger} for name, tagger in (PAPER_TAGGERS | CHALLENGERS).items()}
    # Bollmann (2013).
    | {
        "norm-chain": {"norm": "normalize.chain:NormChain"},
        "normalize-then-tag": {"norm": DEFAULTS["norm"], "pos": "taggers.after_norms:AfterNorms"},
    }
)


def create(layer: str, setup: Setup) -> Model:
    model: Model = resolve_name(f"tagging.{(DEFAULTS | METHODS[setup.method])[layer]}")(setup)
    return model
