const $ = id => document.getElementById(id);
const cell = (tag, textContent, className = "") => Object.assign(document.createElement(tag), {textContent, className});

function show({advice, good, checks, color, depth, box}) {
  if ($("advice").textContent !== advice) $("advice").textContent = advice;
  $("advice").className = good ? "good" : "";
  $("pictures").hidden = !color;
  if (color) [$("color").src, $("depth").src] = [color, depth];
  for (const outline of document.querySelectorAll(".box")) {
    outline.hidden = !box;
    if (box) outline.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map(share => `${100 * share}%`).join(" ");
  }
  $("checks").replaceChildren(...checks.map(check => {
    const row = document.createElement("tr"), mark = check.passed ? "pass" : "fix";
    row.append(cell("td", mark, mark), cell("th", check.name), cell("td", check.finding), cell("td", check.remedy));
    return row;
  }));
}

async function refresh() {
  try {
    show(await (await fetch("sight", {signal: AbortSignal.timeout(5000)})).json());
  } catch {
    show({advice: "the gate does not answer: is `facegate calibrate aim` still running?", checks: []});
  }
  setTimeout(refresh, 100);
}
refresh();
