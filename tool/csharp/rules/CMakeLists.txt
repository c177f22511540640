target_sources(weir_tool PRIVATE
  asset_unreleased.c
  async_void.c
  await_unguarded.c
  churn.c
  event_leak.c
  growth.c
  leftovers.c
  native_leak.c
  pool_leak.c
  pool_ownerless.c
  reporting.c
  stale_state.c
  static_retention.c
  task_unobserved.c
  timers.c
  tween_leak.c
  verifier.c)
