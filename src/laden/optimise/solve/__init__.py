"""The search. It sees counts of lots in spots, and arithmetic over their totals.

`search` takes a `problem` over `totals`, and rewrites its conditions with `linearise`. A
`linear_program` goes to `knapsack` (with `groups` and `lagrangian`) or to `surrogate` (with
`bin_packing`). Anything else goes to `cpsat`, by way of `presolve` and `translation`, and
`greedy_start` may give it a start.
"""
