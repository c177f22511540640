target_sources(weir_tool PRIVATE
  advice_json.c
  advice_page.c
  advice_table.c
  asset_notes.c
  assets_json.c
  checks.c
  commands.c
  findings.c
  grid.c
  listing.c
  plan_json.c
  plan_table.c
  sarif.c
  selection.c
  terms.c)
