"""The table: a campaign served as live pages and a JSON API. It needs the `web` extra.

A request goes from `server` through `gate` to `app`, where `access` finds its link among `links`.
Then `api/` or `pages/` answers from that link's seat at the `served` campaign, or from its
`snapshot`, which keeps what was drawn.
`streams` tells open pages of each change, and `failures` answers errors.
"""
