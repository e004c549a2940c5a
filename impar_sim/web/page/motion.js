// Tiles on the move. Nothing waits for a tile but the clearing of a dispute, and nothing moves at an instant pace.
const mayMove = () => pace() > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
const travelTime = () => Math.min(450, 0.8 * pace());

function centreOf(part) {
  const box = part.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

// The CSS translation that would put a tile's centre on a point.
function shiftTo(point, tile) {
  const centre = centreOf(tile);
  return `${point.x - centre.x}px ${point.y - centre.y}px`;
}

// Where a play's tile stands in its rack, as the table is still drawn. It is null if no tile is to travel.
function departureOf({ seat, tile: [colour, value] }) {
  if (!mayMove() || !seatOnBoard(seat)) return null;
  const held = [...seatOnBoard(seat).querySelectorAll(`.tile.c${colour}`)];
  if (held.length === 0) return null;
  const isPlayed = (tile) => tile.matches(":focus, :hover") || tile.firstChild.textContent === String(value);
  return { seat, point: centreOf(held.find(isPlayed) ?? held[0]) };
}

// Once the table is drawn again, brings the tile from its departure to the middle, and turns it over.
function bringTile({ seat, point }) {
  const tile = byId("felt").querySelector(`.${sideOf(seat)} .tile`);
  const timing = { duration: travelTime(), easing: "ease-out" };
  tile.animate({ translate: [shiftTo(point, tile), "0 0"], rotate: ["y 180deg", "y 0deg"] }, timing);
  const back = { color: "transparent", background: "var(--ink)" };  // it shows for the first half of the turn
  tile.animate([back, { ...back, offset: 0.5 }, { offset: 0.51 }], timing);
}

// The dispute's tiles go to whoever took it.
async function gatherTiles(seat) {
  if (!mayMove()) return;
  const taker = centreOf(seatOnBoard(seat));
  const timing = { duration: travelTime(), easing: "ease-in", fill: "forwards" };
  const journeys = [...byId("felt").querySelectorAll(".tile")].map((tile) => {
    const frames = { translate: ["0 0", shiftTo(taker, tile)], scale: [1, 0.5], opacity: [1, 1, 0] };
    return tile.animate(frames, timing).finished;
  });
  await Promise.allSettled(journeys);
}
