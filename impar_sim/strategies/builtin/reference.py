"""The two strategies that the C baseline also plays, and so are defined exactly."""

from impar_sim import Move, View, strategy


@strategy
def random(view: View) -> Move:
    """Plays each legal tile with equal chance, and names each colour with equal chance."""
    if view.naming:
        return Move(view.random_below(view.colours), 0)
    if view.following:
        colour = view.current_colour
        return Move(colour, view.random_below(view.held(colour)) if view.sorted_racks else 0)
    # Pick a place in the rack, and count the colours that end before it. This is the hottest loop of the benchmarks,
    # so it has a fixed length and adds comparisons: a branch on a random number would often be mispredicted.
    pick = view.random_below(view.tiles_left)
    colour = 0
    passed = 0
    for each in range(4):
        passed += view.held(each)
        colour += pick >= passed
    if view.colours > 5:
        colour += pick >= passed + view.held(4)
    if not view.sorted_racks:
        return Move(colour, 0)
    for each in range(5):  # take off the tiles of the earlier colours, which leaves the position
        pick -= view.held(each) * (each < colour)
    return Move(colour, pick)


@strategy
def longest(view: View) -> Move:
    """Plays position 0 of the legal colour that it holds most of, and names the current colour."""
    if view.naming or view.following:
        return Move(view.current_colour, 0)
    # Each colour is ranked by one number, so that no branch is needed: 8 for each tile, then the lowest colour first.
    best = 0
    for colour in range(view.colours):
        best = max(best, 8 * view.held(colour) + 7 - colour)
    return Move(7 - best % 8, 0)
