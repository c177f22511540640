target_sources(weir_tool PRIVATE
  file_rows.c
  files.c
  freshness.c
  manifest.c
  plan_file.c
  plan_text.c
  policy_file.c
  prefab_text.c
  prefabs.c
  selection.c)
