#include "base/spool.h"

void spool_add(Spool *spool, const void *record, size_t size) {
    spool->file = spool->file ? spool->file : open_temporary_file();
    require_temporary_file(spool->file && fwrite(record, size, 1, spool->file) == 1);
}

bool spool_next(SpoolReader *reader, void *record, size_t size) {
    if (reader->taken == reader->filled && reader->spool->file) {
        reader->taken = 0;
        reader->filled = read_temporary_file(reader->spool->file, &reader->position, reader->block,
                                             sizeof reader->block / size * size);
    }
    if (reader->taken == reader->filled) {
        return false;
    }
    memcpy(record, reader->block + reader->taken, size);
    reader->taken += size;
    return true;
}

void spool_free(Spool *spool) {
    if (spool->file) {
        (void)fclose(spool->file);
    }
    *spool = (Spool){0};
}
