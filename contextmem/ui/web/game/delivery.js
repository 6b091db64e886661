import { isFinished, load, save, savedGames } from "./saved.js";

const RETRY_MS = 1500;
const REFUSED_MS = 4000;
const PATIENCE_MS = 10_000;

const busy = new Set();
const joined = new Set();
/** Fires "change" when a class has taken or refused a game. */
export const deliveries = new EventTarget();

/** Tell each class of its game: that it has begun, or what its answers were. Repeats are harmless. */
export function deliverAll() {
  for (const [key, game] of savedGames()) if (game.code) deliver(key);
}

async function deliver(key) {
  if (busy.has(key)) return;
  busy.add(key);
  for (let game = load(key); hasNews(game); game = load(key)) {
    const reply = await post(game);
    if (reply && !reply.refused && !isFinished(game)) joined.add(game.id);
    const delivery = reply && (reply.refused ?? (isFinished(game) ? "delivered" : undefined));
    const latest = load(key);
    if (reply && latest?.id === game.id && latest.delivery !== delivery) {
      save(key, { ...latest, delivery });
      deliveries.dispatchEvent(new Event("change"));
    }
    if (reply && !reply.refused) continue;
    // A refusal may pass, as when a class is opened again, but is not worth pursuing for ever.
    if (reply && !document.querySelector(`.cm-game[data-key="${key}"]`)) break;
    const wait = (reply ? REFUSED_MS : RETRY_MS) * (0.5 + Math.random());
    await new Promise((done) => setTimeout(done, wait));
  }
  busy.delete(key);
}

function hasNews(game) {
  if (!game) return false;
  return isFinished(game) ? game.delivery !== "delivered" : !joined.has(game.id);
}

/** The class's answer, or null if it could not be had. */
async function post(game) {
  const { code, player, attempt, steps, answers } = game;
  try {
    const response = await fetch(new URL(`classes/${code}`, location.href), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ player, ...(isFinished(game) && { attempt, steps, answers }) }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return response.status < 500 ? await response.json() : null;
  } catch {
    return null;
  }
}
