// The side panel: this game, its scores, the log of the round, and the settings.
const SETTINGS = ["language", "theme", "pace", "show-odds", "show-hints", "show-warnings", "play-forced"];
const pace = () => Number(byId("pace").value);

function remembered(key, value) {
  try {
    return value === undefined ? localStorage.getItem(key) : localStorage.setItem(key, value);
  } catch {  // a browser may forbid storage
    return null;
  }
}

function recallSettings() {
  byId("language").value = navigator.language.startsWith("pt") ? "pt" : "en";
  for (const id of SETTINGS) {
    const control = byId(id), value = remembered(id);
    if (value !== null) Object.assign(control, control.type === "checkbox" ? { checked: value === "true" } : { value });
    control.onchange = applySettings;
  }
}

function applySettings() {
  SETTINGS.forEach((id) => remembered(id, byId(id).type === "checkbox" ? byId(id).checked : byId(id).value));
  document.documentElement.lang = byId("language").value;
  document.documentElement.style.colorScheme = byId("theme").value;
  translate();
  hint = null;
  if (state) draw();
  look();
}

const sideCovers = () => byId("open-side").checkVisibility() && byId("open-side").ariaExpanded === "true";

function showSide(open) {
  byId("open-side").ariaExpanded = open;
  byId("open-side").textContent = say(byId("open-side").dataset.say = open ? "close" : "menu");
  schedule();
}

// A finished dispute's tiles in the order of play, with the one that took it marked.
const drawnRun = ({ plays, winning }) => element("span", "group", ...plays.map((play) => {
  const tile = drawnTile(play.tile);
  tile.classList.toggle("winning", play.seat === winning);
  return tile;
}));

function drawnLog(scene) {
  const log = state.drill?.turn || state.last?.round === scene.round ? state.log : [];
  const lines = log.map((dispute) => element("li", "", line(drawnRun(dispute), `${seatNames()[dispute.winning]}: ${signed(dispute.stake)}`)));
  return log.length ? [element("h3", "", say("log")), Object.assign(element("ol", "", ...lines.reverse()), { reversed: true })] : [];
}

function drawSide(scene) {
  byId("about").replaceChildren(...drawnOutline(state), state.seed ? element("p", "", say("seedWas", state.seed)) : "");
  byId("scores").replaceChildren(scene ? drawnScores(scene, seatNames()) : "");
  byId("log").replaceChildren(...scene ? drawnLog(scene) : []);
  byId("folder").textContent = say("folder", state.folder);
}
