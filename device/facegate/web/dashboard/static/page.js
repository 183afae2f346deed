// Keeps the page live by fetching it again. The server does all of the rendering and escaping.
import { patch, showUnknown } from "./patch.js";
import { age, showLocalTimes, useLocalTimeFields } from "./times.js";

const REFRESH_MS = 2000;
const TIMEOUT_MS = 5000;

let answeredAt = Date.now();

async function refresh() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.redirected || response.status === 404) return location.reload(); // signed out, or no longer kept
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    showLocalTimes(fresh);
    document.title = fresh.title;
    patch(document.body, fresh.body);
    answeredAt = Date.now();
  } catch {
    showUnknown(document);
    document.getElementById("stale-age").textContent = age((Date.now() - answeredAt) / 1000);
    document.getElementById("stale").hidden = false;
  }
  setTimeout(refresh, REFRESH_MS);
}

showLocalTimes(document);
useLocalTimeFields();
setTimeout(refresh, REFRESH_MS);
