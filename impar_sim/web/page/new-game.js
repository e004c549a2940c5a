// Setting up a new game. The server says what is on offer, and beforehand what it would start.
const ruleFields = () => [...byId("setup").querySelectorAll(".rule")];
const usualValueOf = (field) => field.options?.[0].value ?? "";
const isChanged = (field) => field.value !== usualValueOf(field);
const chosenBots = () => [...byId("opponents").querySelectorAll("select")].map((list) => list.value);

// The game that the form asks for. An option that is left as usual is not sent, since it may depend on another.
function wish() {
  const rules = Object.fromEntries(ruleFields().filter(isChanged).map((field) => [field.name, field.value]));
  return { bots: chosenBots(), seed: byId("seed").value.trim(), rules };
}

// A labelled list. `wordsFor(value)` is what it shows for each of its values.
function drawnField({ label, name, values, chosen, wordsFor, className = "" }) {
  const list = element("select", className);
  list.name = name;
  for (const value of values) list.add(new Option(wordsFor(value), value, false, value === chosen));
  return element("label", "", element("span", "", label), list);
}

// A labelled box for a number within a span. Left empty, it has its usual value.
function drawnNumberField({ label, name, values, words, span: [min, max] }, now) {
  const box = element("input", "rule");
  Object.assign(box, { type: "number", name, min, max, placeholder: words[0], value: now === values[0] ? "" : now ?? "" });
  return element("label", "", element("span", "", label), box);
}

function levelName(bot) {
  return state.levels.includes(bot) ? `${state.levels.indexOf(bot) + 1}. ${botName(bot)}` : botName(bot);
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

// The first option is always in sight, and so is each that has a house rule on offer. `chosen` is as in a wish.
function drawRules(options, chosen) {
  byId("first-rules").replaceChildren();
  byId("more-rules").replaceChildren();
  for (const option of options) {
    const { name, label, values, words } = option;
    const wordsFor = (value) => words[values.indexOf(value)];
    const now = chosen ? chosen[name] : option.now;
    const listed = values.find((value) => String(value) === String(now));
    const hasHouseRules = option.house_rules.length > 0;
    const className = hasHouseRules ? "rule house" : "rule";
    const field = option.span
      ? drawnNumberField(option, now)
      : drawnField({ label, name, values, chosen: listed, wordsFor, className });
    const descriptions = option.house_rules.map((text) => element("p", "note described", text));
    byId(option === options[0] || hasHouseRules ? "first-rules" : "more-rules").append(field, ...descriptions);
  }
}

// Throws if a box holds anything but a number of its span.
function checkNumbers() {
  const box = ruleFields().find((field) => !field.validity.valid);
  if (!box) return;
  const blanks = { option: box.previousSibling.textContent, least: box.min, most: box.max };
  throw new Error(say("“{option}” takes a whole number from {least} to {most}.", blanks));
}

async function drawPreview() {
  const asked = wish();
  remember("wish", asked);
  let outline = [];
  let refusal = "";
  try {
    checkNumbers();
    outline = drawnOutline(await ask("preview", asked));
  } catch (error) {
    refusal = error.message;
  }
  if (JSON.stringify(asked) !== JSON.stringify(wish())) return;  // the form has changed meanwhile
  byId("outline").replaceChildren(...outline);
  byId("refusal").textContent = refusal;
}

// Asks for a change from this dialog, where any refusal is then shown. It gives whether the change was made.
async function isGranted(path, body) {
  await requests;  // a bot's move may still be on its way
  const refusal = await act(path, body);
  byId("refusal").textContent = refusal ?? "";
  return !refusal;
}

async function sendChoice(path, body) {
  if (await isGranted(path, body)) byId("new").close();
}

// The form starts as a `draft` of a wish, or else as the game on the table. Whatever is unusual in it is unfolded.
function drawForm(choices, draft) {
  const opponents = draft?.bots ?? choices.opponents;
  byId("players").value = opponents.length + 1;
  drawOpponents(choices.bots, opponents);
  drawLevel();
  drawRules(choices.options, draft?.rules);
  drawUnfinished(choices);
  byId("seed").value = draft?.seed ?? "";
  byId("each-opponent").open = byId("setup").elements.level.value === "";
  const hasOtherRules = [...byId("more-rules").querySelectorAll(".rule")].some(isChanged);
  byId("other-rules").open = hasOtherRules || byId("seed").value !== "";
  byId("setup").oninput = ({ target }) => {
    if (target.id === "players") drawOpponents(choices.bots, chosenBots());
    if (target.name === "level" && target.value) drawOpponents(choices.bots, [target.value]);
    if (target.id === "players" || target.name === "bot") drawLevel();
    drawPreview();
  };
}

async function openNewGame(draft = null) {
  try {
    const choices = await ask("choices");
    await leaveDrills();
    drawForm(choices, draft);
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
  for (const field of ruleFields()) field.value = usualValueOf(field);
  drawPreview();
};
byId("accept").onclick = () => act("offer", { accept: true });
byId("decline").onclick = () => act("offer", { accept: false });
byId("offer").oncancel = () => act("offer", { accept: false });
