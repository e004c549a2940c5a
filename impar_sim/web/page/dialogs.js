// How to play, setting up a new game, and the person's record.
function openHelp() {
  const example = [[0, 4], [0, 9], [3, 9], [3, 2]];
  byId("lessons").replaceChildren(...say("lessons").split("|").map((text) => element(
    "li", "", text, text.endsWith(":") && element("div", "group", ...example.map((tile) => drawnTile(tile))))));
  show("help");
}

function show(id) {
  byId(id).showModal();
  byId(id).scrollTop = 0;
  schedule();
}

function field(text, name, values, chosen, worded = String) {
  const list = Object.assign(element("select", ""), { name });
  values.forEach((value) => list.add(new Option(worded(value), value, false, value === chosen)));
  return element("label", "", element("span", "", text), list);
}

async function openNew() {
  const choices = await ask("choices").catch(() => null);
  if (!choices || !state) return;
  const bots = () => [...byId("opponents").querySelectorAll("select")].map((each) => each.value);
  const seat = (chosen) => byId("opponents").replaceChildren(...Array.from({ length: byId("players").value - 1 }, (_, place) => field(
    say("opponent", place + 1), "bot", choices.bots, chosen[place] ?? chosen.at(-1))));
  byId("players").value = state.bots.length + 1;
  byId("players").onchange = () => seat(bots());
  seat(state.bots);
  const [first, ...more] = choices.options.map(({ name, values }) => field(optionName(name), name, values, state.rules[name], valueName));
  byId("first-rule").replaceChildren(first);
  byId("more-rules").replaceChildren(...more);
  byId("refusal").textContent = byId("seed").value = "";
  const send = async (path, body) => {
    if (byId("deal").disabled) return;
    byId("deal").disabled = true;
    while (busy) await new Promise((resolve) => setTimeout(resolve, 20));
    byId("refusal").textContent = await act(path, body) || "";
    byId("deal").disabled = false;
    if (!byId("refusal").textContent) byId("new").close();
  };
  byId("setup").onsubmit = (event) => {
    event.preventDefault();
    const changed = choices.options.map(({ name }) => byId("setup").elements[name]).filter((list) => list.selectedIndex > 0);
    send("new", { bots: bots(), seed: byId("seed").value.trim(), rules: Object.fromEntries(changed.map((list) => [list.name, list.value])) });
  };
  byId("unfinished").replaceChildren(...choices.unfinished.length ? [element("h3", "", say("unfinished")), element("nav", "", ...choices.unfinished.map(
    ({ number, bots }) => button(say("resume", number, bots.join(", ")), () => send("resume", { number }))))] : []);
  show("new");
}

function drawnCosts(games) {
  const width = byId("record").clientWidth, height = 150, most = Math.max(0.1, ...games.map((game) => game.cost));
  const x = (at) => 50 + (width - 65) * (games.length > 1 ? at / (games.length - 1) : 0.5), y = (cost) => 10 + 115 * (1 - cost / most);
  const points = games.map((game, at) => `${x(at)},${y(game.cost)}`).join(" ");
  return shape("svg", { width, height, role: "img", "aria-label": say("costs_") },
    ...[0, most].flatMap((level) => [shape("line", { x1: 44, x2: width, y1: y(level), y2: y(level), stroke: "#ddd" }),
      shape("text", { x: 38, y: y(level) + 4, "text-anchor": "end" }, `${Math.round(100 * level)}%`)]),
    ...[...new Set([0, games.length - 1])].map((at) => shape("text", { x: x(at), y: height - 5, "text-anchor": "middle" }, games[at].number)),
    shape("polyline", { points, fill: "none", stroke: "#1f4a3c", "stroke-width": 2 }),
    ...games.map((game, at) => shape("circle", { cx: x(at), cy: y(game.cost), r: 3.5, fill: "#1f4a3c" })));
}

async function openSummary() {
  byId("record").textContent = state?.compiling ? say("compiling") : "…";
  show("summary");
  const found = await ask("summary").catch(() => null);
  if (!found) return void (byId("record").textContent = say("offline"));
  const interval = (estimate) => say("interval", ...estimate.map((each) => inHundred(each))), outcomes = say("outcomes").split("|");
  const lines = found.counted ? [say("won", Number(found.wins.toFixed(1)), found.counted, interval(found.win_rate), inHundred(found.fair_share))] : [say("noGames")];
  if (found.cost) lines.push(say("withoutLuck", interval(found.without_luck)), say("meanCost", interval(found.cost)));
  const judged = found.games.filter((game) => "cost" in game && !game.practice);
  byId("record").replaceChildren(...lines.map((line) => element("p", "", line)),
    ...judged.length ? [element("h3", "", say("costs_")), drawnCosts(judged)] : [],
    element("ul", "", ...found.games.reverse().map((game) => element("li", "", reviewLink(
      game.number, say("gameLine", game.number, game.points, outcomes[game.practice ? 2 : Math.ceil(game.win)]))))),
    element("p", "note", `${say("intervals")} ${say("folder", found.folder)}`));
}

byId("open-help").onclick = openHelp;
byId("open-new").onclick = openNew;
byId("open-summary").onclick = openSummary;
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close").onclick = () => dialog.close();
  dialog.onclose = () => state?.scene && goOn();
}
const firstVisit = remembered("language") === null;
settle();
if (firstVisit) openHelp();
