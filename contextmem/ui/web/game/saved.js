// A game is saved as JSON: { format, id, steps, answers }. A class's game has its code after this
// key, and also holds `code`, the `player` token, an `attempt` number, how `delivery` ended, and
// whether the player `isDropped`, and whether it still `hidesPatches`. Made-up dots are a `draft`
// until there are enough of them.
const KEY = "contextmem-game";
// Before CODE/PLAYER, for someone who has left a class that has yet to hear of it.
const LEFT = "contextmem-left-1/";

const unsaved = new Map(); // For a browser that will not store.
/**
 * Fires "finished" when a game is finished or erased, "elsewhere" when another tab saves, and
 * "failed" when the browser begins to refuse.
 */
export const saves = new EventTarget();
addEventListener("storage", () => {
  for (const type of ["elsewhere", "finished"]) saves.dispatchEvent(new Event(type));
});

export const keyFor = (code) => (code ? `${KEY}-${code}` : KEY);
export const isFinished = (game) => Boolean(game) && game.answers.length >= game.steps.length;
export const isSaved = (key) => !unsaved.has(key);

export function load(key) {
  try {
    const game = JSON.parse(unsaved.has(key) ? unsaved.get(key) : localStorage.getItem(key));
    return Array.isArray(game.steps) && Array.isArray(game.answers) ? game : null;
  } catch {
    return null; // Nothing saved, or storage is blocked.
  }
}

/** A game of null erases it. */
export function save(key, game) {
  write(key, game && JSON.stringify(game));
  if (!game?.answers.length || isFinished(game)) saves.dispatchEvent(new Event("finished"));
}

export function savedGames() {
  const games = keysAfter(KEY).map((key) => [key, load(key)]);
  return games.filter(([, game]) => game);
}

/** For shell/store.js, which is how Python comes to know the finished games. */
export const source = {
  owns: (key) => key.startsWith(KEY),
  items: () =>
    savedGames()
      .filter(([, game]) => isFinished(game))
      .map(([key, game]) => {
        const revision = `${game.id} ${Boolean(game.hidesPatches)}`;
        return [key, { revision, text: JSON.stringify(game) }];
      }),
  watch(changed, failed) {
    saves.addEventListener("finished", changed);
    saves.addEventListener("failed", ({ detail }) => failed(detail));
  },
};

export const noteDeparture = ({ code, player }) => write(`${LEFT}${code}/${player}`, "left");
export const forgetDeparture = ({ code, player }) => write(`${LEFT}${code}/${player}`, null);

export function departures() {
  const parts = keysAfter(LEFT).map((key) => key.split("/"));
  return parts.map(([, code, player]) => ({ code, player }));
}

function write(key, text) {
  try {
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
    unsaved.delete(key);
  } catch (error) {
    if (!unsaved.size)
      saves.dispatchEvent(new CustomEvent("failed", { detail: `Saving a game: ${error}` }));
    unsaved.set(key, text);
  }
}

function keysAfter(prefix) {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {}
  return [...keys].filter((key) => key.startsWith(prefix) && unsaved.get(key) !== null);
}
