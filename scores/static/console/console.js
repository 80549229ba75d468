document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] select")) {
    target.form.requestSubmit();
  } else if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=event]")) box.checked = target.checked;
  } else if (target.matches("[data-limit]")) {
    const tooBig = target.files[0]?.size > Number(target.dataset.limit);
    target.setCustomValidity(tooBig ? target.dataset.tooBig : "");
    target.reportValidity();
  }
});

// A preset is another page, so what names the board goes along in its address.
document.addEventListener("click", ({ target }) => {
  const preset = target.closest(".presets a");
  if (!preset) return;
  const query = new URLSearchParams(preset.search);
  for (const name of ["slug", "name"]) query.set(name, document.getElementById(`id_${name}`).value);
  preset.search = query;
});

// A refresh replaces a wide table, which would jump back to its first column.
let scrolledTo = [];
const liveTables = () => [...document.querySelectorAll("#live .table")];
document.addEventListener("htmx:beforeSwap", () => (scrolledTo = liveTables().map((table) => table.scrollLeft)));
document.addEventListener("htmx:afterSwap", () => liveTables().forEach((table, at) => (table.scrollLeft = scrolledTo[at])));

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, requestConfig, target } = event.detail;
  if (new URL(xhr.responseURL).pathname.endsWith("/login/")) {
    event.preventDefault(); // the session has ended
    location.reload();
  } else if (requestConfig.verb === "get" && (target.matches(":active") || isInUse())) {
    event.preventDefault(); // or the click or selection that has begun meanwhile would be lost
  }
});

// The part of a page that refreshes itself is #live: see the template tag `refresh`.
const live = () => document.getElementById("live");
const LEEWAY_SECONDS = 4;
let refreshedAt = Date.now();
let failure = null;
let scope;

// A refresh would take a selection or the keyboard's focus away.
function isInUse() {
  const selection = getSelection();
  const isSelected = !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(live());
  return isSelected || live().querySelector(":focus-visible") !== null;
}

function mayRefresh() {
  return !document.hidden && !isInUse();
}

// Old content must not pass for live, whatever keeps it there. The notice floats, so nothing moves under a selection.
function showStaleness() {
  const notice = document.getElementById("stale");
  if (!notice) return;
  const interval = Number(live()?.dataset.refresh ?? Infinity);
  const isStale = Boolean(failure) || Date.now() - refreshedAt > (interval + LEEWAY_SECONDS) * 1000;
  notice.hidden = !isStale;
  live()?.classList.toggle("stale", isStale);
  if (!isStale) return;
  const cause = isInUse() ? "Refreshing is paused while you select something here." : failure ?? "The server has not answered.";
  const text = `${cause} This page is as it was at ${new Date(refreshedAt).toISOString().slice(11, 19)} UTC.`;
  if (notice.textContent !== text) notice.textContent = text;
}
setInterval(showStaleness, 1000);

for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail: { xhr } }) => {
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    const isExplained = [403, 404, 503].includes(xhr.status);
    failure = (isExplained && page.querySelector("h1")?.textContent.replace(/\.?$/, ".")) || "This page cannot refresh.";
    showStaleness();
  });
}

document.addEventListener("htmx:beforeSwap", () => (scope = live()?.dataset.scope));
document.addEventListener("htmx:afterSwap", () => {
  [refreshedAt, failure] = [Date.now(), null];
  showStaleness();
  // What surrounds #live, such as a toolbar, was made for its old `data-scope`.
  if (live()?.dataset.scope !== scope) location.reload();
});

// A second click would replace the reply to the first, which may be the only one to show a key.
const REPEAT_SECONDS = 10;
let postedAt = 0;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.defaultPrevented) return;
  if (Date.now() - postedAt < REPEAT_SECONDS * 1000) event.preventDefault();
  else postedAt = Date.now();
});

addEventListener("pageshow", () => {
  postedAt = 0;
  // After Back, a picker would still name the page that it led to.
  for (const form of document.querySelectorAll("[data-submit-on-change]")) {
    for (const option of form.querySelectorAll("option")) option.selected = option.defaultSelected;
  }
  const marked = document.querySelector("tr.marked");
  if (marked?.getBoundingClientRect().bottom > innerHeight) marked.scrollIntoView({ block: "center" });
});

// A picker searches on the server, a page at a time: see console/parts/picker.html.
const TYPING_MS = 150;
let typing, lastSearch;

async function loadChoices(picker, after = "") {
  const list = picker.querySelector(".choices");
  const address = new URL(picker.dataset.source, location);
  address.searchParams.set("q", picker.querySelector("[type=search]").value);
  address.searchParams.set("after", after);
  const search = (lastSearch = Symbol());
  const reply = await fetch(address, { signal: AbortSignal.timeout(20_000) }).catch(() => null);
  if (reply?.redirected) return location.reload(); // the session has ended
  const html = reply?.ok ? await reply.text() : '<p class="quiet">The list cannot be loaded. Try again.</p>';
  if (search !== lastSearch) return;
  if (!after) list.replaceChildren();
  list.querySelector(".more")?.remove();
  const shown = list.childElementCount;
  list.insertAdjacentHTML("beforeend", html);
  if (after) list.children[shown].focus();
}

function pick(picker, choice) {
  picker.open = false;
  if (picker.dataset.addsTo) {
    const field = document.getElementById(picker.dataset.addsTo);
    const listed = field.value.split(",").map((word) => word.trim());
    field.value = [...new Set([...listed, choice.dataset.key])].filter(Boolean).join(", ");
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return;
  }
  const form = picker.closest("form");
  const query = new URLSearchParams(new FormData(form));
  for (const other of form.querySelectorAll(".picker > [name]")) query.delete(other.name);
  if (choice.value) query.set(picker.querySelector("[name]").name, choice.value);
  location.search = query;
}

document.addEventListener("toggle", ({ target }) => {
  if (!target.matches(".picker[open]")) return;
  const menu = target.querySelector(".menu");
  menu.style.translate = "";
  menu.style.translate = `${Math.min(0, document.documentElement.clientWidth - 16 - menu.getBoundingClientRect().right)}px`;
  target.querySelector("[type=search]").focus();
  loadChoices(target);
}, true);

document.addEventListener("input", ({ target }) => {
  const picker = target.closest(".picker");
  if (!picker) return;
  clearTimeout(typing);
  typing = setTimeout(() => loadChoices(picker), TYPING_MS);
});

document.addEventListener("click", ({ target }) => {
  const [picker, button] = [target.closest(".picker"), target.closest(".picker button")];
  for (const other of document.querySelectorAll(".picker[open]")) if (other !== picker) other.open = false;
  if (button?.dataset.after) loadChoices(picker, button.dataset.after);
  else if (button) pick(picker, button);
});

document.addEventListener("keydown", async (event) => {
  const picker = event.target.closest(".picker[open]");
  if (picker && event.key === "Escape") {
    picker.open = false;
    picker.querySelector("summary").focus();
  } else if (picker && event.key === "Enter" && event.target.matches("input")) {
    event.preventDefault();
    clearTimeout(typing);
    await loadChoices(picker); // or Enter would pick from the list for an earlier text
    const choices = [...picker.querySelectorAll("[data-key]")];
    (choices.find((choice) => choice.dataset.key === event.target.value) ?? choices[0])?.click();
  }
});
