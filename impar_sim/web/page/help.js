// How to play. The server words it from the rules in force.
function drawnExample(dispute) {
  const [colour, value] = dispute.plays.find((play) => play.seat === dispute.winning).tile;
  const caption = say("Here, in the order of play, the {colour} {value} takes it and scores {points}.",
    { colour: colourName(colour), value, points: dispute.stake });
  return line(drawnRun(dispute), caption);
}

const drawnLesson = ({ text, example }) => element("li", "", text, example && drawnExample(example));

async function drawLessons() {
  try {
    const { lessons } = await ask("lessons");
    byId("lessons").replaceChildren(...lessons.map(drawnLesson));
  } catch (error) {
    byId("lessons").replaceChildren(error.message);
  }
  // The example comes once the referee is ready.
  if (byId("help").open && (offline || !state?.scene)) setTimeout(drawLessons, RETRY);
}

function openHelp() {
  byId("lessons").replaceChildren();
  showDialog("help");
  drawLessons();
}
