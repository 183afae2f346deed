// Makes the page on show match a fresh copy by changing only what differs, so focus, selection, scroll and typing stay.
const HOLD_MS = 15000; // after the last key or pointer; a mouse that was left on a list does not freeze it for ever

let activeAt = -Infinity;
for (const type of ["keydown", "pointermove", "pointerdown", "wheel", "focusin", "selectionchange"]) {
  document.addEventListener(type, () => (activeAt = performance.now()), { capture: true, passive: true });
}

const active = () => performance.now() - activeAt < HOLD_MS;
const selected = (node) => !getSelection().isCollapsed && getSelection().containsNode(node, true);
const holdsUser = (node) => node.contains(document.activeElement) || selected(node);

export function showUnknown(root) {
  for (const state of root.querySelectorAll(".state:not([data-state=retired])")) {
    state.textContent = state.dataset.state = "unknown";
  }
}

export function patch(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    const held = active() && selected(shown) && !shown.parentElement.matches(".state");
    if (shown.data !== fresh.data && !held) shown.data = fresh.data;
  } else if (!shown.isEqualNode(fresh)) {
    patchAttributes(shown, fresh);
    patchChildren(shown, fresh);
  }
}

function patchAttributes(shown, fresh) {
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

// A child is matched by its id, or else as the next one of its kind.
function patchChildren(shown, fresh) {
  const kind = (node) => {
    const id = node.getAttribute?.("id");
    return id ? `#${id}` : `${node.nodeName} ${node.getAttribute?.("name")}`;
  };
  const spare = Map.groupBy(shown.childNodes, kind);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(kind(node))?.shift();
    if (match) patch(match, node);
    return match ?? node;
  });
  const gone = [...spare.values()].flat();
  if (shown.hasAttribute("data-list") && active() && (shown.matches(":hover") || holdsUser(shown))) {
    // No row may slide under a finger that is about to mark or tick another.
    gone.filter((node) => node.nodeType === Node.ELEMENT_NODE).forEach(showUnknown);
    shown.append(...wanted.filter((node) => node.parentNode !== shown));
  } else {
    gone.forEach((node) => node.remove());
    arrange(shown, wanted);
  }
}

// Moving a node takes the focus and the selection from it, so the others move around that one.
function arrange(parent, wanted) {
  const fixed = wanted.find((node) => node.parentNode === parent && holdsUser(node));
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next || node === fixed) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
