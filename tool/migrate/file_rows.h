// What plans and policy files share: how an apply's rows join those of an earlier file.
//
// Such a file restates the policies that the recorded run already had, since an earlier version of
// the file may be where they came from.
#ifndef TOOL_FILE_ROWS_H
#define TOOL_FILE_ROWS_H

#include "migrate/migrate.h"

// One source's or pool's row.
typedef struct FileRow {
    const char *key;
    const char *text;   // with no indent or comma
    const char *record; // in a plan, the same values as JSON
} FileRow;

typedef ARRAY(FileRow) FileRows;

typedef struct RowGroups {
    FileRows selected;
    FileRows earlier;
    FileRows restated;
} RowGroups;

// NULL if the file leaves it out.
FileRows *group_for(RowGroups *groups, const Advised *entry);

// What the file has an entry keep.
int64_t keeps_of(const Advised *entry);

// Naming some changes adds them to the file. Taking all that are safe replaces it. Each earlier row
// that does not stay as it is gets a note. The result is sorted by text.
FileRows merge_rows(Migration *migration, const AdviceFile *advice, const RowGroups *groups);

// Adds the change, unless `after` says the same. It gets the line ends of `before`, which may be
// NULL.
void change_text(Migration *migration, const char *path, const char *before, const char *after);

#endif
