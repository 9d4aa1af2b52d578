from .words import methods_sentences as sourcing_sentences

__all__ = ["sourcing_sentences"]
