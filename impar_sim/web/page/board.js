// The table, from your seat. Everyone keeps one place round it for the whole game.
const SIDES = {  // by the number of players, from you to the left
  2: ["bottom", "top"],
  3: ["bottom", "left", "right"],
  4: ["bottom", "left", "top", "right"],
  5: ["bottom", "left", "far-left", "far-right", "right"],
  6: ["bottom", "left", "far-left", "top", "far-right", "right"],
};
const MOST_VALUES_SHOWN = 5;
const sideOf = (seat) => SIDES[state.names.length][placeOf(seat)];
const seatOnBoard = (seat) => byId("board").querySelector(`.seat.${sideOf(seat)}`);
const isAmong = (moves, colour, position) => moves.some((move) => move[0] === colour && move[1] === position);

function drawnPlayer(scene, seat, rack) {
  const who = element("div", "who", element("strong", "", seatNames()[seat]),
    seat === scene.leader && element("span", "badge", say("leads")),
    element("span", "points", counted("pointsShort", totalOf(scene, seat))));
  return element("div", `seat ${sideOf(seat)}${seat === scene.mover ? " active" : ""}`, who, rack);
}

// Many values are given as a range. One that is likelier than all the others together stands out.
function drawnValues(values) {
  if (values.length > MOST_VALUES_SHOWN) return element("span", "might", `${values[0][0]}–${values.at(-1)[0]}`);
  return element("span", "might", ...values.flatMap(([value, chance]) => [element(chance > 0.501 ? "b" : "span", "", value), " "]));
}

function drawnOwnTile(tile, at, choosing) {
  const colour = tile[0], position = state.sorted ? at : 0;
  const playable = choosing && isAmong(state.moves, colour, position);
  const drawn = drawnTile(tile, playable && (() => makeMove(colour, position)));
  const odds = (byId("show-odds").checked || state.drill) && state.rack.find((each) => each.colour === colour && each.position === position);
  if (odds) {
    drawn.firstChild.replaceWith(drawnValues(odds.values));
    const values = odds.values.map(([value, chance]) => `${value} (${Math.round(100 * chance)}%)`).join(", ");
    drawn.title = drawn.ariaLabel = say("mightBe", colourName(colour), values);
  }
  const marked = playable ? hint?.marked : !state.scene.naming && state.drill?.answer?.marked;
  if (marked && isAmong(marked, colour, position)) drawn.classList.add("marked");
  return drawn;
}

function drawnSpot(scene, seat) {
  const play = scene.plays.find((each) => each.seat === seat);
  const named = drawnNaming(play, seatNames()[seat]);
  const kind = `spot ${sideOf(seat)}${seat === scene.winning ? " winning" : ""}${seat === scene.mover ? " active" : ""}`;
  return element("div", kind, play ? drawnTile(play.tile) : element("span", "tile empty"), named);
}

function drawnFacts(scene) {
  if (scene.closed) return element("div", "facts", element("strong", "", `${seatNames()[scene.winning]}: ${signed(scene.stake)}`));
  return element("div", "facts", scene.current !== null && !scene.naming && chip(scene.current),
    scene.stake !== null && element("strong", "", say("stake", scene.stake)));
}

const signed = (points) => points.toLocaleString("en", { signDisplay: "exceptZero" });

function drawBoard(scene, choosing) {
  const seats = state.names.map((_, seat) => seat);
  const own = drawnRack(scene.racks[state.seat], (tile, at) => drawnOwnTile(tile, at, choosing));
  own.classList.toggle("choosing", choosing);
  byId("seats").replaceChildren(...seats.filter((seat) => seat !== state.seat).map((seat) => drawnPlayer(scene, seat, drawnRack(scene.racks[seat]))));
  byId("felt").replaceChildren(...seats.map((seat) => drawnSpot(scene, seat)), drawnFacts(scene));
  byId("own").replaceChildren(drawnPlayer(scene, state.seat, own));
  byId("moment").textContent = momentOf(scene);
}

const PREPARING = ["referee", "bots", "tutor"];

function drawWaiting() {
  const left = PREPARING.filter((step) => !state.ready[step]), done = PREPARING.length - left.length;
  byId("waiting").replaceChildren(element("h2", "", say(`waiting ${left[0]}`)),
    element("p", "", Object.assign(element("progress"), { max: PREPARING.length, value: done + 0.3 })),
    element("p", "note", say("waitingNote", done + 1, PREPARING.length)));
}
