// Keeps a board's page up to date. The server renders everything; this fetches it again and moves the rows.
"use strict";

const TIMEOUT_MS = 8_000;
const LONGEST_BACKOFF_MS = 60_000;
const LATE_AFTER_MS = 10_000;
const TYPING_PAUSE_MS = 250;

const page = document.getElementById("page");
const connection = document.getElementById("connection");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

let updatedAt = Date.now();
let dueAt = updatedAt + interval();
let failures = 0;
let timer;
let isFetching = false;
let visit = 0; // grows when the address changes without a reload

function interval() {
  return page.dataset.refresh * 1000;
}

function schedule() {
  clearTimeout(timer);
  if (!document.hidden && !isFetching) timer = setTimeout(refresh, dueAt - Date.now());
}

// A token arrives in the fragment, which no server is sent. It moves to the history's state, which lasts
// through a reload, so that the address can be shared without it.
function token() {
  return history.state?.token;
}

function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) history.replaceState({ token: given }, "", location.pathname + location.search);
  return given;
}

async function load(address, exact = false) {
  if (!exact) address.searchParams.set("exact", "false");
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  const response = await fetch(address, { cache: "no-cache", credentials: "omit", headers, signal });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const player = response.headers.get("Leaderboard-Player");
  if (player) markOwn(fresh, decodeURIComponent(player));
  return [response, fresh];
}

function markOwn(fresh, player) {
  for (const row of fresh.querySelectorAll(".players [data-rank]")) {
    if (row.dataset.key === player) row.classList.add("own");
  }
  const link = fresh.getElementById("own-row");
  if (!link) return;
  const parameters = new URLSearchParams(link.getAttribute("href"));
  parameters.set("player", player);
  link.setAttribute("href", `?${parameters}`);
  link.hidden = false;
}

// A browser would not send the token with a link, so the script follows it.
async function openAddress() {
  const mine = ++visit;
  clearTimeout(timer);
  const [response, fresh] = await load(new URL(location), true).catch(() => []);
  if (mine !== visit) return;
  document.body.classList.remove("opening");
  if (fresh?.getElementById("page")) {
    page.replaceChildren();
    show(fresh, false);
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    showChosenRow();
    updatedAt = Date.now();
  }
  dueAt = Date.now() + (response ? interval() : 1000);
  schedule();
}

function go(address) {
  if (!token()) return location.assign(address);
  history.pushState(history.state, "", address);
  openAddress();
}

function showChosenRow() {
  if (window === top) page.querySelector("section tr[aria-current]")?.scrollIntoView({ block: "center" });
}

async function refresh() {
  // After a time in the background, or asleep, the rows are old until the reply comes.
  if (Date.now() - dueAt > LATE_AFTER_MS) showNotLive("Updating");
  isFetching = true;
  const [address, mine] = [new URL(location), visit];
  for (const name of ["q", "family", "find"]) address.searchParams.delete(name);
  const [response, fresh] = await load(address).catch(() => []);
  isFetching = false;
  if (mine !== visit) return schedule();

  // A refusal is shown too: a board that may no longer be read must leave the screen.
  if ([200, 401, 404].includes(response?.status) && fresh.getElementById("page")) {
    show(fresh, !reducedMotion.matches);
    failures = 0;
    updatedAt = Date.now();
    dueAt = updatedAt + interval();
  } else {
    showNotLive("Reconnecting");
    failures += 1;
    const backoff = Math.min(interval() * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
    const asked = Number(response?.headers.get("Retry-After")) * 1000 || 0;
    // At random, so that a crowd does not return all at once.
    dueAt = Date.now() + Math.max(backoff, asked) * (1 + Math.random() / 4);
  }
  schedule();
}

function showNotLive(activity) {
  if (page.querySelector(".notice")) return; // it says so itself
  const time = new Date(updatedAt).toLocaleTimeString([], { timeStyle: "short" });
  const text = `Not live. Last updated at ${time}. ${activity}…`;
  if (connection.textContent !== text) connection.textContent = text;
  document.body.classList.add("stale");
}

function show(fresh, animated) {
  const before = new Map(rows().map((row) => [row, { top: row.offsetTop, score: scoreOf(row) }]));
  document.title = fresh.title;
  document.body.classList.remove("stale");
  connection.textContent = "";
  update(page, fresh.getElementById("page"));
  if (animated) animate(before);
}

function rows() {
  return [...page.querySelectorAll("tr[data-rank]")];
}

function scoreOf(row) {
  return row.querySelector(".score").textContent;
}

// Makes `node` like `fresh`, keeping the elements that stay, and with them the focus and loaded avatars.
function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.matches("details[open], .search")) return; // the visitor is choosing
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }

  const present = childrenByKey(node);
  const wanted = childrenByKey(fresh);
  for (const [key, child] of present) if (!wanted.has(key)) child.remove();
  let next = node.firstChild;
  for (const [key, freshChild] of wanted) {
    const child = present.get(key) ?? freshChild;
    if (child === next) next = next.nextSibling;
    else node.insertBefore(child, next);
    update(child, freshChild);
  }
}

// A child is known by its data-key, or else by its place among those of its tag.
function childrenByKey(parent) {
  const counts = {};
  return new Map(
    [...parent.childNodes].map((child) => {
      const tag = child.nodeName;
      counts[tag] = (counts[tag] ?? 0) + 1;
      return [child.dataset?.key ? `${tag}=${child.dataset.key}` : `${tag} ${counts[tag]}`, child];
    }),
  );
}

function animate(before) {
  const timing = { duration: 700, easing: "cubic-bezier(0.2, 0.8, 0.2, 1)" };
  const flash = getComputedStyle(page).getPropertyValue("--flash");
  for (const [row, top] of rows().map((row) => [row, row.offsetTop])) {
    const old = before.get(row);
    if (!old) {
      row.animate({ opacity: [0, 1], translate: ["0 1rem", "0 0"] }, timing);
      continue;
    }
    if (old.top !== top) {
      const layer = old.top > top ? 2 : 1; // a climber passes over the others
      row.animate({ translate: [`0 ${old.top - top}px`, "0 0"], zIndex: [layer, layer] }, timing);
    }
    if (old.score !== scoreOf(row)) row.animate([{ backgroundColor: flash, offset: 0 }], 1800);
  }
}

let typing;
let latestSearch;

async function search(form) {
  const address = (latestSearch = new URL(`?${new URLSearchParams(new FormData(form))}`, location));
  const [, fresh] = await load(address).catch(() => []);
  const found = fresh?.getElementById(form.dataset.results);
  if (found && address === latestSearch) document.getElementById(found.id)?.replaceWith(found);
  return found;
}

page.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(typing);
  const links = (await search(event.target))?.querySelectorAll("a");
  if (links?.length === 1) go(new URL(links[0].getAttribute("href"), location));
});

page.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !token()) return;
  event.preventDefault();
  go(link.href);
});

function hideMatches() {
  document.getElementById("matches")?.setAttribute("hidden", "");
}

page.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_PAUSE_MS, target.form);
});

document.addEventListener("click", ({ target }) => {
  const menu = page.querySelector("details[open]");
  if (menu && !menu.contains(target)) menu.open = false;
  if (!target.closest(".search")) hideMatches();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") hideMatches();
  const menu = page.querySelector("details[open]");
  if (menu && key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("visibilitychange", schedule);
// A page that frames this one renews the token by setting the fragment again.
addEventListener("popstate", () => (takeToken() || token()) && openAddress());

if (takeToken() || token()) {
  if (page.querySelector(".notice")) document.body.classList.add("opening");
  openAddress();
} else {
  showChosenRow();
  schedule();
}
