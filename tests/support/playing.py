"""Playing at the table of `play`, through its routes."""

import time

SHORT = {"rounds": 1}


def settled(host):
    while (state := host.state("en"))["compiling"]:
        time.sleep(0.05)
    return state


def next_drill(host, **request):
    while "waiting" in (found := host.drill(request))["drill"]:
        time.sleep(0.05)
    return found


def act(host, action, **request):
    return host.act(action, request | {"turn": host.state("en")["turn"]}, "en")


def step(host, state):
    if not state["moves"]:
        return act(host, host.bot_moves)
    return act(host, host.move, colour=state["moves"][0][0], position=state["moves"][0][1])


def finish(host, with_hint=False):
    state = settled(host)
    while not state["over"]:
        if with_hint and len(state["moves"]) > 1:
            host.hint("en")
        state = step(host, state)
    return state
