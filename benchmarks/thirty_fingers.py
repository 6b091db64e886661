"""Thirty visitors sweep ρ on Explore at the same moment: `python -m benchmarks.thirty_fingers`."""

import asyncio
import random

import numpy as np
import websockets

from benchmarks.classroom import VISITORS, arrive, errors
from tests.driving import serve


async def finger(server, number, query, everyone):
    async with arrive(server, "", query) as visitor:
        await visitor.rerun()
        address = server.url.replace("http", "ws") + "/live"
        async with websockets.connect(address, proxy=None) as live:
            await everyone.wait()
            return await visitor.drag(live, random.Random(number), "rho")


async def main(server):
    for name, query in (("One link", "seed=100"), ("A seed each", "seed={}")):
        everyone = asyncio.Barrier(VISITORS)
        fingers = (finger(server, n, query.format(n), everyone) for n in range(VISITORS))
        median, p95 = (
            np.quantile(np.concatenate(await asyncio.gather(*fingers)), [0.5, 0.95]) * 1000
        )
        print(f"{name}: median {median:.0f} ms, 95% {p95:.0f} ms; {len(errors)} errors")


if __name__ == "__main__":
    with serve() as server:
        asyncio.run(asyncio.wait_for(main(server), 300))
