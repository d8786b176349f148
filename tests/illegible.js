// Evaluates to a list of what can't be read on the open page.
(() => {
  const faults = [];
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(
    (element) => element.checkVisibility() && element.getBoundingClientRect().width && element.textContent.trim());
  const check = (selector, fault, applies) =>
    shown(selector).filter(applies).forEach((element) => faults.push(`${fault}: ${element.textContent.slice(0, 60)}`));
  const overhangs = (element, holder) => {
    const own = element.getBoundingClientRect(), room = holder.getBoundingClientRect();
    return own.left < room.left - 1 || own.right > room.right + 1;
  };
  const lines = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return new Set([...range.getClientRects()].map((box) => Math.round(box.bottom / 8))).size;
  };
  const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
  const ground = (element) => {
    const rect = element.matches("text") && element.parentElement.querySelector(":scope > rect");
    if (rect && element.closest(".box, .node")) return getComputedStyle(rect).fill;
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(element.parentElement) : colour;
  };
  const contrast = (element) => {
    const ratio = luminance(getComputedStyle(element)[element.matches("text") ? "fill" : "color"]) / luminance(ground(element));
    return Math.max(ratio, 1 / ratio);
  };

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than the screen");
  check("td, th, mark, p, li, dd", "off the screen", (element) => overhangs(element, document.body));
  check("td, th", "a few letters a line", (cell) => lines(cell) > 2 && cell.innerText.length / lines(cell) < 6);
  check("text", "tiny", (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < 11);
  check("svg:not(.sequence) text", "cut off", (text) => overhangs(text, text.closest("svg")));
  check(":is(.box, .node) text", "outside its box", (text) => overhangs(text, text.parentElement.querySelector("rect")));
  check("text, p, td, mark, a:not(.box), .lanes :is(span, small)", "faint", (element) => contrast(element) < 4.5);
  return faults;
})();
