// Your record. Each set of opponents and rules stands apart, so that like is compared with like.
const FEWEST_FOR_RATES = 5;  // with fewer games, an interval says next to nothing

function drawnCosts(games) {
  const width = byId("record").clientWidth, height = 150, most = Math.max(0.1, ...games.map((game) => game.cost));
  const x = (at) => 50 + (width - 65) * at / (games.length - 1), y = (cost) => 10 + 115 * (1 - cost / most);
  return shape("svg", { width, height, role: "img", "aria-label": say("costs_") },
    ...[0, most].flatMap((level) => [shape("line", { x1: 44, x2: width, y1: y(level), y2: y(level) }),
      shape("text", { x: 38, y: y(level) + 4, "text-anchor": "end" }, inWhole(level))]),
    ...[0, games.length - 1].map((at) => shape("text", { x: x(at), y: height - 5, "text-anchor": "middle" }, games[at].number)),
    shape("polyline", { points: games.map((game, at) => `${x(at)},${y(game.cost)}`).join(" ") }),
    ...games.map((game, at) => shape("circle", { cx: x(at), cy: y(game.cost), r: 3.5 })));
}

function drawnStanding(table, games) {
  const rules = rulesInWords(table.rules), rated = table.counted >= FEWEST_FOR_RATES;
  const estimate = (key, parts) => say(key, ...parts.map(inWhole));
  const lines = [
    [say("won", table.won, counted("games", table.counted)), table.shared > 0 && counted("shared", table.shared),
      say("fairShare", Math.round(1 / table.fair_share))].filter(Boolean).join(" "),
    rated && estimate("winRate", table.win_rate),
    rated && table.without_luck && estimate("withoutLuck", table.without_luck),
    rated && table.cost && estimate("meanCost", table.cost)];
  const own = games.filter((game) => table.numbers.includes(game.number));
  return element("section", "", element("h3", "", say("against", company(table.bots)).slice(0, -1)), rules && element("p", "note", rules),
    ...lines.filter(Boolean).map((text) => element("p", "", text)),
    ...table.cost && own.length > 1 ? [element("p", "note", say("costs_")), drawnCosts(own)] : []);
}

function drawnGame(game) {
  const day = new Date(game.finished).toLocaleDateString(portuguese() ? "pt" : "en-GB", { dateStyle: "medium" });
  const result = say(game.win > 0 && game.win < 1 ? "sharedPlace" : "place", ordinal(game.place), game.players, counted("pointsCount", game.points));
  return element("li", "", reviewLink(game.number, "", element("strong", "", result), element("div", "note",
    [say("gameLine", game.number, day, company(game.bots)), game.practice && say("notCounted", whyPractice(game))].filter(Boolean).join(" "))));
}

async function openSummary() {
  byId("record").textContent = say("reading");
  show("summary");
  try {
    const { tables, games } = await ask("summary");
    byId("record").replaceChildren(...tables.length ? tables.map((table) => drawnStanding(table, games)) : [say("noGames")],
      ...games.length ? [element("h3", "", say("everyGame")), element("ul", "", ...games.toReversed().map(drawnGame))] : []);
  } catch (error) {
    byId("record").textContent = error.message;
  }
}
