// Drills. While one is on show, `state` is the drill's, and the game on the table waits.
let drilling = false, drillGame = null;  // with a game, only its mistakes
let pausesLeft = [];  // the game's, to go back to
const NO_GAME = { over: false, last: null, just_closed: false, failure: null, can_hint: false, can_undo: false, practice: false, seed: null, has_model: true };

function showDrill(message) {
  if (!drilling) return;
  state = { ...state, ...NO_GAME, moves: [], ...message };
  [pause, pauses, hint] = [null, [], null];
  draw();
}

// The server answers at once when it needs longer, and is then asked again.
const fetchDrill = () => inTurn(async () => {
  if (!drilling) return;
  try {
    const message = await ask("drill", { game: drillGame });
    showDrill(message);
    if (message.drill.waiting) setTimeout(fetchDrill, RETRY);
  } catch (error) {
    showDrill({ drill: { error: error.message } });
  }
});

function openDrills(game = null) {
  if (!drilling) pausesLeft = [pause, ...pauses];
  [drilling, drillGame] = [true, game];
  history.replaceState(null, "", game === null ? "#drills" : `#drills-${game}`);
  showSide(false);
  showDrill({ drill: { waiting: true } });
  fetchDrill();
}

function leaveDrills() {
  if (drilling) [pause, ...pauses] = pausesLeft;
  [drilling, hint] = [false, null];
  history.replaceState(null, "", location.pathname);
  return look();
}

// The address says which drills are open, so that a reload comes back to them.
async function resumeDrills() {
  const open = location.hash.match(/^#drills(?:-(\d{1,15}))?$/);
  if (!open) return;
  await look();
  if (isPlaying()) openDrills(open[1] ? Number(open[1]) : null);
  else leaveDrills();
}

function attempt(colour, position) {
  const drill = state.drill.turn;
  showDrill({ drill: { ...state.drill, judging: true } });
  inTurn(async () => {
    try {
      showDrill(await ask("attempt", { drill, colour, position }));
    } catch (error) {
      if (error.status !== 409) return showDrill({ drill: { error: error.message } });
      refused(say("answeredElsewhere"));
      fetchDrill();
    }
  });
}

function answerCard({ right, found_best: foundBest, cost, days, ...words }) {
  const { move, best, why } = words[byId("language").value];
  const verdict = right ? say(foundBest ? "right" : "nearly", move, best) : say("wrong", move, inWhole(cost), best);
  return element("div", `card ${right ? "right" : "wrong"}`, element("strong", "", verdict), ` ${why}`,
    days && element("div", "note", counted("comesBack", days)));
}

function drillPrompt(scene, choosing) {
  const { waiting, judging, none, error, answer, again, game } = state.drill;
  const back = button(say("backToGame"), leaveDrills), more = (text, of) => button(say(text), () => openDrills(of), "main");
  if (waiting || judging) return [strongly(say(waiting ? "findingDrill" : "judging")), element("nav", "", back)];
  if (error) return [strongly(error), element("nav", "", more("retry", drillGame), back)];
  if (none) return [strongly(say(`none ${none}`)), element("nav", "", none !== "model" && more(none === "game" ? "moreDrills" : "retry"), back)];
  if (answer) return [answerCard(answer), element("nav", "", more("nextDrill", drillGame), back)];
  const title = again ? say("again") : game === null ? say("puzzle") : say("yourMistake", game);
  return [line(title), strongly(dueInWords(scene)), element("nav", "", ...scene.naming && choosing ? state.moves.map(namingButton) : [], back)];
}
