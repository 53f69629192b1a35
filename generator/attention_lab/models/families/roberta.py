"""RoBERTa and XLM-RoBERTa: BERT, with positions that count on from the padding token's id."""

from typing import ClassVar

import numpy as np

from attention_lab.maths.attention import Array
from attention_lab.models.families.bert import Bert
from attention_lab.models.network.config import ConfigFile
from attention_lab.models.network.family import Inputs, Parameters, Readout


class Roberta(Bert):
    name = "roberta"
    tied_tokens = "lm_head.decoder"
    defaults: ClassVar = Bert.defaults | {"vocab_size": 50265, "pad_token_id": 1}

    def embed(self, inputs: Inputs, p: Parameters) -> Array:
        positions = []
        for ids in inputs.sentences:
            real = np.not_equal(ids, self.padding)  # a padding token is not counted
            positions.append(self.padding + real * np.cumsum(real))
        return super().embed(inputs._replace(positions=np.concatenate(positions)), p)

    def read(self, config: ConfigFile) -> None:
        super().read(config)
        self.padding = config.count("pad_token_id", least=0)
        self.max_tokens = self.positions - self.padding - 1

    def readouts(self) -> dict[str, Readout]:
        masked = Readout(
            self.tied_tokens,
            biases=("lm_head.decoder.bias", "lm_head.bias"),
            dense=self.dense_part("lm_head.dense"),
            activation="gelu",  # whatever the layers use
            norm=self.norm_part("lm_head.layer_norm"),
        )
        pooler = self.dense_part("classifier.dense")
        classes = Readout("classifier.out_proj", ("classifier.out_proj.bias",), pooler, "tanh")
        return {"masked": masked, "class": classes}
