"""COIN written a second time, straight from its equations in plain NumPy, with no shortcuts."""

import numpy as np
from scipy import special


def tables(counts, concentration, rng):
    k = np.arange(max(int(counts.max()), 1))
    chances = concentration[..., None] / np.maximum(concentration[..., None] + k, 1e-300)
    return ((rng.random((*counts.shape, len(k))) < chances) & (k < counts[..., None])).sum(-1)


def dirichlet(shape, rng):
    draws = rng.standard_gamma(shape)
    return draws / draws.sum(-1, keepdims=True)


def sample_parameters(s, p, rng):
    prior = np.diag([p.sigma_a**-2, p.sigma_d**-2])
    covariance = np.linalg.inv(prior + s["ww"] / p.sigma_q**2)
    pull = prior @ [p.mu_a, 0] + s["wx"] / p.sigma_q**2
    mean = (covariance @ pull[..., None])[..., 0]
    sd = np.sqrt(covariance[..., 0, 0])
    slope = covariance[..., 0, 1] / covariance[..., 0, 0]
    ends = special.ndtr(-mean[..., 0] / sd), special.ndtr((1 - mean[..., 0]) / sd)
    s["a"] = mean[..., 0] + sd * special.ndtri(rng.uniform(*ends))
    spread = np.sqrt(covariance[..., 1, 1] - slope * covariance[..., 0, 1])
    s["d"] = rng.normal(mean[..., 1] + slope * (s["a"] - mean[..., 0]), spread)
    noise = p.sigma_s**2 + p.sigma_m**2
    variance = 1 / (p.sigma_b**-2 + s["bn"] / noise)
    s["b"] = rng.normal(variance * s["bs"] / noise, np.sqrt(variance)) * p.infer_bias


def motor_output(perturbations, cues, stationary, p, n, rng):
    """One run with `n` particles. Cues count from 0 in order of first appearance."""
    size = p.max_contexts
    each = np.arange(n)
    slot = np.arange(p.max_contexts)
    n_cues = max(cues) + 2 if cues else 1
    seen = 0
    noise = p.sigma_s**2 + p.sigma_m**2
    kappa = p.alpha * p.rho / (1 - p.rho)
    s = {name: np.zeros((n, size)) for name in ("m", "v", "beta", "bn", "bs")}
    s |= {"C": np.zeros(n, int), "last": np.zeros(n, int), "n": np.zeros((n, size, size))}
    s |= {"e": np.zeros((n, size, n_cues)), "beta_e": np.zeros((n, n_cues))}
    s |= {"ww": np.zeros((n, size, 2, 2)), "wx": np.zeros((n, size, 2))}
    s["beta"][:, 0] = s["beta_e"][:, 0] = 1
    sample_parameters(s, p, rng)
    output = []
    for t, perturbation in enumerate(perturbations):
        old = slot < s["C"][:, None]
        live = slot <= s["C"][:, None]
        matrix = (p.alpha * s["beta"][:, None] + kappa * np.eye(size) + s["n"]) * live[:, None]
        matrix /= matrix.sum(-1, keepdims=True)
        if t + 1 in stationary:
            matrix = np.linalg.matrix_power(matrix, 2**20)
        joint = matrix[each, s["last"]]
        if cues:
            cued = p.alpha_e * s["beta_e"][:, cues[t], None] + s["e"][..., cues[t]]
            joint = joint * cued / (p.alpha_e + s["e"].sum(-1))
        s["mp"] = np.where(old, s["a"] * s["m"] + s["d"], s["d"] / (1 - s["a"]))
        s["vp"] = np.where(
            old, s["a"] ** 2 * s["v"] + p.sigma_q**2, p.sigma_q**2 / (1 - s["a"] ** 2)
        )
        output.append(np.mean((joint * (s["mp"] + s["b"])).sum(1) / joint.sum(1)))

        y = perturbation + rng.normal(0, np.sqrt(noise))
        observed = not np.isnan(y)
        if observed:
            total = s["vp"] + noise
            joint = joint * np.exp(-((y - s["mp"] - s["b"]) ** 2) / (2 * total)) / np.sqrt(total)
        s["joint"] = joint
        if observed or cues:
            teeth = (each + rng.random()) / n * joint.sum()
            s = {
                name: value[np.searchsorted(joint.sum(1).cumsum(), teeth)]
                for name, value in s.items()
            }
        old = slot < s["C"][:, None]
        c = (s["joint"].cumsum(1) > (rng.random(n) * s["joint"].sum(1))[:, None]).argmax(1)
        for i in np.flatnonzero(c == s["C"]):
            s["C"][i] += 1
            if s["C"][i] < size:
                share = rng.beta(1, p.gamma)
                s["beta"][i, c[i] : c[i] + 2] = s["beta"][i, c[i]] * np.array([share, 1 - share])
        if cues and cues[t] == seen:
            share = rng.beta(1, p.gamma_e, n)
            s["beta_e"][:, seen : seen + 2] = s["beta_e"][:, seen, None] * np.c_[share, 1 - share]
            seen += 1

        active = (slot == c[:, None]) & observed
        target = np.nan_to_num(y) - s["b"]
        gain = active * s["vp"] / (s["vp"] + noise)
        m = s["mp"] + gain * (target - s["mp"])
        v = (1 - gain) * s["vp"]
        s["n"][each, s["last"], c] += 1
        if cues:
            s["e"][each, c, cues[t]] += 1
        back = s["a"] * s["v"] / s["vp"]
        spread = np.sqrt(np.abs(s["v"] + back**2 * (v - s["vp"])))
        before = rng.normal(s["m"] + back * (m - s["mp"]), spread)
        precision = p.sigma_q**-2 + active / noise
        mean = ((s["a"] * before + s["d"]) / p.sigma_q**2 + active * target / noise) / precision
        x = np.where(old, rng.normal(mean, precision**-0.5), rng.normal(m, np.sqrt(v)))
        w = np.stack([before, np.ones_like(before)], -1) * old[..., None]
        s["ww"] = s["ww"] + w[..., None] * w[..., None, :]
        s["wx"] = s["wx"] + w * x[..., None]
        s["bn"] = s["bn"] + active
        s["bs"] = s["bs"] + active * (np.nan_to_num(y) - x)
        s["m"] = m
        s["v"] = v
        s["last"] = c

        drawn = tables(s["n"], p.alpha * s["beta"][:, None] + kappa * np.eye(size), rng)
        sticky = p.rho / np.maximum(p.rho + s["beta"] * (1 - p.rho), 1e-300)
        drawn[:, slot, slot] -= rng.binomial(drawn[:, slot, slot], sticky)
        drawn[:, 0, 0] = np.maximum(drawn[:, 0, 0], 1)
        s["beta"] = dirichlet(drawn.sum(1) + p.gamma * (slot == s["C"][:, None]), rng)
        if cues:
            drawn = tables(s["e"], p.alpha_e * s["beta_e"][:, None], rng).sum(1)
            s["beta_e"] = dirichlet(drawn + p.gamma_e * (np.arange(n_cues) == seen), rng)
        sample_parameters(s, p, rng)
    return output
