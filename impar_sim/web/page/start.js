// The controls, and the first look at the table.
byId("hint").onclick = giveHint;
byId("undo").onclick = takeBack;
byId("open-side").onclick = () => showSide(!sideCovers());
byId("open-help").onclick = openHelp;
byId("open-new").onclick = openNew;
byId("open-drills").onclick = () => openDrills();
byId("open-summary").onclick = openSummary;
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  dialog.onclose = look;
}
document.onvisibilitychange = window.onfocus = () => document.hidden || look();

// The second click of a double click would land on whatever came next.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("#game button, #undo, #deal")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

document.onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.key === "Escape" && sideCovers()) showSide(false);
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey || isCovered()) return;
  const buttons = [...byId("game").querySelectorAll("button")], at = buttons.indexOf(document.activeElement);
  if (event.key === "ArrowRight") buttons[(at + 1) % buttons.length]?.focus();
  if (event.key === "ArrowLeft") buttons.at(Math.max(at, 0) - 1)?.focus();
  if (event.key.toLowerCase() === "h") byId("hint").click();
};

const firstVisit = remembered("language") === null;
recallSettings();
applySettings();
resumeDrills();
if (firstVisit) openHelp();
