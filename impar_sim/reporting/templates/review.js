Object.assign(WORDS, {
  chances: ["Each player's chance of winning", "A chance de vitória de cada um"],
  spectator: ["As a spectator who sees every rack would put it at a glance. Moves are judged apart, from what their player knew.",
    "Como estimaria, de relance, quem assiste e vê todas as peças. As jogadas são julgadas à parte, pelo que cada um sabia."],
  players: ["The players", "Os jogadores"],
  playerColumns: ["|Points|Choices|Inaccuracies|Mistakes|Blunders|Luck", "|Pontos|Escolhas|Imprecisões|Erros|Erros graves|Sorte"],
  unjudged: ["Not judged, because a naming was inferred: {0}.", "Sem análise, porque um pedido foi deduzido: {0}."],
  "luck good": ["good", "boa"], "luck bad": ["bad", "ruim"], "luck ordinary": ["ordinary", "normal"],
  luck: ["Luck is the deals and the tiles that turned up.", "A sorte está nas peças que cada um recebeu e nas que viraram."],
  account: ["Where the results came from, in wins for each 100 games", "De onde vieram os resultados, em vitórias a cada 100 jogos"],
  columns: ["|Start|Luck|Own moves|Others'|Rest|Result", "|Início|Sorte|Suas jogadas|Dos outros|Resto|Final"],
  terms: ["Luck is the deals and the tiles that turned up. The rest is the evaluator changing its mind. Under each figure is its 95% interval.",
    "A sorte está nas peças recebidas e nas viradas. O resto é o avaliador mudando de ideia. Sob cada número está seu intervalo de 95%."],
  kinds: ["Kind of decision|Gives up, in 100 games", "Tipo de decisão|Perde, em 100 jogos"],
  kindsMeasured: ["Kind of decision|Mending it gains, in 100 games", "Tipo de decisão|Corrigir ganha, em 100 jogos"],
  "kind leading": ["leading", "abrir"], "kind following": ["following", "seguir a cor"],
  "kind off colour": ["off colour", "jogar fora da cor"], "kind naming": ["naming", "pedir a cor"],
  mistakes: ["Mistakes, costliest first", "Erros, do mais caro ao mais barato"],
  none: ["No move is shown to be a mistake.", "Nenhuma jogada se mostrou um erro."],
  method: ["A move is judged only on what its player knew, and everyone is taken to play well afterwards. It is listed only if it is shown to be worse.",
    "Cada jogada é julgada só pelo que o jogador sabia, supondo que depois todos jogam bem. Ela só entra na lista se for comprovadamente pior."],
  backToTable: ["Back to the table", "Voltar à mesa"],
  position: ["The table", "A mesa"],
  moment: ["round {0}, dispute {1}", "rodada {0}, disputa {1}"],
  game: ["game {0}, ", "jogo {0}, "],
  costs: ["{0} in 100 given up", "perda de {0} em 100"],
  range: ["{0} to {1}", "{0} a {1}"],
  instead: ["{0}; better: {1}.", "{0}; melhor: {1}."],
  choice: ["{0}: the moves", "{0}: as jogadas"],
  "by exact": [" (worked out in full)", " (calculado até o fim)"],
  "by roll-outs": [" (played out)", " (simulado)"],
  "by evaluator": [" (at a glance)", " (de relance)"],
  moveColumns: ["Wins|Gives up", "Vence|Perde"],
  best: ["best", "melhor"],
  asGood: ["as good", "tão boa"],
  maybeAsGood: ["may be as good", "talvez tão boa"],
  made: ["played", "jogada"],
  otherMoves: ["The other moves", "As outras jogadas"],
  opponent: ["opponent", "adversário"],
});
const review = JSON.parse(byId("review").textContent);
const INKS = ["#0072B2", "#D55E00", "#007a59", "#AA4499", "#332288", "#806600"];
const DASHES = ["", "7 3", "2 2", "9 3 2 3", "12 4", "4 5"];
const MARKS = { inaccuracy: 3.5, mistake: 5.5, blunder: 8 };
// Games that differ in rules or table size are in separate parts, each under its own heading.
const mistakesIn = (part) => part.choices.filter((choice) => choice.grade).sort((a, b) => b.cost - a.cost);
const choices = review.parts.flatMap((part) => part.choices), mistakes = review.parts.flatMap(mistakesIn);
const MOVES_IN_VIEW = 3;  // besides the one that was made
let showScene = null, shownScene = 0;

const whoOf = (choice) => review.scenes ? seatLabels(review.names)[choice.seat] : choice.name;
const gameOf = (choice) => `${choice.file ? `${choice.file}, ` : ""}${say("game", choice.game)}`;
const described = (choice) => `${review.scenes ? "" : gameOf(choice)}${say("moment", choice.round + 1, choice.dispute + 1)}`;

const rangeOf = (row, name) => row[`${name}_low`] < row[`${name}_high`] ? say("range", inWhole(row[`${name}_low`]), inWhole(row[`${name}_high`])) : "";
const costOf = (row) => [inHundred(row.cost), rangeOf(row, "cost") && `(${rangeOf(row, "cost")})`].join(" ").trim();
// The scene in which a choice was due.
const sceneOf = (choice) => review.scenes.findLastIndex((scene) => scene.step === choice.step - 1);

// A move that is not shown to be worse is called equal, but with few roll-outs that proves little.
function standingOf(row) {
  if (row.worse ?? row.cost > 0) return costOf(row);
  return say(row.cost_high > review.least_graded ? "maybeAsGood" : "asGood");
}

function drawnMoves(choice, moves, heading) {
  const rows = moves.map((row) => element("tr", "",
    element("th", "", `${row.move} `, row.move === choice.move && element("span", "badge strong", say("made"))),
    element("td", "", row.chance === undefined ? "" : `${inHundred(row.chance)}%`),
    element("td", "", row === choice.moves[0] ? say("best") : standingOf(row))));
  return element("table", "moves", heading && element("tr", "", ...[heading, ...say("moveColumns").split("|")].map((text) => element("th", "", text))), ...rows);
}

function drawnChoice(choice) {
  const first = choice.moves.filter((row, at) => at < MOVES_IN_VIEW || row.move === choice.move);
  const others = choice.moves.filter((row) => !first.includes(row));
  const heading = say("choice", choice.name) + (choice.method ? say(`by ${choice.method}`) : "");
  return [drawnMoves(choice, first, heading), element("div", "", choice.why),
    others.length ? element("details", "", element("summary", "", say("otherMoves")), drawnMoves(choice, others)) : ""];
}

function showChoice(choice) {
  byId("choice").replaceChildren(...choice ? drawnChoice(choice) : []);
  mistakes.forEach((each) => each.button.toggleAttribute("aria-current", each === choice));
}

function visit(choice, scroll = true) {
  if (showScene) showScene(sceneOf(choice), choice.seat);
  else {
    const names = choice.scene.racks.map((_, seat) => seat === choice.seat ? choice.name : review.opponent ?? say("opponent"));
    byId("table").replaceChildren(drawnTable(choice.scene, names, choice.seat), drawnScores(choice.scene, seatLabels(names)));
    byId("status").textContent = described(choice);
    showChoice(choice);
  }
  if (!scroll) return;
  byId("position").focus({ preventScroll: true });
  if (getComputedStyle(byId("position")).position === "sticky") {
    byId("position").scrollIntoView({ block: "nearest" });
    byId("position").scrollTop += byId("choice").getBoundingClientRect().top - byId("position").getBoundingClientRect().top;
  } else byId("choice").scrollIntoView();
}

// It is drawn at the size shown, so its text never shrinks.
function drawChart() {
  const width = byId("chart").clientWidth, height = 230, last = review.scenes.length - 1;
  const x = (step) => 38 + (width - 48) * step / last, y = (chance) => 10 + (height - 32) * (1 - chance);
  const rule = (x1, y1, x2, y2, stroke) => shape("line", { x1, y1, x2, y2, stroke });
  const chart = shape("svg", { width, height, role: "img", "aria-label": say("chances") });
  for (const level of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(rule(x(0), y(level), x(last), y(level), "#e4e4e4"), shape("text", { x: 33, y: y(level) + 4, "text-anchor": "end" }, `${100 * level}%`));
  }
  const rounds = review.scenes.at(-1).round + 1;
  review.scenes.forEach((scene, step) => {
    if (scene.plays.length || scene.dispute || scene.round % Math.ceil(rounds / 8)) return;
    chart.append(rule(x(step), y(0), x(step), y(1), "#bbb"), shape("text", { x: x(step) + 2, y: height - 6 }, rounds > 4 ? scene.round + 1 : say("round", scene.round + 1)));
  });
  const ink = (seat) => ({ fill: "none", stroke: INKS[seat], "stroke-width": 2, "stroke-dasharray": DASHES[seat] });
  review.chances.forEach((line, seat) => chart.append(shape("polyline", { points: review.scenes.map((scene, at) => `${x(at)},${y(line[scene.step])}`).join(" "), ...ink(seat) })));
  chart.append(rule(x(shownScene), y(0), x(shownScene), y(1), "#111"));
  chart.onclick = (event) => showScene(Math.round((event.clientX - chart.getBoundingClientRect().left - x(0)) / (x(1) - x(0))));
  for (const choice of mistakes) {
    const mark = shape("circle", { class: "mark", cx: x(sceneOf(choice)), cy: y(review.chances[choice.seat][choice.step - 1]), r: MARKS[choice.grade], fill: INKS[choice.seat], stroke: "#fff" },
      shape("title", {}, `${whoOf(choice)}: ${say(choice.grade)}, ${described(choice)}`));
    mark.onclick = (event) => { event.stopPropagation(); visit(choice); };
    chart.append(mark);
  }
  byId("chart").replaceChildren(chart);
  byId("key").replaceChildren(...seatLabels(review.names).map((label, seat) => element(
    "span", "", shape("svg", { width: 30, height: 10 }, shape("line", { x1: 0, x2: 27, y1: 5, y2: 5, ...ink(seat) })), label)),
  element("span", "", `● ${say("mistake")}`));
}

const drawnPlayers = (rows) => drawnGrid(say("playerColumns").split("|"), rows.map((row) => [
  seatLabels(review.names)[row.seat], row.points, row.choices, row.inaccuracy, row.mistake, row.blunder, say(`luck ${row.luck}`)]));

function drawnAccount(rows) {
  const cells = (row) => {
    const turned = { ...row, own_cost: -row.own_cost, own_cost_low: -row.own_cost_high, own_cost_high: -row.own_cost_low };
    return ["start", "luck", "own_cost", "others_cost", "remainder", "result"].map((term) => (
      `${inHundred(turned[term], ["start", "result"].includes(term) ? "auto" : "exceptZero")}\n${rangeOf(turned, term)}`));
  };
  return drawnGrid(say("columns").split("|"), rows.map((row) => [row.strategy, ...cells(row)]));
}

const drawnKinds = (part) => drawnGrid(say(part.is_measured ? "kindsMeasured" : "kinds").split("|"), part.kinds.map((row) => [
  `${part.account.length > 1 ? `${row.strategy}: ` : ""}${say(`kind ${row.kind}`)}`, costOf(row)]));

function drawPart(part) {
  if (part.heading) {
    byId("account").append(element("h3", "", part.heading));
    byId("mistakes").append(element("li", "", element("h3", "", part.heading)));
  }
  byId("account").append(review.scenes ? drawnPlayers(part.account) : drawnAccount(part.account));
  const unjudged = part.account.filter((row) => row.unjudged).map((row) => `${row.strategy} ${row.unjudged}`);
  if (unjudged.length) byId("account").append(element("p", "note", say("unjudged", unjudged.join(", "))));
  if (part.kinds.length) byId("kinds").append(part.heading ? element("h3", "", part.heading) : "", drawnKinds(part));
  for (const choice of mistakesIn(part)) {
    choice.button = element("button", "", element("strong", "", `${whoOf(choice)}: ${say("costs", inHundred(choice.cost))} `),
      rangeOf(choice, "cost") && `(${rangeOf(choice, "cost")}) `,
      element("span", "badge", say(choice.grade)), element("div", "", `${described(choice)}: ${say("instead", choice.move, choice.moves[0].move)}`),
      element("div", "note", choice.why));
    choice.button.onclick = () => visit(choice);
    byId("mistakes").append(element("li", "", choice.button));
  }
  if (!mistakesIn(part).length) byId("mistakes").append(element("li", "", say("none")));
}

translate();
review.parts.forEach(drawPart);
if (review.scenes) {
  showScene = stepper(review, (at) => {
    shownScene = at;
    showChoice(choices.find((choice) => sceneOf(choice) === at));
    drawChart();
  });
  window.onresize = drawChart;
}
if (mistakes.length) visit(mistakes[0], false);
