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
    pick = view.random_below(view.tiles_left)
    colour = passed = 0
    for each in range(4):  # a fixed number, which is quicker; the last colour is what is left
        passed += view.held(each)
        colour += pick >= passed
    if view.colours > 5:
        colour += pick >= passed + view.held(4)
    if not view.sorted_racks:
        return Move(colour, 0)
    for each in range(5):
        pick -= view.held(each) * (each < colour)
    return Move(colour, pick)


@strategy
def longest(view: View) -> Move:
    """Plays position 0 of the legal colour that it holds most of, and names the current colour."""
    if view.naming or view.following:
        return Move(view.current_colour, 0)
    best = 0
    for colour in range(view.colours):
        best = max(best, 8 * view.held(colour) + 7 - colour)  # the lowest-numbered of equals
    return Move(7 - best % 8, 0)
