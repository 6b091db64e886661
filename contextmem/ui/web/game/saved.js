// A game is saved as JSON: { format, id, steps, answers }. A class's game has its code after this
// key, and also holds `code`, the `player` token, an `attempt` number and how `delivery` ended.
const KEY = "contextmem-game";

const unsaved = new Map(); // For a browser that will not store.
/** Fires "finished" when a game is finished or erased, and "elsewhere" when another tab saves. */
export const saves = new EventTarget();
addEventListener("storage", () => {
  for (const type of ["elsewhere", "finished"]) saves.dispatchEvent(new Event(type));
});

export const keyFor = (code) => (code ? `${KEY}-${code}` : KEY);
export const isGameKey = (key) => key.startsWith(KEY);
export const isFinished = (game) => Boolean(game) && game.answers.length >= game.steps.length;
export const isSaving = () => !unsaved.size;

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
  try {
    if (game) localStorage.setItem(key, JSON.stringify(game));
    else localStorage.removeItem(key);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(game));
  }
  if (!game?.answers.length || isFinished(game)) saves.dispatchEvent(new Event("finished"));
}

export function savedGames() {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage).filter(isGameKey)) keys.add(key);
  } catch {}
  return [...keys].map((key) => [key, load(key)]).filter(([, game]) => game);
}

/** As items of shell/store.js, which is how Python comes to know them. */
export function finishedGames() {
  return savedGames()
    .filter(([, game]) => isFinished(game))
    .map(([key, game]) => [key, { revision: String(game.id), text: JSON.stringify(game) }]);
}
