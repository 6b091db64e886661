/** Runs of one true block, as { block, first, last } with trials from 1. */
export function blockRuns(blocks = []) {
  const runs = [];
  blocks.forEach((block, index) => {
    if (block === blocks[index - 1]) runs.at(-1).last = index + 1;
    else runs.push({ block, first: index + 1, last: index + 1 });
  });
  return runs.filter((run) => run.block > 0);
}
