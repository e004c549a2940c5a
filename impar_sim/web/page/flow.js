// The course of a game on the page: what is on show, and what happens next.
const RETRY = 700, READING_TIME = 4000;  // milliseconds
let timer = null, noticeTimer = null, offline = false;
let hint = null;  // for this turn
let pauses = [], pause = null;  // to come, and now: on a "warning", a finished "dispute" or a finished "round"

const isCovered = () => document.hidden || sideCovers() || document.querySelector("dialog[open]") !== null;
const isPlaying = () => Boolean(state?.scene) && !state.compiling;

function pausesAfter(next, moved) {
  const warned = moved && next.warning?.fresh && byId("show-warnings").checked;
  const closed = next.just_closed && !next.over;
  const roundOver = closed && next.last.round < next.scene.round;
  return [warned && "warning", moved && closed && pace() > 0 && "dispute", roundOver && "round"].filter(Boolean);
}

function receive(next) {
  if (drilling) return;
  const before = state, same = JSON.stringify(next) === JSON.stringify(before);
  if (offline) byId("notice").textContent = "";
  [state, offline] = [next, false];
  let travel = null;
  if (next.scene && (next.turn !== before?.turn || !before.scene)) {
    const moved = before?.number === next.number && next.moves_made === before.moves_made + 1;
    const tookBack = before?.number === next.number && next.moves_made < before.moves_made;
    [pause = null, ...pauses] = tookBack ? [] : pausesAfter(next, moved);
    hint = null;
    if (moved && !before.scene.naming) travel = tileToTravel((next.just_closed ? next.last : next.scene).plays.at(-1));
  }
  if (!same) draw();
  if (isPlaying()) travel?.();
  offerGame();
  schedule();
}

function lostTouch(message) {
  clearTimeout(noticeTimer);
  byId("notice").textContent = message;
  offline = true;
  schedule();
}

function refused(message) {
  byId("notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => { byId("notice").textContent = ""; schedule(); }, READING_TIME);
  schedule();
}

// What to do next by itself, and after how long.
function nextStep() {
  if (drilling) return null;
  if (offline || !isPlaying()) return [look, RETRY];
  if (isCovered() || state.over || state.failure) return null;
  if (pause) return pause === "dispute" ? [goOn, 1.5 * pace() + 500] : null;
  if (byId("notice").textContent) return null;  // what was refused would only be refused again
  if (state.scene.mover !== state.seat) return [() => act("bot"), pace()];
  return state.moves.length === 1 && byId("play-forced").checked ? [() => makeMove(...state.moves[0]), pace()] : null;
}

function schedule() {
  clearTimeout(timer);
  const step = nextStep();
  if (step) timer = setTimeout(...step);
}

async function goOn() {
  const turn = state.turn, ended = pause;
  if (ended === "dispute") await gatherTiles(state.last.winning);
  if (turn !== state.turn || pause !== ended) return;
  pause = pauses.shift() ?? null;
  draw();
  schedule();
}

function draw() {
  const playing = isPlaying(), scene = playing && (pause && state.just_closed ? state.last : state.scene);
  const choosing = playing && !pause && state.moves.length > 0;
  const focused = document.activeElement === document.body || byId("game").contains(document.activeElement);
  byId("board").hidden = !playing;
  byId("waiting").hidden = playing;
  byId("hint").disabled = !(choosing && state.can_hint && state.moves.length > 1);
  byId("undo").disabled = !(playing && state.can_undo);
  byId("open-drills").disabled = !playing;
  byId("hint").title = byId("undo").title = state.practice ? "" : say("makesPractice");
  drawSide(scene);
  if (!playing) {
    for (const id of ["seats", "felt", "prompt", "own", "moment"]) byId(id).replaceChildren();
    return drawWaiting();
  }
  drawBoard(scene, choosing && !scene.naming);
  byId("board").classList.toggle("empty", Boolean(state.drill) && !state.drill.turn);
  byId("prompt").replaceChildren(...promptFor(scene, choosing).filter(Boolean));
  // The focus never lands on a move by itself, so that a stray key makes none.
  if (focused) (byId("prompt").querySelector("button.main") ?? byId("game")).focus({ preventScroll: true });
  if (byId("show-hints").checked && !byId("hint").disabled && !hint) giveHint();
}

const makeMove = (colour, position) => state.drill ? attempt(colour, position) : act("move", { colour, position });
const takeBack = () => act("undo");

const giveHint = () => inTurn(async () => {
  if (hint || byId("hint").disabled) return;
  try {
    const given = await ask("hint");
    await fetchState();
    if (given.turn === state.turn) hint = given;
    if (hint) draw();
  } catch (error) {
    (error.status ? refused : lostTouch)(error.message);
  }
});

function show(id) {
  if (!byId(id).open) byId(id).showModal();
  byId(id).scrollTop = 0;
  showSide(false);
}
