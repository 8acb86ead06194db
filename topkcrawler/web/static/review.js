// Keys, and the count, ranks and names of the ticked lines, for the review pages, which also work without them.
"use strict";

const FEWEST_ITEMS = 2;
const boxes = [...document.querySelectorAll(".outline [type=checkbox]")];
const form = document.querySelector(".review");
const rowOf = (field) => field.closest("li");

function count() {
  const ticked = boxes.filter((box) => box.checked).length;
  document.querySelector(".review .count").textContent = `${ticked} item${ticked === 1 ? "" : "s"}`;
  document.querySelector(".review [value=list]").disabled = ticked < FEWEST_ITEMS;
}

// The server names the lines that are ticked by hand. A name that the screen came with, or that was typed, stays.
let previewing;
async function update() {
  count();
  previewing?.abort();
  previewing = new AbortController();
  const body = new URLSearchParams(new FormData(form));
  const items = await fetch(form.dataset.preview, { method: "POST", body, signal: previewing.signal })
    .then((reply) => reply.json())
    .catch(() => undefined);
  if (!items) return;
  for (const box of boxes) {
    const item = items[box.value];
    const field = rowOf(box).querySelector("[type=text]");
    rowOf(box).querySelector(".its-rank").textContent = item?.rank ?? "";
    if (item && field.value === (field.dataset.given ?? "") && field.value !== item.name) {
      field.value = field.dataset.given = item.name;
      if (field === document.activeElement) field.select();
    }
  }
}

function currentBox() {
  return document.activeElement.closest(".outline .line")?.querySelector("[type=checkbox]");
}

function move(step) {
  const stops = [...document.querySelectorAll(".outline :is(summary, [type=checkbox])")].filter(
    (stop) => stop.matches("summary") || !stop.closest("details:not([open])"),
  );
  const place = stops.indexOf(currentBox() ?? document.activeElement);
  const next = place < 0 ? (stops.find((stop) => stop.checked) ?? stops[0]) : stops[place + step];
  next?.focus();
}

function tickAlike(box) {
  const alike = boxes.filter((other) => rowOf(other).dataset.look === rowOf(box).dataset.look);
  const tick = !alike.every((other) => other.checked);
  for (const other of alike) {
    other.checked = tick;
    other.closest("details")?.setAttribute("open", "");
  }
  update();
}

function editName(box) {
  box.checked = true;
  update();
  rowOf(box).querySelector("[type=text]").focus();
  document.activeElement.select();
}

// What a key does, or undefined where it is the browser's.
function actionOf(key, target) {
  const box = currentBox();
  if (target.matches("[type=text], [type=search]")) {
    // Enter ends the edit. It must not decide the page by accident.
    return box && (key === "enter" || key === "escape") ? () => box.focus() : undefined;
  }
  if (key === "enter" && target.matches("a, button, summary")) return undefined;
  if (boxes.length && (key === "j" || key === "arrowdown")) return () => move(1);
  if (boxes.length && (key === "k" || key === "arrowup")) return () => move(-1);
  if (box && key === "a") return () => tickAlike(box);
  if (box && key === "e") return () => editName(box);
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts").toLowerCase() === key,
  );
  return control && (() => control.click());
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
  const key = event.key.toLowerCase();
  const action = actionOf(key, event.target);
  if (!action) return;
  event.preventDefault();
  // A key that is held down would decide one page after another unseen.
  if (!event.repeat || ["j", "k", "arrowdown", "arrowup"].includes(key)) action();
});

if (form) {
  form.addEventListener("change", ({ target }) => target.matches("[type=checkbox]") && update());
  // The whole of a long page has thousands of fields for names, and nearly all are empty.
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
  addEventListener("pageshow", count);
  const first = boxes.find((box) => box.checked);
  if (first && first.getBoundingClientRect().top > 0.75 * innerHeight) first.scrollIntoView({ block: "center" });
}
