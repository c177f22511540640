target_sources(weir_tool PRIVATE
  carried_state.c
  churning.c
  entry_points.c
  frequency.c
  freshness.c
  gates.c
  makings.c
  mentions.c
  own_pools.c
  pools.c
  settling.c
  trail.c
  trail_calls.c)
