"""A rulebook's [actions] and [clock], checked and lowered. `laden.play` performs them."""
