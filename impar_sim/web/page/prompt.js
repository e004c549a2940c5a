// Between the dispute and your rack: whatever the game is waiting for.
const button = (text, onclick, kind = "") => Object.assign(element("button", kind, text), { onclick, type: "button" });
const reviewLink = (number, kind, ...children) => Object.assign(
  element("a", kind, ...children), { href: `/review/${number}?language=${byId("language").value}` });
const line = (...children) => element("div", "", ...children);
const strongly = (text, kind = "") => line(element("strong", kind, text));

function promptFor(scene, choosing) {
  if (state.drill) return drillPrompt(scene, choosing);
  if (pause === "warning") return warningPrompt();
  if (state.over) return endPrompt(scene);
  if (pause === "round") return roundPrompt(scene);
  if (state.failure) return failurePrompt();
  const news = line(narrated(scene, seatNames(), state.seat));
  if (!choosing) return [news];
  const aside = hint ? hintCard() : !scene.naming && news;
  return [strongly(dueInWords(scene)), aside, scene.naming && element("nav", "", ...state.moves.map(namingButton))];
}

function dueInWords(scene) {
  if (scene.naming) return say("name", scene.plays.at(-1).tile[1]);
  return scene.current === null ? say("lead") : say(state.following ? "follow" : "free", colourName(scene.current));
}

function namingButton([colour]) {
  const marked = hint && isAmong(hint.marked, colour, 0) ? " marked" : "";
  return button(`${SHAPES[colour]} ${colourName(colour)}`, () => makeMove(colour, 0), `chip c${colour}${marked}`);
}

const hintCard = () => element("div", "card", `✓ ${hint.why}`);

function warningPrompt() {
  const { grade, move, cost, best, why } = state.warning;
  return [element("div", "card", element("strong", "", say("warning", capital(say(grade)), move, inWhole(cost), best)), ` ${why}`),
    element("nav", "", button(say("goOn"), goOn, "main"), state.can_undo && button(say(state.practice ? "undo" : "undoAsPractice"), takeBack))];
}

function failurePrompt() {
  return [element("div", "card", element("strong", "", say("failed")), `\n${state.failure}`),
    element("nav", "", button(say("standIn"), () => act("bot", { stand_in: true })), button(say("retry"), () => act("bot")))];
}

function roundPrompt(scene) {
  return [strongly(say("roundOver", scene.round + 1), "verdict"), drawnScores(scene, seatNames()),
    element("nav", "", button(say("nextRound"), goOn, "main"))];
}

function whyWon(scene) {
  const [first] = scene.winners, total = totalOf(scene, first);
  if (state.ending.decided === "house_rule") return say("byHouseRule");
  if (state.ending.decided === "last_round") return say("byLastRound", total, scene.scores.at(-1)[first]);
  return say(scene.winners.length > 1 ? "byTie" : "byTotal", total);
}

function endPrompt(scene) {
  const names = seatNames(), places = state.ending.places, [first, second] = scene.winners;
  const verdict = second !== undefined ? say("share", listed(scene.winners.map((seat) => names[seat])))
    : first === state.seat ? say("youWin") : say("wins", names[first]);
  const seats = names.map((_, seat) => seat).sort((one, other) => places[one] - places[other]);
  const inOrder = { scores: scene.scores.map((round) => seats.map((seat) => round[seat])) };
  return [strongly(verdict, "verdict"), line(whyWon(scene)), drawnScores(inOrder, seats.map((seat) => `${ordinal(places[seat])} ${names[seat]}`)),
    element("nav", "", reviewLink(state.number, "main", say(state.has_model ? "review" : "replay")),
      state.has_model && button(say("tryMistakes"), () => openDrills(state.number)), button(say("newGame"), openNew))];
}
