"""The rows of speed.py for batched strategies, decision data, environments, reviews and the playing table."""

import contextlib
import functools
import sys
import tempfile
import time

import numpy as np
from measuring import SCRATCH, Rows, in_c, ours, peak_memory, process, timed

import impar_sim
from impar_sim import Batch

CLI = [sys.executable, "-m", "impar_sim"]


def models() -> Rows:
    from threadpoolctl import threadpool_limits

    generator = np.random.default_rng(1)
    plain = in_c(4, "random")
    first, second = (
        generator.normal(size=size).astype("f") for size in ((len(Batch.names), 64), (64, len(Batch.actions)))
    )
    net = impar_sim.batched(lambda batch: np.maximum(batch.observations @ first, 0) @ second)
    with threadpool_limits(1):
        match = ours([net, "random", "random", "random"], 40_000, fixed_seats=False)
        yield "a NumPy network and 3 `random` : C with 4 `random`", match, plain, "games/s"

    def rows_a_second() -> float:
        began = time.perf_counter()
        return len(impar_sim.decisions(["random"] * 4, 20_000, seed=1)) / (time.perf_counter() - began)

    def written() -> float:
        from impar_sim.experiments.questions.decisions import write_decisions

        began = time.perf_counter()
        rows = write_decisions(SCRATCH / "rows.parquet", True, lineup=["random"] * 4, games=20_000, seed=1)
        return rows / (time.perf_counter() - began)

    def writing(games: int):
        return peak_memory(
            *CLI, "decisions", *["random"] * 4, "--games", games, "--out", SCRATCH / "x.parquet", "--force"
        )

    yield "`decisions` as a DataFrame : C's games", rows_a_second, plain, "a second"
    yield "`decisions` to Parquet : C's games", written, plain, "a second"
    yield "peak memory, Parquet of 40,000 games : 4,000", writing(40_000), writing(4000), "MiB"
    yield "steps of `vector(1024)` : C's games", vector_steps, plain, "a second"
    with contextlib.suppress(ImportError):
        from open_spiel.python import rl_environment

        neighbour = rl_environment.Environment("oh_hell", players=4, num_tricks_fixed=12)

        def oh_hell() -> float:
            step = neighbour.reset()
            began = time.perf_counter()
            for _ in range(3000):
                legal = step.observations["legal_actions"][step.observations["current_player"]]
                step = neighbour.reset() if step.last() else neighbour.step(legal[:1])
            return 3000 / (time.perf_counter() - began)

        yield "`vector(1024)` : OpenSpiel's `rl_environment` on `oh_hell`", vector_steps, oh_hell, "steps/s"


def vector_steps() -> float:
    """Steps a second of a vector environment, with the choice of an action.

    Those that only reset a game are not counted.
    """
    games = impar_sim.envs.vector(1024, field="random")
    _, info = games.reset(seed=1)
    began = time.perf_counter()
    steps = 0
    for _ in range(600):
        *_, over, _, info = games.step(info["action_mask"].argmax(axis=1))
        steps += 1024 - over.sum()
    return steps / (time.perf_counter() - began)


def reviews() -> Rows:
    file = SCRATCH / "games.jsonl"
    lineup = ["counter", "expert", "expert", "expert"]
    process(*CLI, "record", *lineup, "--games", 10_000, "--seed", 1, "--out", file, "--force")()
    one = process(*CLI, "review", file, "--game", 0, "--html", SCRATCH / "page.html")
    yield "reviewing one game, with its page : a warm start", one, process(*CLI, "match", *lineup, "--games", 4), "s"
    masters = lambda: timed(ours(["master"] * 4, 10_000, workers=2))  # noqa: E731
    words = [*CLI, "review", "--strategy", "counter", "--field", "expert", "--games"]
    yield "reviewing a strategy in 10,000 games : 4 `master` playing them", process(*words, 10_000), masters, "s"
    yield "reviewing every seat of 10,000 records : the same", process(*CLI, "review", file), masters, "s"
    yield "peak memory, reviewing 10,000 games : 1,000", peak_memory(*words, 10_000), peak_memory(*words, 1000), "MiB"


def table() -> Rows:
    """The slowest of a game's requests, without the network."""
    from impar_sim.web.host import Host

    def slowest(action: str) -> float:
        host = Host(folder=tempfile.mkdtemp(dir=SCRATCH), seed=1, rules={"rack_order": "sorted"})
        times = []
        while (state := host.state("en"))["compiling"]:
            time.sleep(0.1)
        while not state["over"]:
            if action == "hint" and len(state["moves"]) > 1:
                times.append(timed(lambda: host.hint("en")))
            move = dict(zip(("colour", "position"), (state["moves"] or [()])[0], strict=False), turn=state["turn"])
            began = time.perf_counter()
            made = "move" if state["moves"] else "bot"
            state = host.act(host.move if state["moves"] else host.bot_moves, move, "en")
            if made == action:
                times.append(time.perf_counter() - began)
        return 1000 * max(times)

    judging, hinting = (functools.partial(slowest, each) for each in ("move", "hint"))
    yield "`play`, sorted: the slowest move of yours, with its warning : the slowest hint", judging, hinting, "ms"
