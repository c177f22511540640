#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

const char *typed_path(Arena *arena, const char *typed) {
    size_t length = strlen(typed);
    while (length > 1 && typed[length - 1] == '/') {
        length--;
    }
    return arena_text(arena, typed, length);
}

const char *last_failure(void) {
    return strerror(errno);
}

static FileFacts facts_from(const struct stat *status) {
    struct timespec changed = time_of_change(status);
    return (FileFacts){.exists = true,
                       .is_folder = S_ISDIR(status->st_mode),
                       .is_regular = S_ISREG(status->st_mode),
                       .is_read_only = !(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)),
                       .names = status->st_nlink,
                       .size = (uint64_t)status->st_size,
                       .changed = (uint64_t)changed.tv_sec * 1000000000 + (uint64_t)changed.tv_nsec,
                       .id = {(uint64_t)status->st_dev, {status->st_ino}}};
}

FileFacts file_facts(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? facts_from(&status) : (FileFacts){0};
}

FileFacts stream_facts(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? facts_from(&status) : (FileFacts){0};
}

bool path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

char *real_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    char *copy = real ? arena_string(arena, real) : NULL;
    free(real);
    return copy;
}

FILE *open_to_read(const char *path) {
    return strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rb");
}

FILE *open_temporary_file(void) {
    return tmpfile();
}

bool visit_entries(const char *path, EntryVisitor *visit, void *user) {
    DIR *listing = opendir(path);
    if (!listing) {
        return false;
    }
    for (const struct dirent *entry; errno = 0, entry = readdir(listing);) {
        struct stat status;
        unsigned type = entry->d_type;
        if ((type == DT_LNK || type == DT_UNKNOWN) &&
            fstatat(dirfd(listing), entry->d_name, &status, 0) == 0) {
            type = IFTODT(status.st_mode);
        }
        if (type == DT_DIR) {
            visit(entry->d_name, entry->d_type == DT_LNK ? ENTRY_LINKED_FOLDER : ENTRY_FOLDER,
                  user);
        } else if (type == DT_REG || type == DT_LNK) {
            visit(entry->d_name, ENTRY_FILE, user);
        }
    }
    bool is_whole = errno == 0;
    closedir(listing);
    return is_whole;
}
