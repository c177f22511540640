target_sources(weir_tool PRIVATE
  class_ways.c
  endings.c
  keeping.c
  lifetime.c
  loads.c
  prefab_ways.c
  presence.c
  routes.c
  scenes.c
  services.c
  spawns.c
  timing.c
  ways.c)
