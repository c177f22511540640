// The scenes of the build settings.
#ifndef TOOL_BUILD_SCENES_H
#define TOOL_BUILD_SCENES_H

#include "unity/project.h"

// Of UnityFile: those that are enabled, in the order of their build indexes. It is empty if the
// settings list none, or cannot be read. One of which only the .meta is here does not `exist`, and
// is not among the project's files.
Pointers build_scenes(Project *project);

#endif
