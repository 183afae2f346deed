const $ = id => document.getElementById(id);
const part = (tag, textContent, className = "") => Object.assign(document.createElement(tag), {textContent, className});
const PATIENCE_MS = 3000;
let lastCause = "";

function show({state, heading, advice, checks, color, depth, box}) {
  for (const [id, text] of [["heading", heading], ["advice", advice]]) {
    if ($(id).textContent !== text) $(id).textContent = text;  // or a screen reader would repeat it
  }
  $("banner").className = state;
  $("pictures").hidden = !color;
  if (color) [$("color").src, $("depth").src] = [color, depth];
  for (const outline of document.querySelectorAll(".box")) {
    outline.hidden = !box;
    if (box) outline.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map(share => `${100 * share}%`).join(" ");
  }
  $("checks").replaceChildren(...checks.map(check => {
    const row = part("li", ""), words = part("span", ""), mark = check.passed ? "pass" : "fix";
    words.append(part("b", check.name), `: ${check.finding}`);
    row.append(part("span", mark, mark), words);
    return row;
  }));
}

async function refresh() {
  try {
    const sight = await (await fetch("sight", {signal: AbortSignal.timeout(PATIENCE_MS)})).json();
    lastCause = sight.color ? "" : ` Its last message: ${sight.advice}`;
    show(sight);
  } catch {
    const advice = `the gate does not answer: aiming has ended, or the connection is lost.${lastCause}`;
    show({state: "", heading: "No picture", advice, checks: []});
  }
  setTimeout(refresh, 100);
}
refresh();
