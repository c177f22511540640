target_sources(weir_tool PRIVATE
  carried_state.c
  churning.c
  entry_points.c
  engine_state.c
  frequency.c
  freshness.c
  gates.c
  instantiations.c
  makings.c
  mentions.c
  own_pools.c
  pools.c
  settling.c
  sweeps.c
  trail.c
  trail_calls.c)
