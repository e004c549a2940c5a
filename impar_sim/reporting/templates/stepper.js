// Steps through a game's scenes with the controls of stepper.html. `shown(step)` is called after each drawing.
function stepper({ names, scenes, viewer, you }, shown = () => {}) {
  const labels = seatLabels(names), now = () => Number(byId("step").value);

  function show(step, seat) {
    const at = Math.max(0, Math.min(scenes.length - 1, step));
    if (seat !== undefined) byId("viewer").value = seat;
    byId("step").value = at;
    byId("status").textContent = narrated(scenes[at], labels, you);
    byId("back").disabled = at === 0;
    byId("next").disabled = byId("skip").disabled = at === scenes.length - 1;
    const viewpoint = byId("viewer").value === "" ? null : Number(byId("viewer").value);
    byId("table").replaceChildren(drawnTable(scenes[at], names, viewpoint), drawnScores(scenes[at], labels));
    shown(at);
  }

  byId("skip").textContent = say("skip");
  byId("viewer").add(new Option(say("above"), ""));
  labels.forEach((label, seat) => byId("viewer").add(new Option(label, seat, false, seat === viewer)));
  byId("step").max = scenes.length - 1;
  byId("step").oninput = byId("viewer").onchange = () => show(now());
  byId("back").onclick = () => show(now() - 1);
  byId("next").onclick = () => show(now() + 1);
  byId("skip").onclick = () => show(scenes.findIndex((scene, at) => at > now() && (scene.closed || !scene.plays.length)));
  // Left and right step wherever the focus is: in the list of viewpoints they would show another seat's view.
  document.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(now() + move);
  };
  show(0);
  return show;
}
