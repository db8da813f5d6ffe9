"""Embedding and reranking models, with their cache."""
