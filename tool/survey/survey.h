// Joins the readers: which prefabs are candidates, and what their objects and scripts add up to.
#ifndef TOOL_SURVEY_H
#define TOOL_SURVEY_H

#include "csharp/syntax/program.h"
#include "model/candidate.h"

// candidates.c

// Fills in all of a report but its decisions and runtime evidence. `save_data` is one file to use,
// or NULL for all that there are. False if that file could not be used.
bool survey_candidates(Program *program, const UnityFile *save_data, bool all_prefabs,
                       Report *report);

// inspect.c

// Expands these prefabs, and parses the scripts on them.
void load_prefabs(Program *program, const Pointers *files);

// Describes a loaded prefab. In a ViewSystem project, only lifetime owners can block.
Candidate inspect_prefab(Program *program, const UnityFile *file, bool view_system);

// Adds what only advice needs to that description: what is unread, what escapes and what is stale.
void study_prefab(Program *program, const UnityFile *file, Candidate *candidate);

// Searches the classes on a loaded prefab for escapes, which study_prefab will then find done.
void find_escapes_on(Program *program, const UnityFile *file);

// Whether a loaded prefab has a ViewElement, at its root or, if `anywhere`, on any object.
bool has_view_element(Program *program, const UnityFile *file, bool anywhere);

// pooling.c

// Of Finding, by the path of each prefab that churns.
Table survey_churn(Program *program);

Pooling pooling_of(Program *program, const Table *churn, const UnityFile *prefab);

// findings.c

// Every finding in the project, sorted. Returns the number of component classes.
size_t survey_findings(Program *program, Findings *findings);

#endif
