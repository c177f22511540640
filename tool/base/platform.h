// The command's one seam to the operating system: files, threads and the terminal.
//
// A path is UTF-8, of any length, with '/' between its names. On Windows, "C:" is the top of that
// drive, and a path with an absolute one joined to its end means the absolute one.
#ifndef TOOL_PLATFORM_H
#define TOOL_PLATFORM_H

#include "base/memory.h"

#include <stdio.h>

// Readies the standard streams, and returns the program's arguments, in UTF-8.
Strings start_process(Arena *arena, int argc, char **argv);

// A path as a user of this system types it, in the form above, with no slash after its last name.
const char *typed_path(Arena *arena, const char *typed);

// A file's bytes, with a NUL after them. The caller frees `bytes`.
typedef struct FileBytes {
    char *bytes;
    size_t size;
} FileBytes;

// Returns NULL, or why it failed. "-" is standard input.
const char *read_file(const char *path, size_t limit, FileBytes *file);

// The same as a stream, which the caller closes. NULL on failure.
FILE *open_input(const char *path);

// Why the last call on a file or stream failed, on this thread.
const char *last_failure(void);

// A binary file to write and read back, which goes when it is closed. NULL on failure.
FILE *open_temporary_file(void);

// Unless a call on such a file was done, ends the command with status 2.
void require_temporary_file(bool done);

// A zeroed one is the start of the file.
typedef struct FilePosition {
    fpos_t at;
    bool is_set;
} FilePosition;

// Reads such a file from `position`, and moves that on. Returns the bytes read. Any thread.
size_t read_temporary_file(FILE *file, FilePosition *position, void *bytes, size_t size);

// Gathers what is printed to `out`. It must not move while it is open. Closing it fills in the
// rest, and the caller frees `text`.
typedef struct MemoryStream {
    FILE *out;
    char *text;
    size_t size;
} MemoryStream;

void open_memory_stream(MemoryStream *stream);
void close_memory_stream(MemoryStream *stream);

static inline bool is_stdout(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

// Writes all of the file or leaves it as it was, even if the process or the machine stops. It
// follows a link, and keeps the file's permissions and, where this user may, its owner. NULL or "-"
// is standard output. Returns NULL, or why it failed.
const char *write_file(const char *path, const char *bytes, size_t size);

bool path_exists(const char *path);
bool is_read_only(const char *path);
bool is_folder(const char *path);
bool is_same_file(const char *a, const char *b);

// Absolute, with every link followed. NULL if there is nothing there.
char *real_path(Arena *arena, const char *path);

// Writes UTF-8 to stdout or stderr, and flushes it. False on failure.
bool write_standard(FILE *stream, const char *bytes, size_t size);

// Whether output to `path` goes to a terminal, and NO_COLOR is not set.
bool wants_colour(const char *path);

// Adds the paths, relative to `root`, of the files under `folders`, and of the folders that could
// not be read. Links are followed, but no folder is entered twice. `skip` is asked about each name.
void list_files(Arena *arena, const char *root, const Strings *folders,
                bool (*skip)(const char *name), Strings *files, Strings *unreadable);

// Adds the paths of the folders directly in one, links aside.
void list_folders(Arena *arena, const char *folder, Strings *folders);

typedef void ItemWork(Arena *arena, size_t index, void *user);

// Calls `work` for each index, on several threads, each with an arena that then joins `arena`. On a
// terminal, a long run shows its progress under `label`.
void parallel_for(Arena *arena, const char *label, size_t count, ItemWork *work, void *user);

// The same on the other threads alone, if there are any, while the caller goes on. Stopping waits
// for the calls that have begun, and leaves the rest undone.
typedef struct Job Job;
Job *start_job(Arena *arena, size_t count, ItemWork *work, void *user);
void stop_job(Arena *arena, Job *job);

// Something that several threads may want, and the first of them does. It starts zeroed.
typedef struct Once {
    bool has_begun;
    bool has_ended;
} Once;

// True for the first caller, who must then end it. The others wait for that.
bool begin_once(Once *once);
void end_once(Once *once);

#define MAX_THREADS 64

// 0 means one for each core.
void set_thread_count(size_t count);

// On a clock that never goes back.
double seconds_now(void);

#endif
