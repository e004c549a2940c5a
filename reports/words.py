"""What the study's charts and tables call things, in English and Portuguese."""

RULE_SETS = {
    "rulebook": ("the rulebook", "o regulamento"),
    "rack_order=sorted": ("sorted racks", "peças em ordem"),
    "off_colour=keeps": ("the colour stays", "a cor não muda"),
    "next_leader=left": ("the lead passes left", "a saída passa à esquerda"),
    "next_round=last_winner": ("the last taker opens", "quem leva a última abre"),
    "ten_names_colour=false": ("a 10 names nothing", "o 10 não pede cor"),
    "contest=led_colour": ("only the led colour wins", "só a cor de saída leva"),
    "off_colour=keeps, contest=led_colour": ("the same, and the colour stays", "o mesmo, e a cor não muda"),
    "points=highest": ("the highest tile scores", "conta a maior peça"),
    "points=sum": ("the sum scores", "conta a soma"),
    "points=one": ("one point a dispute", "um ponto por disputa"),
    "ties=first": ("the first of equal tiles takes it", "entre iguais, leva quem jogou primeiro"),
    "next_round=loser_opens": ("the highest total opens", "abre a rodada quem está em último"),
    "winners=openers_lose_ties": ("openers lose ties", "quem abriu rodada perde o desempate"),
    "round_scores=capped": ("at most 6 points a round", "no máximo 6 pontos por rodada"),
    "round_scores=doubled": ("the last round counts double", "a última rodada vale o dobro"),
    "ties=first, round_scores=doubled": (
        "double, and the first of equals takes it",
        "em dobro, e leva quem jogou primeiro",
    ),
}
PLAYERS = {
    "master": ("master", "mestre"),
    "expert": ("another program", "outro programa"),
    "sheet": ("the cheat sheet", "a cola"),
    "simple": ("five rules, no memory", "cinco regras, sem memória"),
    "duck": ("just stay under", "só ficar por baixo"),
}
TIPS = {
    "1a": ("duck early", "fugir no começo"),
    "1b": ("plan high tiles", "planejar as altas"),
    "2": ("name well", "pedir bem a cor"),
    "3": ("track tiles", "contar as peças"),
}
_OTHERS = {
    "shuffled": ("shuffled", "misturadas"),
    "sorted": ("sorted", "em ordem"),
    "fair share": ("fair share", "o esperado"),
    "players": ("players", "jogadores"),
    "intervals": ("; 95% intervals", "; intervalos de 95%"),
    "among random": ("wins against three random players", "vitórias contra três que jogam ao acaso"),
    "added": ("wins in 100 added against three random players", "vitórias a mais em 100, contra três ao acaso"),
    "place": ("seat (1 leads first); shuffled racks", "posição (o 1.º abre o jogo); peças misturadas"),
    "beyond": ("wins in 100 beyond the fair share", "vitórias em 100 além do esperado"),
    "tens": ("10s dealt to you in one round", "quantidade de 10 recebidos numa rodada"),
    "wins": ("games won in 100", "vitórias em 100 jogos"),
    "skill": ("reward for skill", "peso da habilidade"),
    "skill changed": ("change in the reward for skill, at four players", "mudança no peso da habilidade, com quatro"),
}
WORDS = RULE_SETS | PLAYERS | TIPS | _OTHERS
