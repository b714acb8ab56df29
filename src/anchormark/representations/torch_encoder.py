"""Runs any hub encoder with PyTorch: on a graphics card, or where ONNX has no graph for it."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from anchormark.errors import AnchormarkError
from anchormark.pytorch import device_named
from anchormark.representations.encoder_files import checked_folder
from anchormark.representations.encoder_graph import quantised
from anchormark.representations.encoder_spec import EncoderSpec
from anchormark.representations.windows import Window, Windows

_TOKENS_PER_CALL = 65_536


class TorchEncoder:
    def __init__(self, spec: EncoderSpec, device: str) -> None:
        self._device, self._layers = device_named(device), spec.layers
        on_card = self._device.type == "cuda"
        # On a CPU, batches gain nothing and would let an essay's last bits depend on the others.
        self.essays_per_batch = 128 if on_card else 1
        self._windows_per_call = _TOKENS_PER_CALL // spec.window
        folder = checked_folder(spec)
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            config.num_hidden_layers = max(spec.layers)
            self._model = transformers.AutoModel.from_pretrained(
                folder,
                config=config,
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
            )
        except (ValueError, OSError) as error:
            raise AnchormarkError(
                f"Cannot run the encoder {spec.repository}: {error} Choose another.", "encoder"
            ) from error
        # The built-in runtime's rounding shifts every vector, so a model fitted there needs it too.
        layers = self._model.encoder.modules() if spec.int8 else ()
        self._rounded = [layer for layer in layers if isinstance(layer, torch.nn.Linear)]
        for layer in self._rounded:
            _round_weights(layer)
        self._model.to(self._device, torch.float16 if on_card else torch.float32)
        if spec.pools_early:
            self._model.encoder.layer[-1].output.LayerNorm = torch.nn.Identity()
        self.windows = Windows(folder, spec)
        self._later_layers = self._model.encoder.layer[1:] if spec.first_uses else []
        self._turn = threading.Lock()  # PyTorch has threads of its own, and hooks are shared.

    def states(self, windows: list[Window]) -> list[NDArray[np.float32]]:
        step = self._windows_per_call
        with self._turn:
            calls = [self._call(windows[at : at + step]) for at in range(0, len(windows), step)]
        return [states for call in calls for states in call]

    @torch.inference_mode()
    def _call(self, windows: list[Window]) -> list[NDArray[np.float32]]:
        padded = self._padded([window.tokens for window in windows], -1)
        real, kept = padded >= 0, self._padded([window.kept for window in windows], 0)
        tokens = padded.where(real, self._model.config.pad_token_id or 0)

        def among_kept(_: object, given: tuple[object, ...]) -> tuple[object, ...]:
            """A layer is called with its states, then its attention mask."""
            return given[0], kept[:, None, None], *given[2:]

        with ExitStack() as hooks:
            for dense in self._rounded:
                hooks.enter_context(
                    dense.register_forward_pre_hook(lambda _, given: _in_eight_bits(given[0], real))
                )
            for layer in self._later_layers:
                hooks.enter_context(layer.register_forward_pre_hook(among_kept))
            output = self._model(
                input_ids=tokens, attention_mask=real.long(), output_hidden_states=True
            )
        states = torch.cat([output.hidden_states[layer] for layer in self._layers], dim=-1)
        return np.split(states[kept].float().cpu().numpy(), kept.sum(1).cumsum(0).tolist()[:-1])

    def _padded(self, rows: Sequence[NDArray[np.generic]], filler: int) -> torch.Tensor:
        return pad_sequence([torch.from_numpy(row) for row in rows], True, filler).to(self._device)


def _round_weights(layer: torch.nn.Linear) -> None:
    whole, scale = quantised(layer.weight.detach().numpy().T)
    layer.weight.data = torch.from_numpy((whole * scale).T).contiguous()


def _in_eight_bits(values: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
    """Each window's values, on 256 steps over their own range and 0."""
    least, most = (values * real[:, :, None]).flatten(1).aminmax(dim=1)
    step = ((most.clamp(min=0) - least.clamp(max=0)) / 255)[:, None, None]
    return (values / step).round_().mul_(step)
