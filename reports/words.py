"""What the study's charts and tables call things."""

from impar_sim.reporting.languages import Language, translatable

RULE_SETS = {
    "rulebook": translatable("the rulebook"),
    "rack_order=sorted": translatable("sorted racks"),
    "off_colour=keeps": translatable("the colour stays"),
    "next_leader=left": translatable("the lead passes left"),
    "next_round=last_winner": translatable("the last taker opens"),
    "ten_names_colour=false": translatable("a 10 names nothing"),
    "contest=led_colour": translatable("only the led colour wins"),
    "off_colour=keeps, contest=led_colour": translatable("the same, and the colour stays"),
    "points=highest": translatable("the highest tile scores"),
    "points=sum": translatable("the sum scores"),
    "points=one": translatable("one point a dispute"),
    "ties=first": translatable("the first of equal tiles takes it"),
    "next_round=loser_opens": translatable("the highest total opens"),
    "winners=openers_lose_ties": translatable("openers lose ties"),
    "round_scores=capped": translatable("at most 6 points a round"),
    "round_scores=doubled": translatable("the last round counts double"),
    "round_scores=catch_up": translatable("whoever is last scores half"),
    "rounds=2": translatable("two rounds"),
    "rounds=4": translatable("four rounds"),
    "ties=first, round_scores=doubled": translatable("double, and the first of equals takes it"),
}
PLAYERS = {
    "master": translatable("master"),
    "expert": translatable("another program"),
    "sheet": translatable("the cheat sheet"),
    "simple": translatable("five rules, no memory"),
    "duck": translatable("just stay under"),
}
LEVEL_NAMES = {
    "expert": translatable("the expert"),
    "regular": translatable("the regular"),
    "casual": translatable("the casual player"),
    "beginner": translatable("the beginner"),
}
TIPS = {
    "1a": translatable("duck early"),
    "1b": translatable("plan high tiles"),
    "2": translatable("name well"),
    "3": translatable("track tiles"),
}
_OTHERS = {
    "shuffled": translatable("shuffled"),
    "sorted": translatable("sorted"),
    "fair share": translatable("fair share"),
    "players": translatable("players"),
    "intervals": translatable("; 95% intervals"),
    "among random": translatable("wins against three random players"),
    "added": translatable("wins in 100 added against three random players"),
    "place": translatable("seat (1 leads first); shuffled racks"),
    "beyond": translatable("wins in 100 beyond the fair share"),
    "tens": translatable("10s dealt to you in one round"),
    "wins": translatable("games won in 100"),
    "behind": translatable("change in how often the beginner is left behind, in 100 games"),
    "skill": translatable("change in the reward for skill"),
    "skill at four": translatable("change in the reward for skill, at four players"),
}
WORDS = RULE_SETS | PLAYERS | TIPS | _OTHERS


def translated(messages: dict[str, str], language: Language) -> dict[str, str]:
    return {key: language.say(message) for key, message in messages.items()}
