"""Runs pymoo's NSGA-II for main.rs, on pymoo's own vectorised problems.

The arguments are a problem, its variables, the population, the budget and the number of seeds. Each
run prints a line: its CPU seconds, and then its front's objectives, point after point.
"""

import sys
import time

from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem


def run(name: str, variables: int, population: int, budget: int, seed: int) -> None:
    problem = get_problem(name.lower(), n_var=variables)
    started = time.process_time()
    result = minimize(problem, NSGA2(pop_size=population), ("n_eval", budget), seed=seed)
    print(time.process_time() - started, *result.F.ravel())


if __name__ == "__main__":
    variables, population, budget, seeds = map(int, sys.argv[2:])
    for seed in range(1, seeds + 1):
        run(sys.argv[1], variables, population, budget, seed)
