// Draws the view that the server gives. Every text goes in as text, never as markup.
const POLL_MS = 100;
const LOST_MS = 1500; // without an answer from the server
const RELOAD_MS = 5000; // a second reload would cancel the first
const OUT_OF_SERVICE = { instruction: "out_of_service", face: null, progress: null };
const FACE_SCALE = [0.3, 1.8]; // beyond these the outline would vanish, or lie outside its panel

const find = (selector) => document.querySelector(selector);
const { edition, languages, leftAfterMs, unusedAfterMs } = JSON.parse(find("#settings").textContent);
const buttons = document.querySelectorAll("nav button");
const unattended = (instruction) => instruction === "idle" || instruction === OUT_OF_SERVICE.instruction;

let language = languages[0];
let instruction = OUT_OF_SERVICE.instruction;
let languageTimer;
let lostTimer;

function speak(chosen) {
  language = chosen;
  Object.assign(document.documentElement, { lang: chosen.tag, dir: chosen.direction });
  document.title = chosen.texts.title;
  find("#outline").setAttribute("aria-label", chosen.texts.outline);
  find("nav").setAttribute("aria-label", chosen.texts.languages);
  find("#progress-label").textContent = chosen.texts.progress;
  buttons.forEach((button) => button.setAttribute("aria-pressed", button.lang === chosen.tag));
  announce();
}

// A screen reader speaks each write to the live region, so only a change is written.
function announce() {
  const text = language.texts[instruction];
  if (find("h1").textContent !== text) find("h1").textContent = text;
}

function keepLanguage(milliseconds) {
  clearTimeout(languageTimer);
  if (unattended(instruction)) languageTimer = setTimeout(speak, milliseconds, languages[0]);
}

function instruct(next) {
  const previous = instruction;
  instruction = next;
  for (const pictogram of document.querySelectorAll(".pictogram")) {
    pictogram.toggleAttribute("hidden", pictogram.dataset.for !== next);
  }
  if (previous === "done") speak(languages[0]);
  if (!(unattended(previous) && unattended(next))) keepLanguage(leftAfterMs);
  announce();
}

function draw({ instruction: next, face, progress }) {
  if (next !== instruction) instruct(next);
  find("#capture").hidden = !face && progress === null;
  find("#face").toggleAttribute("hidden", !face);
  if (face) {
    const { width, height } = find("#outline").viewBox.baseVal;
    const scale = Math.min(Math.max(face.size, FACE_SCALE[0]), FACE_SCALE[1]);
    find("#face").style.transform = `translate(${(face.x * width) / 2}px, ${(face.y * height) / 2}px) scale(${scale})`;
  }
  find("#progress").hidden = progress === null;
  find("#bar").setAttribute("aria-valuenow", Math.round(100 * progress));
  find("#fill").style.width = `${100 * progress}%`;
}

async function poll() {
  let reloading = false;
  try {
    const view = await (await fetch("view", { signal: AbortSignal.timeout(LOST_MS) })).json();
    if (!view.edition) return;
    if (view.edition !== edition) {
      reloading = true;
      return location.reload();
    }
    draw(view);
    clearTimeout(lostTimer);
    lostTimer = setTimeout(draw, LOST_MS, OUT_OF_SERVICE);
  } catch {
    // lostTimer is running.
  } finally {
    setTimeout(poll, reloading ? RELOAD_MS : POLL_MS);
  }
}

buttons.forEach((button, index) =>
  button.addEventListener("click", () => {
    speak(languages[index]);
    keepLanguage(unusedAfterMs);
  }),
);
speak(language);
poll();
