"""Where everything lies in a table: the block of memory that holds 64 games, all at the same turn.

Each name is a byte offset. A *word* is one 64-bit number for the whole table. A *row* has one byte per game
(its *lane*), and a *wide row* has 32 bits per game. Compiled code passes a table round as its address.
"""

from impar_sim.engine.rules import MAX_PLAYERS, MAX_ROUNDS
from impar_sim.engine.tiles import COLOURS

LANES = 64
WORD, ROW, WIDE_ROW = 8, LANES, 4 * LANES
BAG = 50
_end = 0


def _reserve(size: int, count: int = 1) -> int:
    global _end
    start = -(-_end // min(size, ROW)) * min(size, ROW)
    _end = start + size * count
    return start


# The rules. A roll-out copies every word before STATE_END from the game that it continues.
PLAYERS = _reserve(WORD)
COLOURS_USED = _reserve(WORD)
RACK_TILES = _reserve(WORD)
ROUNDS = _reserve(WORD)
SORTED = _reserve(WORD)
OFF_COLOUR_CHANGES = _reserve(WORD)
WINNER_LEADS = _reserve(WORD)
LAST_WINNER_OPENS = _reserve(WORD)
TEN_NAMES = _reserve(WORD)

# The clock, which all lanes share.
ROUND = _reserve(WORD)
TILES_LEFT = _reserve(WORD)  # in each rack when this dispute began
TURN = _reserve(WORD)  # 0 for the leader
NAMING = _reserve(WORD)  # 1 between a 10 and its naming
PLAYED = _reserve(WORD)  # tiles played in the game so far
FORGOTTEN = _reserve(WORD)  # how many of the first plays are unknown: a typed position may leave them out
UNDEALT_COUNT = _reserve(WORD)
STATE_END = _end

# Who plays, and what the caller asks for.
ENTRIES = _reserve(WORD)  # distinct strategies
POLICIES = _reserve(WORD, MAX_PLAYERS)  # by entry, the address of its policy (see below)
LINEUP = _reserve(WORD, MAX_PLAYERS)  # by place in the line-up, its entry
ROTATIONS = _reserve(WORD)  # games per deal
SKIPPED_ROTATIONS = _reserve(WORD)  # as bits: for replaying one game alone
SEED = _reserve(WORD)
ACTIVE = _reserve(WORD)  # the lanes in use, as bits
STOP = _reserve(WORD)  # the address of a word that is set to abandon the run
TALLY = _reserve(WORD)  # the address of the sums
OBSERVERS = _reserve(WORD, 2)  # the addresses of kernels to call after each game, or 0
OBSERVED = _reserve(WORD, 2)  # the addresses that they write to
CHUNK_START = _reserve(WORD)  # the first deal of what they write
SCRATCH = _reserve(WORD)  # the address of the table for roll-outs
ROLL_OUT = _reserve(WORD)  # the address of the roll-out kernel

# The decision in hand. After a failure these say where it happened.
FIRST_DEAL = _reserve(WORD)  # the deal in lane 0
ROTATION = _reserve(WORD)
ASKED = _reserve(WORD)  # the lanes that have a choice, as bits
LANE = _reserve(WORD)
DRAWS = _reserve(WORD)  # the index of the decision's next random number
SURVEYED = _reserve(WORD)  # 1 once the sets below are worked out: many decisions need none of them
RACK_SETS = _reserve(WORD, MAX_PLAYERS)  # by turn
UNDEALT_SET = _reserve(WORD)
OWN_PLAYS_SET = _reserve(WORD)
OPEN = _reserve(WORD)  # 1 while the deciding strategy sees its own values

# A request for roll-outs, and the sums that answer it.
TRIED_COLOUR = _reserve(WORD)
TRIED_POSITION = _reserve(WORD)
FIRST_SAMPLE = _reserve(WORD)
TO_THE_END = _reserve(WORD)  # 1 to play out the game, 0 the round
OWN_POINTS = _reserve(WORD)
ALL_POINTS = _reserve(WORD)
CHANCES = _reserve(WORD)  # in units of 1 / CERTAIN
CERTAIN = 60 << 20

DEAL_KEYS = _reserve(WORD, LANES)
GAME_KEYS = _reserve(WORD, LANES)

# Racks stand in turn order, so that the player to move has the same rows in every lane. A rack is a row for its
# owner (the entry, plus SEES_OWN for a cheater), then a row per tile. Tiles of a colour need not be adjacent.
RACK = 13 * ROW
SEES_OWN = 8
RACKS = _reserve(RACK, MAX_PLAYERS)
SPARE = _reserve(RACK, MAX_PLAYERS)
HELD = _reserve(ROW, COLOURS)  # by the player to move
OPTIONS = _reserve(ROW, COLOURS)  # their distinct legal moves in each colour
FOLLOWING = _reserve(ROW)
MOVE_COLOUR = _reserve(ROW)
MOVE_POSITION = _reserve(ROW)
CURRENT = _reserve(ROW)
HIGHEST = _reserve(ROW)
LOWEST = _reserve(ROW)
WINNING = _reserve(ROW)  # the turn that played the highest tile
LEADER = _reserve(ROW)
OPENER = _reserve(ROW)
LAST_WINNER = _reserve(ROW)
SEATED = _reserve(ROW, MAX_PLAYERS)  # by seat, the entry
ORDER = _reserve(ROW, MAX_PLAYERS)  # the same before rotation
SHARES = _reserve(ROW, MAX_PLAYERS)  # of the win, by seat
UNDEALT = _reserve(ROW, BAG)  # with the forgotten discards of a typed position
PICKS = _reserve(ROW, BAG + 6)  # a shuffle's random numbers
STANDING = _reserve(WIDE_ROW, MAX_PLAYERS)  # by seat: 256 * total + the last round's score, so the lowest wins
MEASURES = _reserve(WIDE_ROW, 4 * MAX_PLAYERS + 64)  # sums over the games of one deal

# By round.
SCORES = _reserve(ROW, MAX_ROUNDS * MAX_PLAYERS)
REAL_CHOICES = _reserve(ROW, MAX_ROUNDS)  # plays with more than one distinct move
DEALT = _reserve(ROW, MAX_ROUNDS * BAG)  # seat by seat, then the undealt tiles

# By dispute of the game, and by play of the game.
DISPUTE = 3 * ROW
DISPUTE_LEADER = _reserve(DISPUTE, MAX_ROUNDS * 12)
DISPUTE_WINNING, DISPUTE_POINTS = DISPUTE_LEADER + ROW, DISPUTE_LEADER + 2 * ROW
PLAY = 3 * ROW
PLAY_TILE = _reserve(PLAY, MAX_ROUNDS * BAG)
PLAY_POSITION, PLAY_NAMES = PLAY_TILE + ROW, PLAY_TILE + 2 * ROW
SIZE = _reserve(ROW, 0)

# A policy is a strategy ready to be called: words for its code's address, whether it cheats, and its parameters.
POLICY_CODE, POLICY_OPEN, POLICY_PARAMETERS = 0, WORD, 2 * WORD

# What kernels and strategies return.
DONE, FAILED, STOPPED = 0, 1, 2
