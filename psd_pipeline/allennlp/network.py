"""AllenNLP's network, on today's PyTorch: BERT, and a linear layer that scores each piece's labels."""

import io
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from transformers import BertConfig, BertModel

from ..errors import ModelError

# Only these are passed on, since other settings can make transformers fetch and run code.
_SETTINGS = (
    "hidden_act",
    "hidden_size",
    "intermediate_size",
    "layer_norm_eps",
    "max_position_embeddings",
    "num_attention_heads",
    "num_hidden_layers",
    "type_vocab_size",
    "vocab_size",
)
_UNUSED = ("bert_model.pooler.", "bert_model.embeddings.position_ids")


class Network(torch.nn.Module):
    """The attributes are named as in the archive's weights."""

    def __init__(self, config: BertConfig, labels: int) -> None:
        super().__init__()
        self.config = config
        self.bert_model = BertModel(config, add_pooling_layer=False)
        self.tag_projection_layer = torch.nn.Linear(config.hidden_size, labels)

    def forward(self, ids: torch.Tensor, is_predicate: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Three tensors of the shape (frames, pieces) give probabilities: (frames, pieces, labels)."""
        states = self.bert_model(
            input_ids=ids,
            token_type_ids=is_predicate,
            attention_mask=mask,
            position_ids=torch.arange(ids.shape[1])[None],
            use_cache=False,
        ).last_hidden_state
        return self.tag_projection_layer(states).softmax(-1)


class _OneDnnLinear(torch.nn.Linear):
    """The same float32 layer through oneDNN. PyTorch's default, MKL, is half as fast on AMD's processors."""

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return super().forward(states.to_mkldnn()).to_dense()


def load_network(weights: bytes, settings: Mapping[str, Any], labels: int) -> Network:
    try:
        state = torch.load(io.BytesIO(weights), map_location="cpu", weights_only=True)
        state = {name: tensor.float() for name, tensor in state.items() if not name.startswith(_UNUSED)}
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, ValueError, AttributeError) as error:
        raise ModelError("The archive's weights are damaged, or hold something other than tensors.") from error
    try:
        config = BertConfig(**{name: settings[name] for name in _SETTINGS if name in settings})
        with torch.device("meta"):  # no time or memory is spent on random weights
            network = Network(config, labels)
        network.load_state_dict(state, assign=True)
    except Exception as error:  # transformers has many kinds for a bad setting
        cause = " ".join(str(error).split())[:300]
        raise ModelError(f"The archive's weights don't fit its configuration and labels: {cause}") from error
    if torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available():
        for layer in network.bert_model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.__class__ = _OneDnnLinear
    return network.eval()


@contextmanager
def one_thread_a_call() -> Iterator[None]:
    """The pipe has threads of its own. PyTorch's would compete with those, and hang in a forked process."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
