"""A recurrent layer over a window's lines. Attention has little sense of order, and a provision is a run of lines."""

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from .text import LAYOUT_FACTORS, LINE

SUMMARY, STATE = 128, 96
# PyTorch has the gates as input, forget, cell and output, and ONNX as input, output, forget and cell.
ONNX_GATES = [0, 3, 1, 2]


def _opens_line() -> torch.Tensor:
    """For each layout id, 1 if its token is the first of a line."""
    before, *_ = np.unravel_index(np.arange(np.prod(LAYOUT_FACTORS)), LAYOUT_FACTORS)
    return torch.tensor([False, *(before >= LINE).tolist()]).long()


class Lines(nn.Module):
    """Gives each token what the lines around say of its own. It starts by saying nothing."""

    opens_line: torch.Tensor

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.register_buffer("opens_line", _opens_line(), persistent=False)
        self.summary = nn.Linear(2 * hidden, SUMMARY)
        self.lstm = nn.LSTM(SUMMARY, STATE, batch_first=True, bidirectional=True)
        self.back = nn.Linear(2 * STATE, hidden, bias=False)
        nn.init.zeros_(self.back.weight)

    def forward(self, tokens: torch.Tensor, layout: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Line 0 is the first special token, with the end of any line that the window starts in."""
        opens = self.opens_line[layout]
        line_of = opens.cumsum(1)
        counts = line_of[:, -1] + 1
        numbers = torch.arange(int(counts.max()), device=layout.device)
        members = ((line_of[:, None] == numbers[:, None]) * mask[:, None]).float()  # batch × lines × tokens
        means = members / members.sum(-1, keepdim=True).clamp(min=1) @ tokens
        firsts = members * opens[:, None] @ tokens
        summaries = self.summary(torch.cat([means, firsts], -1)).tanh()
        packed = pack_padded_sequence(summaries, counts.cpu(), batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        spread: torch.Tensor = members.transpose(1, 2) @ self.back(states)
        return spread

    def lstm_weights(self) -> dict[str, torch.Tensor]:
        """The LSTM's weights as ONNX takes them: by direction, and with the gates in its order."""

        def both_ways(name: str) -> torch.Tensor:
            directions = torch.stack([self.lstm.get_parameter(f"{name}_l0{way}") for way in ("", "_reverse")])
            ordered: torch.Tensor = directions.unflatten(1, (4, STATE))[:, ONNX_GATES].flatten(1, 2)
            return ordered

        biases = torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], 1)
        return {"W": both_ways("weight_ih"), "R": both_ways("weight_hh"), "B": biases}

    def load_lstm_weights(self, weights: torch.Tensor, recurrent: torch.Tensor, biases: torch.Tensor) -> None:
        """Undoes lstm_weights."""
        names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
        state = {}
        for name, directions in zip(names, (weights, recurrent, *biases.chunk(2, 1)), strict=True):
            ordered = directions.unflatten(1, (4, STATE))[:, np.argsort(ONNX_GATES).tolist()].flatten(1, 2)
            state[f"{name}_l0"], state[f"{name}_l0_reverse"] = ordered
        self.lstm.load_state_dict(state)
