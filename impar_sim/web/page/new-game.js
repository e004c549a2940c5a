// Setting up a new game. Every field is sent as it is shown, and the server says beforehand what it would start.
const ruleLists = () => [...byId("setup").querySelectorAll("select.rule")];
const chosenBots = () => [...byId("opponents").querySelectorAll("select")].map((list) => list.value);

// The game that the form asks for.
function wish() {
  const rules = Object.fromEntries(ruleLists().map((list) => [list.name, list.value]));
  return { bots: chosenBots(), seed: byId("seed").value.trim(), rules };
}

// A labelled list. `wordsFor(value)` is what it shows for each of its values.
function drawnField({ label, name, values, chosen, wordsFor, className = "" }) {
  const list = element("select", className);
  list.name = name;
  for (const value of values) list.add(new Option(wordsFor(value), value, false, value === chosen));
  return element("label", "", element("span", "", label), list);
}

function levelName(bot) {
  return state.levels.includes(bot) ? `${state.levels.indexOf(bot) + 1}. ${botName(bot)}` : bot;
}

// A list for each opponent. Those beyond the `chosen` start as the last of them.
function drawOpponents(onOffer, chosen) {
  const values = [...new Set([...state.levels, ...onOffer, ...chosen])];
  byId("opponents").replaceChildren();
  for (let places = 1; places < Number(byId("players").value); places++) {
    const label = say("{opponent} to your left", { opponent: places });
    const bot = chosen[places - 1] ?? chosen.at(-1);
    byId("opponents").append(drawnField({ label, name: "bot", values, chosen: bot, wordsFor: levelName }));
  }
}

// The one list that sets all the opponents. It shows their level if they all have the same.
function drawLevel() {
  const [first, ...others] = chosenBots();
  const areAlike = state.levels.includes(first) && others.every((bot) => bot === first);
  byId("level").replaceChildren(drawnField({
    label: say("Opponents"),
    name: "level",
    values: areAlike ? state.levels : ["", ...state.levels],
    chosen: areAlike ? first : "",
    wordsFor: (bot) => bot ? levelName(bot) : say("as chosen below"),
  }));
}

function drawRules(options) {
  const [first, ...others] = options.map(({ name, values, now }) => (
    drawnField({ label: optionName(name), name, values, chosen: now, wordsFor: valueName, className: "rule" })));
  byId("first-rule").replaceChildren(first);
  byId("more-rules").replaceChildren(...others);
}

function drawUnfinished(games) {
  byId("unfinished").replaceChildren();
  if (games.length === 0) return;
  const buttons = games.map(({ number, bots }) => {
    const text = say("Game {number}, against {opponents}", { number, opponents: opponentsInWords(bots) });
    return button(text, () => sendChoice("resume", { number }));
  });
  byId("unfinished").append(element("h3", "", say("Unfinished games")), element("nav", "", ...buttons));
}

async function drawPreview() {
  const asked = wish();
  let outline = [];
  let refusal = "";
  try {
    outline = drawnOutline(await ask("preview", asked));
  } catch (error) {
    refusal = error.message;
  }
  if (JSON.stringify(asked) !== JSON.stringify(wish())) return;  // the form has changed meanwhile
  byId("outline").replaceChildren(...outline);
  byId("refusal").textContent = refusal;
}

async function sendChoice(path, body) {
  await requests;  // a bot's move may still be on its way
  const refusal = await act(path, body);
  byId("refusal").textContent = refusal ?? "";
  if (!refusal) byId("new").close();
}

// The form starts as the game on the table, with whatever is unusual in that unfolded.
function drawForm(choices) {
  byId("players").value = state.asked.length + 1;
  drawOpponents(choices.bots, state.asked);
  drawLevel();
  drawRules(choices.options);
  drawUnfinished(choices.unfinished);
  byId("seed").value = "";
  byId("each-opponent").open = byId("setup").elements.level.value === "";
  byId("other-rules").open = ruleLists().slice(1).some((list) => list.selectedIndex > 0);
  byId("setup").oninput = ({ target }) => {
    if (target.id === "players") drawOpponents(choices.bots, chosenBots());
    if (target.name === "level" && target.value) drawOpponents(choices.bots, [target.value]);
    if (target.id === "players" || target.name === "bot") drawLevel();
    drawPreview();
  };
}

async function openNewGame() {
  try {
    const choices = await ask("choices");
    await leaveDrills();
    drawForm(choices);
    await drawPreview();
    showDialog("new");
  } catch (error) {
    showSide(false);
    showError(error);
  }
}

// If the flags asked for another game than the one that was on the table, asks which to play.
function offerGame() {
  if (!state.offer) {
    byId("offer").close();
    return;
  }
  const text = say("Game {number}, against {opponents}, is not over, and it is kept whichever you choose. You asked for this one:",
    { number: state.number, opponents: opponentsInWords(state.bots) });
  byId("offered").replaceChildren(element("p", "", text), ...drawnOutline(state.offer));
  if (!isDialogOpen()) showDialog("offer");
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  sendChoice("new", wish());
};
byId("rulebook").onclick = () => {
  for (const list of ruleLists()) list.selectedIndex = 0;
  drawPreview();
};
byId("accept").onclick = () => act("offer", { accept: true });
byId("decline").onclick = () => act("offer", { accept: false });
byId("offer").oncancel = () => act("offer", { accept: false });
