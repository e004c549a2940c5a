"use strict";
// The drawing that the replay, the review and the playing table share. game/scenes.py says what a scene holds.
const byId = (id) => document.getElementById(id);
const LETTERS = "RYGBPO", SHAPES = "●▲■◆★✚";
const WORDS = {  // each is [English, Portuguese]
  colours: ["red yellow green blue purple orange", "vermelho amarelo verde azul roxo laranja"],
  hidden: ["hidden", "oculta"],
  round: ["Round {0}", "Rodada {0}"],
  roundOf: ["Round {0} of {1}", "Rodada {0} de {1}"],
  target: ["ends at {0} points", "termina aos {0} pontos"],
  dispute: ["dispute {0} of {1}", "disputa {0} de {1}"],
  current: ["Current colour: ", "Cor da vez: "],
  anyColour: ["The leader picks the colour", "Quem abre escolhe a cor"],
  stake: ["At stake: {0}", "Em jogo: {0}"],
  points: ["Points: {0}", "Pontos: {0}"],
  leads: ["leader", "abre"],
  toPlay: ["▶ to play", "▶ na vez"],
  toName: ["▶ to name a colour", "▶ pede uma cor"],
  winner: ["winner", "venceu"],
  winning: ["taking it", "leva"],
  takes: ["takes {0}", "leva {0}"],
  takenBy: ["Taken by: {0}. Points: {1}", "Levou: {0}. Pontos: {1}"],
  undealt: ["Undealt", "Fora do jogo"],
  total: ["Total", "Total"],
  player: ["Points by round", "Pontos por rodada"],
  dealt: ["Round {1} is dealt. {0} leads.", "As peças da rodada {1} foram distribuídas. {0} abre."],
  plays: ["{0} plays {1} {2}.", "{0} joga {1} {2}."],
  names: ["{0} names {1}.", "{0} pede {1}."],
  namesInferred: ["Nobody wrote down what {0} named: {1} (inferred).", "Ninguém anotou o que {0} pediu: {1} (deduzido)."],
  inferred: ["inferred", "deduzido"],
  scores: ["{0} takes the dispute and scores {1}.", "{0} leva a disputa e marca {1}."],
  wins: ["{0} wins the game.", "{0} vence o jogo."],
  share: ["The win is shared by {0}.", "A vitória é dividida entre {0}."],
  youPlay: ["You play {0} {1}.", "Você joga {0} {1}."],
  youName: ["You name {0}.", "Você pede {0}."],
  youScore: ["You take the dispute and score {0}.", "Você leva a disputa e marca {0}."],
  youWin: ["You win the game.", "Você vence o jogo."],
  youOpen: ["Round {0} is dealt. You lead.", "As peças da rodada {0} foram distribuídas. Você abre."],
  seat: ["Seat {0}: {1}", "Lugar {0}: {1}"],
  above: ["from above", "de cima"],
  view: ["View", "Ver"],
  back: ["Back", "Voltar"],
  next: ["Next play", "Próxima jogada"],
  stepping: ["Each tile shows its colour's letter and shape. The left and right arrow keys step through the game.",
    "Cada peça mostra a forma da sua cor. As setas para a esquerda e para a direita percorrem o jogo."],
  skip: ["Next dispute", "Próxima disputa"],
  inaccuracy: ["inaccuracy", "imprecisão"],
  mistake: ["mistake", "erro"],
  blunder: ["blunder", "erro grave"],
};

const portuguese = () => Number(document.documentElement.lang === "pt");
const say = (key, ...parts) => WORDS[key][portuguese()].replace(/\{(\d)\}/g, (_, index) => parts[index]);
const colourName = (colour) => say("colours").split(" ")[colour];
const anyOf = (colours) => new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" }).format(colours.map(colourName));
const inWhole = (chance) => Math.round(100 * chance) + 0;  // adding 0 turns -0 into 0
const inHundred = (chance, sign = "auto") => (100 * chance).toLocaleString(
  document.documentElement.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay: sign });
const translate = () => document.querySelectorAll("[data-say]").forEach((each) => { each.textContent = say(each.dataset.say); });

function element(tag, kind, ...children) {
  const made = document.createElement(tag);
  if (kind) made.className = kind;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const chip = (colour) => element("span", `chip c${colour}`, `${SHAPES[colour]} ${colourName(colour)}`);

// With `choose`, it is a button.
function drawnTile([colour, value], choose) {
  const cue = element("small", "", portuguese() ? SHAPES[colour] : LETTERS[colour] + SHAPES[colour]);
  const tile = element(choose ? "button" : "span", `tile c${colour}${value ? "" : " back"}`, element("span", "", value ?? "?"), cue);
  tile.setAttribute("aria-label", `${colourName(colour)} ${value ?? say("hidden")}`);
  if (choose) tile.onclick = choose;
  else tile.setAttribute("role", "img");
  return tile;
}

// `draw(tile, position)` draws one tile.
function drawnRack(tiles, draw = (tile) => drawnTile(tile)) {
  return element("div", "rack", ...[...new Set(tiles.map(([colour]) => colour))].map((colour) => element(
    "span", "group", ...tiles.filter((tile) => tile[0] === colour).map(draw))));
}

const totalOf = (scene, seat) => scene.scores.reduce((sum, round) => sum + round[seat], 0);

function drawnSeat(scene, seat, name, hidden) {
  const who = element("div", "who", element("strong", "", name),
    seat === scene.leader && element("span", "badge", say("leads")),
    seat === scene.mover && element("span", "badge strong", say(scene.naming ? "toName" : "toPlay")),
    scene.winners.includes(seat) && element("span", "badge strong", say("winner")),
    element("span", "points", say("points", totalOf(scene, seat))));
  const tiles = scene.racks[seat].map(([colour, value]) => [colour, hidden ? null : value]);
  return element("div", `seat${seat === scene.mover ? " active" : ""}`, who, drawnRack(tiles));
}

function momentOf(scene) {
  const round = scene.rounds ? say("roundOf", scene.round + 1, scene.rounds) : `${say("round", scene.round + 1)} (${say("target", scene.target)})`;
  return `${round}, ${say("dispute", scene.dispute + 1, scene.disputes)}`;
}

// The colour that a play named, if it has named one. If nobody wrote that down, it is all those that would fit.
function drawnNaming(play, name) {
  if (!play || play.names === null) return false;
  if (play.inferred) {
    const title = say("namesInferred", name, anyOf(play.inferred));
    return Object.assign(element("span", "guess", `→${play.inferred.map((colour) => SHAPES[colour]).join("")}?`), { title });
  }
  return Object.assign(element("span", `chip c${play.names}`, `→${SHAPES[play.names]}`), { title: say("names", name, colourName(play.names)) });
}

function drawnDispute(scene, names) {
  const places = names.map((_, turn) => {
    const seat = (scene.leader + turn) % names.length, play = scene.plays[turn], winning = seat === scene.winning;
    const tile = play ? drawnTile(play.tile) : element("span", "tile empty");
    const named = drawnNaming(play, names[seat]);
    const fate = winning && element("strong", "", scene.closed ? say("takes", scene.stake) : say("winning"));
    return element("div", `place${winning ? " winning" : ""}`, element("div", "", names[seat]), tile, named && element("div", "", named), element("div", "", fate));
  });
  const current = scene.inferred ? `${anyOf(scene.inferred)} (${say("inferred")})` : scene.current !== null && chip(scene.current);
  const colour = current ? [say("current"), current] : [say("anyColour")];
  const facts = scene.closed ? [element("strong", "", say("takenBy", names[scene.winning], scene.stake))]
    : [element("span", "current", ...colour), scene.stake !== null && element("strong", "", say("stake", scene.stake))];
  return element("div", "felt", element("div", "facts", momentOf(scene)),
    element("div", "played", ...places), element("div", "facts", ...facts));
}

function drawnGrid(header, rows) {
  const line = (cells, tag) => element("tr", "", ...cells.map((cell, at) => element(at ? tag : "th", "", String(cell))));
  return element("div", "scrolls", element("table", "scores", line(header, "th"), ...rows.map((row) => line(row, "td"))));
}

const drawnScores = (scene, names) => drawnGrid(
  [say("player"), ...scene.scores.map((_, round) => round + 1), say("total")],
  names.map((name, seat) => [name, ...scene.scores.map((round) => round[seat]), totalOf(scene, seat)]));

// Seats are numbered only where their names do not tell them apart.
const areDistinct = (names) => new Set(names).size === names.length;
const seatLabels = (names) => areDistinct(names) ? names : names.map((name, seat) => say("seat", seat, name));

// With a `viewer`, that seat is at the bottom and sees only its colours. Otherwise all is seen from above.
// A place in the dispute is narrow, so its label starts with what tells the seats apart.
function drawnTable(scene, names, viewer) {
  const seats = names.map((_, place) => ((viewer ?? 0) + place) % names.length), labels = seatLabels(names);
  const [own, ...others] = seats.map((seat) => drawnSeat(scene, seat, labels[seat], seat === viewer));
  own.classList.add("own");
  const undealt = viewer === null && scene.undealt.length > 0 && element("div", "note", say("undealt"), drawnRack(scene.undealt));
  return element("div", "board", element("div", "others", ...others), drawnDispute(scene, areDistinct(names) ? names : names.map((name, seat) => `${seat}: ${name}`)), own, undealt);
}

// What has just happened, in words. The seat `you` is spoken to.
function narrated(scene, names, you) {
  const told = (seat, key, yours, ...parts) => seat === you ? say(yours, ...parts) : say(key, names[seat], ...parts);
  const play = scene.plays.at(-1), winners = scene.winners;
  if (!play) return scene.dispute ? "" : told(scene.leader, "dealt", "youOpen", scene.round + 1);
  return [told(play.seat, "plays", "youPlay", colourName(play.tile[0]), play.tile[1]),
    play.inferred && say("namesInferred", names[play.seat], anyOf(play.inferred)),
    play.names !== null && !play.inferred && told(play.seat, "names", "youName", colourName(play.names)),
    scene.closed && told(scene.winning, "scores", "youScore", scene.stake),
    winners.length === 1 && told(winners[0], "wins", "youWin"),
    winners.length > 1 && say("share", winners.map((seat) => names[seat]).join(", "))].filter(Boolean).join(" ");
}

