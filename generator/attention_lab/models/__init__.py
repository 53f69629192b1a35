"""Trained models: fetching them, reading text as they do, and running them in numpy.

Importing this package is cheap. `tokenizers`, `huggingface_hub` and TensorFlow load when needed.
"""

from attention_lab.models.encoders import DEFAULT_ENCODER, Encoder, load_encoder
from attention_lab.models.folders import local_fingerprint
from attention_lab.models.model import Model, load_model
from attention_lab.models.sources import Unreachable
from attention_lab.models.transformer import LayerTrace

__all__ = [
    "DEFAULT_ENCODER",
    "Encoder",
    "LayerTrace",
    "Model",
    "Unreachable",
    "load_encoder",
    "load_model",
    "local_fingerprint",
]
