// The server speaks UTC. The viewer reads and types times in their own zone.
const MINUTE = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const FORMATS = {
  minute: new Intl.DateTimeFormat("en-GB", MINUTE),
  second: new Intl.DateTimeFormat("en-GB", { ...MINUTE, second: "2-digit" }),
};
const UNITS = [["days", 86400], ["h", 3600], ["min", 60]];

export function age(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return `${Math.floor(seconds / size)} ${unit}`;
}

export function showLocalTimes(root) {
  for (const element of root.querySelectorAll("[datetime]")) {
    const local = FORMATS[element.dataset.style].format(new Date(element.getAttribute("datetime")));
    element.textContent = local + (element.dataset.then ?? "");
  }
}

export function useLocalTimeFields() {
  for (const field of document.querySelectorAll("input[type=datetime-local]")) {
    if (field.dataset.moment) {
      const moment = new Date(field.dataset.moment);
      field.value = new Date(moment - 60000 * moment.getTimezoneOffset()).toISOString().slice(0, 16);
    }
    field.form.addEventListener("formdata", ({ formData }) => {
      if (field.value) formData.set(field.name, new Date(field.value).toISOString());
    });
  }
}
