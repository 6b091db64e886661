import {
  departures,
  forgetDeparture,
  isFinished,
  keyFor,
  load,
  save,
  savedGames,
} from "./saved.js";

const RETRY_MS = 1500;
const ASKING_MS = 4000; // How often a game on screen asks whether it is still in its class.
const PATIENCE_MS = 10_000;
const REFUSALS = [400, 403, 413];

const loops = new Map();
/** Fires "change" when a class has taken or refused a game. */
export const deliveries = new EventTarget();

/** Tell each class of its game: that it has begun, its answers, or that its player has left. */
export function deliverAll() {
  const codes = [...savedGames().map(([, game]) => game), ...departures()].map(({ code }) => code);
  for (const code of codes) if (code && !loops.has(code)) keepInTouch(code);
}

export function deliverNow(code) {
  if (loops.has(code)) loops.get(code).wake();
  else keepInTouch(code);
}

/** One message at a time for each class, so that a departure cannot overtake its join. */
async function keepInTouch(code) {
  const loop = {};
  loops.set(code, loop);
  for (;;) {
    let isWoken = false;
    const woken = new Promise((resolve) => {
      loop.wake = () => {
        isWoken = true;
        resolve();
      };
    });
    const wait = await exchange(code);
    if (!wait && !isWoken) break;
    const due = new Promise((done) => setTimeout(done, wait * (0.5 + Math.random())));
    await Promise.race([woken, due]);
  }
  loops.delete(code);
}

/** Returns how long to wait before the next exchange, or 0 if none is needed. */
async function exchange(code) {
  for (const departure of departures().filter((each) => each.code === code)) {
    if (!(await post(code, { player: departure.player, leaving: true }))) return RETRY_MS;
    forgetDeparture(departure);
  }
  const key = keyFor(code);
  const game = load(key);
  if (!game || game.isDropped) return 0;
  const { player, attempt, steps, answers } = game;
  const isOwed = isFinished(game) && game.delivery !== "delivered";
  const isOnScreen = Boolean(document.querySelector(`.cm-game[data-key="${key}"]`));
  if (!isOwed && !isOnScreen) return 0;

  const reply = await post(code, { player, ...(isOwed && { attempt, steps, answers }) });
  if (!reply) return RETRY_MS;
  const delivery = reply.refused ?? (reply.stored >= attempt ? "delivered" : undefined);
  const latest = load(key);
  if (latest?.id === game.id && (latest.delivery !== delivery || reply.isDropped)) {
    save(key, { ...latest, delivery, isDropped: reply.isDropped });
    deliveries.dispatchEvent(new Event("change"));
  }
  // A refusal may pass, as when a class is opened again, but is not worth pursuing for ever.
  return isOnScreen || !delivery ? ASKING_MS : 0;
}

/** The class's own receipt or refusal. Anything else, such as a gateway's reply, is null. */
async function post(code, message) {
  try {
    const response = await fetch(new URL(`classes/${code}`, location.href), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(message),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const { stored, refused, isDropped } = await response.json();
    if (response.ok && Number.isInteger(stored)) return { stored };
    if (REFUSALS.includes(response.status) && typeof refused === "string")
      return { refused, isDropped };
  } catch {}
  return null;
}
