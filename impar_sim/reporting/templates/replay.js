"use strict";
const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);

// One step for each deal and each play. A tile is [colour, value].
const steps = [];
const totals = game.seats.map(() => 0);
game.rounds.forEach((round, number) => {
  const racks = round.racks.map((rack) => [...rack].sort((a, b) => a[0] - b[0] || a[1] - b[1]));
  const add = (text, seat, plays, closes) =>
    steps.push({ text, seat, plays, closes, racks: [...racks], totals: [...totals], undealt: round.undealt });
  const opener = round.disputes[0].plays[0].seat;
  add(`Round ${number + 1} is dealt. Seat ${opener} leads.`, opener, [], true);
  round.disputes.forEach((dispute, count) => dispute.plays.forEach((play, turn) => {
    const [colour, value] = play.tile;
    const closes = turn === dispute.plays.length - 1;
    racks[play.seat] = racks[play.seat].filter((tile) => tile[0] !== colour || tile[1] !== value);
    let text = `Round ${number + 1}, dispute ${count + 1}: seat ${play.seat} plays ${game.colours[colour]} ${value}`;
    text += play.names === null ? "." : ` and names ${game.colours[play.names]}.`;
    if (closes) {
      totals[dispute.winner] += dispute.points;
      text += ` Seat ${dispute.winner} takes the dispute and scores ${dispute.points}.`;
    }
    add(text, closes ? dispute.winner : play.seat, dispute.plays.slice(0, turn + 1), closes);
  }));
});
steps.at(-1).text += ` ${game.ending}`;

function element(tag, kind, ...children) {
  const made = document.createElement(tag);
  made.className = kind;
  made.append(...children);
  return made;
}

function drawn([colour, value], hidden) {
  const cue = element("small", "", "RYGBPO"[colour] + "●▲■◆★✚"[colour]);
  const tile = element("span", `tile c${colour}${hidden ? " back" : ""}`, hidden ? "?" : String(value), cue);
  tile.setAttribute("role", "img");
  tile.setAttribute("aria-label", `${game.colours[colour]} ${hidden ? "hidden" : value}`);
  return tile;
}

function row(title, tiles, played, active) {
  const parts = [element("div", "who", title), element("div", ""), element("div", "rack", ...tiles)];
  return element("div", active ? "seat active" : "seat", ...parts, element("div", "played", ...played));
}

function show(index) {
  const at = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[at];
  const eyes = byId("eyes").value;
  byId("step").value = at;
  byId("status").textContent = step.text;
  byId("back").disabled = at === 0;
  byId("next").disabled = byId("skip").disabled = at === steps.length - 1;
  const named = (seat) => step.plays
    .filter((play) => play.seat === seat && play.names !== null)
    .map((play) => `, named ${game.colours[play.names]}`).join("");
  const rows = game.seats.map((name, seat) => row(
    `Seat ${seat}: ${name}${named(seat)}. Points: ${step.totals[seat]}`,
    step.racks[seat].map((tile) => drawn(tile, eyes === String(seat))),
    step.plays.filter((play) => play.seat === seat).map((play) => drawn(play.tile, false)),
    seat === step.seat,
  ));
  if (eyes === "" && step.undealt.length) rows.push(row("Undealt", step.undealt.map((tile) => drawn(tile, false)), []));
  byId("table").replaceChildren(...rows);
}

const now = () => Number(byId("step").value);
game.seats.forEach((_, seat) => byId("eyes").add(new Option(`as seat ${seat}`, seat, false, seat === game.eyes)));
byId("step").max = steps.length - 1;
byId("step").oninput = byId("eyes").onchange = () => show(now());
byId("back").onclick = () => show(now() - 1);
byId("next").onclick = () => show(now() + 1);
byId("skip").onclick = () => show(steps.findIndex((step, index) => index > now() && step.closes));
document.onkeydown = (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (move && !event.target.matches("input, select")) show(now() + move);
};
show(0);
