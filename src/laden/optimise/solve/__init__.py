"""The search. It sees counts of lots in spots, and arithmetic over their totals.

`search` settles each aim of a `problem` over `totals` in turn. `levels` and `linearise` make what
they can linear, with `monotonicity`. `linear_solvers` gives a `linear_program` to `knapsack` (with
`groups`, `lagrangian` and `bellman`) or to `surrogate` (with `bin_packing`). Anything else goes to
`cpsat`, by way of `presolve`, `aggregation` and `translation`. `greedy_start` may give that a
start. `tidying` comes last, in the neighbourhoods of `local_search`. Without OR-Tools, `tabu`
stands in for `cpsat`.
"""
