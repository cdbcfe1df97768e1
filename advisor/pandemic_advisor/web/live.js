// The live page. The server draws every part and decides what a tap means; this only carries them.
"use strict";

// A tap this soon after the buttons changed was a double tap, or meant for what stood there before.
const SETTLE_MS = 350;
const SILENCE_MS = 10000; // the server says something every 4 seconds
const RETRY_MS = 1500;
const TAP_MS = 6000;
const CLOSE_UP = 0.74; // pixels to a unit of the map
const WHOLE_MAP_WIDTH = 700; // from this width the whole map can be read

const page = document.body;
const byId = (id) => document.getElementById(id);
const hasSwitches = () => Boolean(byId("pad").querySelector("[aria-pressed]"));

let screen = { serial: 0, revision: -1, parts: {}, path: [] };
let changedAt = -Infinity;
let tapping = false;
let heldBack = null; // a screen pushed while a tap was on its way
let stream, watchdog, noticeTimer;
let zoomed = null; // until the player chooses, it goes by the width

function show(next) {
  const old = screen;
  const hadSwitches = hasSwitches();
  screen = next;
  const changed = Object.keys(next.parts).filter((id) => next.parts[id] !== old.parts[id]);
  for (const id of changed) byId(id).innerHTML = next.parts[id];
  const moved = next.revision !== old.revision;
  if (moved || changed.includes("pad")) changedAt = performance.now();
  if (moved && page.dataset.tab === "advice" && !document.querySelector("#advice .answer")) openTab("play");
  const switched = !moved && hadSwitches && hasSwitches(); // the same menu, so the finger keeps its place
  if (page.dataset.tab === "play" && changed.includes("pad") && !switched) scrollToTop();
  if (changed.includes("map") || changed.includes("pad")) fitMap();
}

function receive(pushed) {
  if (tapping) {
    heldBack = pushed;
  } else if (pushed.serial > screen.serial) {
    // An entry half made is kept for as long as the game stands still.
    const keep = screen.path.length > 0 && pushed.revision === screen.revision;
    if (screen.path.length > 0 && !keep) notice("The game has moved on.");
    show(keep ? { ...pushed, path: screen.path, parts: { ...pushed.parts, pad: screen.parts.pad } } : pushed);
  }
}

async function tap(path) {
  tapping = true;
  page.setAttribute("aria-busy", "true");
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), TAP_MS);
  try {
    const response = await fetch("tap", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ revision: screen.revision, path }),
      signal: limit.signal,
    });
    if (response.ok) {
      const next = await response.json();
      show(next);
      notice(next.refusal);
    } else {
      notice(await response.text());
    }
  } catch {
    // It is never sent again: the next screen shows whether it arrived.
    lost();
  } finally {
    clearTimeout(timer);
    tapping = false;
    page.removeAttribute("aria-busy");
    if (heldBack) receive(heldBack);
    heldBack = null;
  }
}

function notice(words) {
  byId("notice").textContent = words;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), 4000);
}

function connect() {
  disconnect();
  stream = new EventSource("events");
  watchdog = setTimeout(lost, SILENCE_MS);
  stream.onmessage = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE_MS);
    const pushed = JSON.parse(event.data);
    if (pushed) receive(pushed);
    page.dataset.link = "live";
  };
  stream.onerror = lost;
  stream.addEventListener("ended", () => {
    disconnect();
    page.dataset.link = "ended";
  });
}

function disconnect() {
  stream?.close();
  clearTimeout(watchdog);
}

function lost() {
  disconnect();
  if (page.dataset.link === "ended") return;
  page.dataset.link = "lost";
  watchdog = setTimeout(connect, RETRY_MS);
}

function openTab(name) {
  page.dataset.tab = name;
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-current", tab.dataset.tab === name);
  }
  scrollToTop();
  fitMap();
}

function scrollToTop() {
  document.querySelector("main").scrollTop = byId("side").scrollTop = 0;
}

function fitMap() {
  const frame = byId("map");
  const board = frame.querySelector("svg");
  if (!board || !frame.clientWidth) return;
  const { width } = board.viewBox.baseVal;
  const whole = frame.clientWidth / width;
  const close = zoomed ?? frame.clientWidth < WHOLE_MAP_WIDTH;
  const scale = close ? Math.max(CLOSE_UP, 1.6 * whole) : whole;
  board.style.width = close ? `${width * scale}px` : "";
  byId("zoom").setAttribute("aria-pressed", close);
  frame.scrollTo(board.dataset.x * scale - frame.clientWidth / 2, board.dataset.y * scale - frame.clientHeight / 2);
}

document.addEventListener("click", ({ target }) => {
  const spot = target.closest("[data-spot]")?.dataset.spot;
  const button = spot ? byId("pad").querySelector(`[data-city="${spot}"]`) : target.closest("button");
  if (!button?.offsetWidth) return;
  if (button.id === "zoom") {
    zoomed = button.getAttribute("aria-pressed") !== "true";
    fitMap();
  } else if (button.closest("nav")) {
    openTab(button.dataset.tab);
  } else if (!tapping && page.dataset.link === "live" && performance.now() - changedAt >= SETTLE_MS) {
    const start = button.closest("#pad") ? screen.path : [];
    if (button.dataset.tab) openTab(button.dataset.tab);
    tap("back" in button.dataset ? start.slice(0, button.dataset.back) : [...start, button.dataset.key]);
  }
});

// A sleeping phone's connection dies unnoticed, so it is dropped and made anew.
document.addEventListener("visibilitychange", () => {
  if (page.dataset.link === "ended") return;
  page.dataset.link = "waking";
  document.hidden ? disconnect() : connect();
});
addEventListener("offline", lost);
addEventListener("resize", fitMap);
connect();
