"""A cross-encoder that scores each query and product together."""

import os
from collections.abc import Sequence
from pathlib import Path

from searchaudit.model.errors import IncompleteError, missing_extra


class Reranker:
    """Wraps a sentence-transformers cross-encoder, by hub name or from a folder."""

    def __init__(self, model: str) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
        try:
            from sentence_transformers import CrossEncoder
        except ImportError as error:
            raise missing_extra("The hybrid-rerank engine", "rerank") from error
        try:
            self._model = CrossEncoder(model, device="cpu", max_length=128)
        except Exception as error:  # the hub and torch raise many kinds
            raise IncompleteError(
                f"The reranker '{model}' could not be loaded ({type(error).__name__}).",
                "Check the network, set `reranker` to a folder, or use --engine hybrid.",
            ) from error
        self.name = "local" if Path(model).is_dir() else model

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        pairs = [(query, text) for text in texts]
        return [float(score) for score in self._model.predict(pairs, show_progress_bar=False)]
