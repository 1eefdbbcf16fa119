"""The training loop: seeded, resumable, and stopped early on the dev figures."""

import random
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from tqdm import tqdm

from . import batches, evaluate
from .augment import epoch_pages
from .model import TokenModel
from .pages import InputError, Page


@dataclass(frozen=True)
class Recipe:
    epochs: int = 4
    patience: int = 4
    rewrites: str = "plain"  # Or "subtle", for a model that already knows the plain ones.
    learning_rate: float = 2.4e-4
    batch_tokens: int = 1536
    seed: int = 1


@dataclass
class Progress:
    epoch: int = 0
    step: int = 0  # Within the epoch.
    history: list[dict[str, float]] = field(default_factory=list)  # Dev figures after each epoch.

    def best_epoch(self) -> int:
        """Counted from 1. Of equals, the last. Labels count too, since they are all that some users change."""
        merits = (f["region_f1"] + (f.get("kind", 0) + f.get("subtopic", 0)) / 4 for f in self.history)
        return max((merit, epoch) for epoch, merit in enumerate(merits, 1))[1]


class Trainer:
    """Keeps last.pt, from which a stopped run goes on, and best.pt in its work folder."""

    checkpoint_steps = 200
    warm_up = 0.05
    # Adam's first steps move every weight by the whole rate, which would undo a bundle that is being fine-tuned.
    fewest_warm_up_steps = 20
    # The layout table, the layer over the lines and the heads start from nothing, so they learn faster.
    new_layer_boost = 5
    least_head_rate = 1.2e-3  # A gentle fine-tuning must still learn a new class.

    def __init__(self, model: TokenModel, finder: evaluate.Finder, recipe: Recipe, work: Path, identity: str) -> None:
        """identity names the data and the base model, so that a checkpoint of another run is never resumed."""
        self.model, self.finder, self.recipe, self.work = model, finder, recipe, work
        self.identity = f"{identity} {recipe}"
        self.device = model.layout.device
        encoder = [p for p in model.encoder.parameters() if p.requires_grad]
        head_boost = max(self.new_layer_boost, self.least_head_rate / recipe.learning_rate)
        groups = [
            {"params": [p for p in encoder if p.dim() > 1], "boost": 1, "weight_decay": 0.05},
            {"params": [p for p in encoder if p.dim() == 1], "boost": 1},
            {"params": [model.layout, *model.lines.parameters()], "boost": self.new_layer_boost},
            {"params": list(model.heads.parameters()), "boost": head_boost},
        ]
        self.optimizer = torch.optim.AdamW(groups, weight_decay=0, betas=(0.9, 0.98), fused=True)
        self.progress = Progress()

    def fit(self, train: list[Page], dev: list[Page]) -> Progress:
        """Train, and leave the model with the weights of its best epoch."""
        self._resume()
        progress = self.progress
        while not self._finished():
            self._epoch(train)
            figures = self.finder.score(dev, evaluate.torch_network(self.model))
            progress.history.append(figures)
            progress.epoch, progress.step = progress.epoch + 1, 0
            print(f"epoch {progress.epoch}: dev {figures}", file=sys.stderr)
            if progress.best_epoch() == progress.epoch:
                self._save("best.pt", self.model.state_dict())
            self._checkpoint()
        self.model.load_state_dict(torch.load(self.work / "best.pt", map_location=self.device))
        return progress

    def _finished(self) -> bool:
        done = self.progress.epoch
        return done >= self.recipe.epochs or (done > 0 and done - self.progress.best_epoch() >= self.recipe.patience)

    def _epoch(self, pages: list[Page]) -> None:
        recipe, progress, spec = self.recipe, self.progress, self.model.spec
        rng = random.Random(f"{recipe.seed} {progress.epoch}")
        shown = epoch_pages(pages, spec.heads["kind"], rng, subtle=recipe.rewrites == "subtle")
        todo = batches.epoch(shown, self.finder.tokenizer, spec, recipe.batch_tokens, rng)
        self.model.train()
        title = f"epoch {progress.epoch + 1}/{recipe.epochs}"
        interval = 0.5 if sys.stderr.isatty() else 30
        bar = tqdm(todo[progress.step :], title, len(todo), initial=progress.step, mininterval=interval)
        for windows in bar:
            # Seeding each step makes dropout the same whether or not the run was stopped.
            torch.manual_seed(random.Random(f"{recipe.seed} {progress.epoch} {progress.step}").getrandbits(63))
            done = (progress.epoch + (progress.step + 0.5) / len(todo)) / recipe.epochs
            warm_up = max(self.warm_up, self.fewest_warm_up_steps / (len(todo) * recipe.epochs))
            loss = self._step(batches.collate(windows), min(done / warm_up, (1 - done) / (1 - self.warm_up)))
            bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
            progress.step += 1
            if progress.step % self.checkpoint_steps == 0:
                self._checkpoint()

    def _step(self, batch: batches.Batch, pace: float) -> float:
        for group in self.optimizer.param_groups:
            group["lr"] = self.recipe.learning_rate * group["boost"] * pace
        with torch.autocast(self.device.type, torch.bfloat16, enabled=_has_bf16(self.device)):
            loss = self.model.loss(batches.Batch(*(tensor.to(self.device) for tensor in batch)))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()

    def _checkpoint(self) -> None:
        state = {"model": self.model.state_dict(), "optimizer": self.optimizer.state_dict()}
        self._save("last.pt", state | {"progress": asdict(self.progress), "identity": self.identity})

    def _save(self, name: str, value: object) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        torch.save(value, self.work / "partial")
        (self.work / "partial").replace(self.work / name)

    def _resume(self) -> None:
        path = self.work / "last.pt"
        if not path.exists():
            return
        state = torch.load(path, map_location=self.device)
        if state["identity"] != self.identity:
            raise InputError(f"{path} is of a run with other data or settings: remove it, or choose another --work")
        self.model.load_state_dict(state["model"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.progress = Progress(**state["progress"])
        print(f"resuming after {self.progress.epoch} epochs and {self.progress.step} steps", file=sys.stderr)


def _has_bf16(device: torch.device) -> bool:
    """Without the instructions, bf16 is emulated and slower than fp32."""
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
