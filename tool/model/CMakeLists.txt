target_sources(weir_tool PRIVATE
  asset_bytes.c
  candidate.c
  component.c
  excerpt.c
  finding.c
  identity.c
  plan.c
  policy.c
  recording.c
  snapshot.c)
