// Keys and a switch of style. The page reads the same without them.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const stops = all(".step:not(.idle), #script");
const problems = all(".problem");

// What was last gone to, for as long as it is on view. The end of a page cannot scroll to the top.
let visited = null;

function isOnView(element) {
  const box = element.getBoundingClientRect();
  return box.top < innerHeight && box.bottom > 0;
}

function currentOf(elements) {
  if (elements.includes(visited) && isOnView(visited)) return elements.indexOf(visited);
  return elements.findLastIndex((element) => element.getBoundingClientRect().top < 40);
}

function markCurrent() {
  const id = stops[currentOf(stops)]?.id;
  const old = document.querySelector("nav [aria-current]");
  const link = document.querySelector(`nav a[href="#${id}"]`);
  if (link === old) return;
  old?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "step");
  const list = document.querySelector("nav ol");
  if (link) list.scrollTop = link.offsetTop - list.offsetTop - list.clientHeight / 2;
}

function goTo(element) {
  if (!element) return;
  visited = element;
  location.replace(`#${element.id}`);
  element.scrollIntoView();
  markCurrent();
}

function toggleFolds() {
  const folds = all(".listing details");
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
}

const actions = {
  j: () => goTo(stops[currentOf(stops) + 1]),
  k: () => goTo(stops[currentOf(stops) - 1]),
  p: () => goTo(problems[(currentOf(problems) + 1) % problems.length]),
  u: toggleFolds,
};

addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.altKey && !event.metaKey) actions[event.key]?.();
});
addEventListener("hashchange", () => {
  visited = document.querySelector(":target");
  markCurrent();
});
for (const type of ["wheel", "touchmove"]) addEventListener(type, () => (visited = null));
addEventListener("scroll", markCurrent);

const styleButton = document.getElementById("style");
let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
const labelStyleButton = () => (styleButton.textContent = isDark ? "Light" : "Dark");
styleButton.addEventListener("click", () => {
  isDark = !isDark;
  document.documentElement.className = isDark ? "dark" : "light";
  labelStyleButton();
});
labelStyleButton();
styleButton.hidden = document.getElementById("keys").hidden = false;
