// The page works without this. It marks the selected event, keeps the page still, and adds the arrow keys.
"use strict";
const boxOf = (panel) => document.querySelector(`a.box[href="#${panel.id}"]`);
const panelOf = (link) => document.getElementById(link.getAttribute("href").slice(1));

function select(panel) {
  const schedule = panel.closest(".schedule");
  schedule.classList.add("scripted");
  schedule.querySelectorAll(".selected").forEach((element) => element.classList.remove("selected"));
  panel.classList.add("selected");
  boxOf(panel).classList.add("selected");
}

// The nearest box in a direction, by preference in the same lane or row.
function neighbour(box, [along, across, sign]) {
  const offset = (other, axis) => other.dataset[axis] - box.dataset[axis];
  const distance = (other) =>
    sign * offset(other, along) * (along === "row" ? 1 : 1e4) +
    Math.abs(offset(other, across)) * (along === "row" ? (other.matches(".fold") ? 0 : 1e4) : 1);
  return [...box.closest("svg").querySelectorAll("a.box")]
    .filter((other) => sign * offset(other, along) > 0)
    .sort((a, b) => distance(a) - distance(b))[0];
}

const directions = {
  ArrowDown: ["row", "lane", 1],
  ArrowUp: ["row", "lane", -1],
  ArrowRight: ["lane", "row", 1],
  ArrowLeft: ["lane", "row", -1],
};

document.querySelectorAll(".panel.first").forEach((panel) => {
  select(panel);
  const chart = boxOf(panel).closest(".chart");
  chart.scrollLeft = boxOf(panel).getBoundingClientRect().left - chart.getBoundingClientRect().left - chart.clientWidth / 2;
});
document.addEventListener("focusin", ({ target }) => target.matches("a.box") && select(panelOf(target)));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a.box, .choices a");
  if (!link) return;
  event.preventDefault();
  select(panelOf(link));
  boxOf(panelOf(link)).focus();
});
document.addEventListener("keydown", (event) => {
  if (!event.target.matches("a.box") || !(event.key in directions) || event.altKey) return;
  event.preventDefault();
  neighbour(event.target, directions[event.key])?.focus();
});
