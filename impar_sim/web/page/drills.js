// Drills. While one is on show, `state` is the drill's, and the game on the table waits.
let drilling = false;
let drillGame = null;  // the number of a game, if only its mistakes are wanted
let gamesPauses = [];  // to go back to
// A drill's message is laid over the game's state, and this hides what only a game has.
const NO_GAME = {
  over: false,
  last: null,
  just_closed: false,
  failure: null,
  can_hint: false,
  can_undo: false,
  practice: false,
  seed: null,
  has_model: true,
  moves: [],
};
const WHY_NO_DRILL = {
  game: translatable("This game has no clear mistake left to try. When the result is all but settled, no move can cost much."),
  puzzle: translatable("No puzzle turned up for these rules this time."),
  model: translatable("The tutor has not learned these rules, so it has no puzzles for them."),
};

function showDrill(message) {
  if (!drilling) return;
  state = { ...state, ...NO_GAME, ...message };
  setPauses([]);
  hint = null;
  draw();
}

// The server answers at once when it needs longer, and is then asked again.
function fetchDrill() {
  return inTurn(async () => {
    if (!drilling) return;
    try {
      const message = await ask("drill", { game: drillGame });
      showDrill(message);
      if (message.drill.waiting) setTimeout(fetchDrill, RETRY);
    } catch (error) {
      showDrill({ drill: { error: error.message } });
    }
  });
}

function openDrills(game = null) {
  if (!drilling) gamesPauses = [pause, ...laterPauses];
  drilling = true;
  drillGame = game;
  history.replaceState(null, "", game === null ? "#drills" : `#drills-${game}`);
  showSide(false);
  showDrill({ drill: { waiting: true } });
  fetchDrill();
}

function leaveDrills() {
  if (drilling) setPauses(gamesPauses);
  drilling = false;
  hint = null;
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
      if (isStale(error)) {
        showRefusal(say("That drill had already been answered. Here is the next."));
        fetchDrill();
      } else {
        showDrill({ drill: { error: error.message } });
      }
    }
  });
}

function answerInWords(answer) {
  const { move, best } = answer[languageCode()];
  if (!answer.right) {
    const cost = inWhole(answer.cost);
    return say("✗ To {move} gives up about {cost} wins in 100. Better: {best}.", { move, cost, best });
  }
  if (answer.found_best) return say("✓ Right: {move}.", { move });
  return say("✓ Right: {move}. Only a little better: {best}.", { move, best });
}

function answerCard(answer) {
  const card = element("div", answer.right ? "card right" : "card wrong",
    element("strong", "", answerInWords(answer)),
    ` ${answer[languageCode()].why}`);
  if (answer.days) {
    const note = sayCount("This drill comes back in {count} day.", "This drill comes back in {count} days.", answer.days);
    card.append(element("div", "note", note));
  }
  return card;
}

function drillTitle({ again, game }) {
  if (again) return say("You missed this one before. Try it again.");
  if (game === null) return say("A puzzle: one move is clearly best.");
  return say("You went wrong here in game {number}. Find a better move.", { number: game });
}

function drillPrompt(scene, choosing) {
  const drill = state.drill;
  const buttons = (...first) => element("nav", "", ...first, button(say("Back to the game"), leaveDrills));
  const drillButton = (text, game) => button(text, () => openDrills(game), "main");
  if (drill.waiting) return [strongly(say("Looking for a position…")), buttons()];
  if (drill.judging) return [strongly(say("Judging your move…")), buttons()];
  if (drill.error) return [strongly(drill.error), buttons(drillButton(say("Try again"), drillGame))];
  if (drill.none) {
    const cause = strongly(say(WHY_NO_DRILL[drill.none]));
    if (drill.none === "model") return [cause, buttons()];
    return [cause, buttons(drillButton(drill.none === "game" ? say("Other drills") : say("Try again"), null))];
  }
  // Translators: a button that goes on to the next drill.
  if (drill.answer) return [answerCard(drill.answer), buttons(drillButton(say("Next"), drillGame))];
  const namings = scene.naming && choosing ? state.moves.map(namingButton) : [];
  return [line(drillTitle(drill)), strongly(dueInWords(scene)), buttons(...namings)];
}
