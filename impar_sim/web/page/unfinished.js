// The list of unfinished games, under the form for a new one.
function progressInWords({ progress, moves }) {
  if (!progress) return sayCount("{count} move made.", "{count} moves made.", moves);  // release 3 kept no more
  const points = sayCount("{count} point", "{count} points", progress.points);
  return say("Round {round}, dispute {dispute}. You have {points}.",
    { round: progress.round + 1, dispute: progress.dispute + 1, points });
}

// Its first press only asks for a second.
function removeButton(number) {
  const remove = button(say("Remove"), () => {
    remove.textContent = say("Yes, remove game {number}", { number });
    remove.onclick = () => removeGame(number);
  }, "remove");
  return remove;
}

async function removeGame(number) {
  if (await isGranted("remove", { number })) ask("choices").then(drawUnfinished, showError);
}

function drawnUnfinished(game) {
  const number = game.number;
  const blanks = { number, day: dayOf(game.played), opponents: opponentsInWords(game.bots) };
  const { length, changes } = toldOf(game);
  const notes = [progressInWords(game), length, changes && `${changes}.`, number === state.number && say("It is on the table.")];
  const isStopped = game.lacks_rules || (number === state.number && Boolean(state.stopped));
  const resume = !isStopped && button(say("Go on"), () => sendChoice("resume", { number }), "resume");
  return element("li", "", line(
    element("strong", "", say("Game {number}, {day}, against {opponents}.", blanks)),
    element("div", "note", notes.filter(Boolean).join(" ")),
    game.needs && element("div", "needs", ...withFlagsWhole(game.needs)),
    element("nav", "", resume, removeButton(number))));
}

// A word on the files that are damaged, or that a later release wrote. It is "" if there are none.
function drawnUnreadable(files) {
  if (files.length === 0) return "";
  return element("p", "needs", say("These files cannot be read, and are left as they are: {files}.", { files: allOf(files) }));
}

function drawUnfinished({ unfinished, unreadable }) {
  byId("unfinished").replaceChildren(drawnUnreadable(unreadable));
  if (unfinished.length === 0) return;
  byId("unfinished").append(
    element("h3", "", say("Unfinished games")), element("ul", "games", ...unfinished.map(drawnUnfinished)));
}
