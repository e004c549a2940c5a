// Setting up a new game. Every field is sent as it is shown, and the server says beforehand what it would start.
const ruleLists = () => [...byId("setup").querySelectorAll("select.rule")];
const chosenBots = () => [...byId("opponents").querySelectorAll("select")].map((each) => each.value);
const wish = () => ({
  bots: chosenBots(), seed: byId("seed").value.trim(), rules: Object.fromEntries(ruleLists().map((list) => [list.name, list.value])),
});

function field(text, name, values, chosen, worded, kind = "") {
  const list = Object.assign(element("select", kind), { name });
  values.forEach((value) => list.add(new Option(worded(value), value, false, value === chosen)));
  return element("label", "", element("span", "", text), list);
}

const levelName = (bot) => state.levels.includes(bot) ? `${state.levels.indexOf(bot) + 1}. ${botName(bot)}` : bot;

function drawOpponents(all, chosen) {
  const bots = [...new Set([...state.levels, ...all, ...chosen])];
  byId("opponents").replaceChildren(...Array.from({ length: byId("players").value - 1 }, (_, place) => field(
    say("opponent", place + 1), "bot", bots, chosen[place] ?? chosen.at(-1), levelName)));
}

// It shows their level if they all have the same.
function drawLevel() {
  const [first, ...others] = chosenBots(), level = state.levels.includes(first) && others.every((each) => each === first) ? first : "";
  const values = level ? state.levels : ["", ...state.levels];
  byId("level").replaceChildren(field(say("level"), "level", values, level, (bot) => bot ? levelName(bot) : say("asChosen")));
}

async function drawPreview() {
  const asked = JSON.stringify(wish());
  const [outline, refusal] = await ask("preview", wish()).then((game) => [drawnOutline(game), ""], (error) => [[], error.message]);
  if (asked !== JSON.stringify(wish())) return;
  byId("outline").replaceChildren(...outline);
  byId("refusal").textContent = refusal;
}

async function sendChoice(path, body) {
  await requests;  // a bot's move may still be on its way
  byId("refusal").textContent = await act(path, body) ?? "";
  if (!byId("refusal").textContent) byId("new").close();
}

function drawForm(choices) {
  byId("players").value = state.asked.length + 1;
  drawOpponents(choices.bots, state.asked);
  drawLevel();
  const [first, ...more] = choices.options.map(({ name, values, now }) => field(optionName(name), name, values, now, valueName, "rule"));
  byId("first-rule").replaceChildren(first);
  byId("more-rules").replaceChildren(...more);
  byId("seed").value = "";
  byId("each-opponent").open = byId("setup").elements.level.value === "";
  byId("other-rules").open = ruleLists().slice(1).some((list) => list.selectedIndex > 0);
  byId("setup").oninput = ({ target }) => {
    if (target.id === "players") drawOpponents(choices.bots, chosenBots());
    if (target.name === "level" && target.value) drawOpponents(choices.bots, [target.value]);
    if (target.id === "players" || target.name === "bot") drawLevel();
    drawPreview();
  };
  byId("unfinished").replaceChildren(...choices.unfinished.length ? [element("h3", "", say("unfinished")), element("nav", "", ...choices.unfinished.map(
    ({ number, bots }) => button(say("resume", number, company(bots)), () => sendChoice("resume", { number }))))] : []);
}

async function openNew() {
  try {
    const choices = await ask("choices");
    await leaveDrills();
    drawForm(choices);
    await drawPreview();
    show("new");
  } catch (error) {
    showSide(false);
    (error.status ? refused : lostTouch)(error.message);
  }
}

// The flags asked for another game than the one that was on the table.
function offerGame() {
  if (!state.offer) return byId("offer").close();
  byId("offered").replaceChildren(element("p", "", say("offer", state.number, company(state.bots))), ...drawnOutline(state.offer));
  if (!document.querySelector("dialog[open]")) show("offer");
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  sendChoice("new", wish());
};
byId("rulebook").onclick = () => {
  ruleLists().forEach((list) => { list.selectedIndex = 0; });
  drawPreview();
};
byId("accept").onclick = () => act("offer", { accept: true });
byId("decline").onclick = byId("offer").oncancel = () => act("offer", { accept: false });
