// The page works without this. It marks the selected event, closes the folds, and makes each chart one tab stop.
"use strict";
const boxOf = (link) => document.querySelector(`a.box[href="${link.getAttribute("href")}"]`);
const isShown = (element) => element.getBoundingClientRect().width > 0;

function select(box) {
  const schedule = box.closest(".schedule"), event = document.querySelector(box.getAttribute("href"));
  schedule.querySelector("a.box.selected")?.setAttribute("tabindex", -1);
  schedule.querySelectorAll(".selected").forEach((element) => element.classList.remove("selected"));
  [box, event, event.parentElement].forEach((element) => element.classList.add("selected"));
  box.setAttribute("tabindex", 0);
}

function setOpen(inside, isOpen) {
  inside.classList.toggle("open", isOpen);
  document.querySelectorAll(`[aria-controls="${inside.id}"]`).forEach((fold) => fold.setAttribute("aria-expanded", isOpen));
}

// Scrolls only the chart: by whole lanes, and to below their headings.
function reveal(box, centred) {
  const chart = box.closest(".chart"), lanes = chart.querySelector(".lanes");
  const inside = box.closest(".inside");
  if (inside) setOpen(inside, true);
  const width = lanes.firstElementChild.offsetWidth, lane = +box.dataset.lane;
  const others = Math.max(0, Math.floor(chart.clientWidth / width) - 1);
  const wanted = centred ? (lane - Math.ceil(others / 2)) * width : chart.scrollLeft;
  chart.scrollLeft = Math.min(Math.max(wanted, (lane - others) * width), lane * width);
  const own = box.getBoundingClientRect(), top = chart.getBoundingClientRect().top;
  const above = own.top - top - lanes.offsetHeight - 24, below = own.bottom - top - chart.clientHeight + 40;
  chart.scrollTop += centred ? (above + below) / 2 : Math.min(Math.max(0, below), above);
}

function goTo(box, centred) {
  reveal(box, centred);
  box.focus({ preventScroll: true });
  select(box);
  box.closest(".chart").scrollIntoView({ block: "nearest" });
}

// The nearest box in a direction, by preference in the same lane or row.
function neighbour(box, [along, across, sign]) {
  const offset = (other, axis) => other.dataset[axis] - box.dataset[axis];
  const distance = (other) =>
    sign * offset(other, along) * (along === "row" ? 1 : 1e4) + Math.abs(offset(other, across)) * (along === "row" ? 1e4 : 1);
  return shownBoxes(box).filter((other) => sign * offset(other, along) > 0).sort((a, b) => distance(a) - distance(b))[0];
}

const shownBoxes = (box) => [...box.closest(".chart").querySelectorAll("a.box")].filter(isShown);
const ownLane = (box) => shownBoxes(box).filter((other) => other.dataset.lane === box.dataset.lane);
const moves = {
  ArrowDown: (box) => neighbour(box, ["row", "lane", 1]),
  ArrowUp: (box) => neighbour(box, ["row", "lane", -1]),
  ArrowRight: (box) => neighbour(box, ["lane", "row", 1]),
  ArrowLeft: (box) => neighbour(box, ["lane", "row", -1]),
  Home: (box) => ownLane(box).at(0),
  End: (box) => ownLane(box).at(-1),
};

function activate(link) {
  const inside = document.getElementById(link.getAttribute("aria-controls"));
  if (inside) setOpen(inside, !inside.classList.contains("open"));
  goTo(boxOf(link), !link.matches(".box"));
}

// That of the finding which has the focus, or else of the first that is open.
function jumpFrom(element) {
  const own = element.closest(".finding")?.querySelector(".jump");
  const jump = own ?? document.querySelector("section.finding .jump, details[open] .jump");
  jump?.closest("details")?.setAttribute("open", "");
  if (jump) activate(jump);
}

document.querySelectorAll(".shortcuts").forEach((text) => (text.hidden = false));
document.querySelectorAll(".schedule").forEach((schedule) => schedule.classList.add("scripted"));
document.querySelectorAll("a.box").forEach((box) => box.setAttribute("tabindex", -1));
document.querySelectorAll(".inside").forEach((inside) => setOpen(inside, false));
document.querySelectorAll(".jump").forEach((jump) => {
  const box = boxOf(jump), folded = jump.closest("details:not([open])");
  select(box);
  if (folded) folded.addEventListener("toggle", () => reveal(box, true), { once: true });
  else reveal(box, true);
});

document.addEventListener("keyup", ({ key, target }) => key === "Tab" && target.matches("a.box") && goTo(target));
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || !boxOf(link)) return;
  event.preventDefault();
  activate(link);
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "c" || key === "C") jumpFrom(target);
  else if (!target.matches("a.box")) return;
  else if (key === "Enter" || key === " ") activate(target);
  else if (key in moves) goTo(moves[key](target) ?? target);
  else return;
  event.preventDefault();
});
