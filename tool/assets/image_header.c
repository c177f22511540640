// stb_image reads most formats. It has no TIFF or OpenEXR, whose headers are short tables.
// It is not given JPEG: Debian 12's version writes out of bounds on a broken Huffman table.
#include "assets/image_header.h"

#include "assets/binary.h"
#include "base/text.h"

#define STBI_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_SIMD
#define STBI_NO_LINEAR
#define STBI_NO_JPEG
#define STBI_NO_PIC
#define STBI_NO_PNM
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

enum {
    PNG_FIRST_CHUNK = 8,
    PNG_CHUNK_FRAME = 12, // its length, name and checksum
    TIFF_WIDTH = 256,
    TIFF_HEIGHT = 257,
    TIFF_EXTRA_SAMPLES = 338,
    TIFF_SHORT = 3,
    TIFF_ENTRY_SIZE = 12,
    EXR_NAME_SIZE = 256,
    MOST_ENTRIES = 4096,
};

typedef struct Cursor {
    Binary *file;
    int64_t offset;
} Cursor;

static int read_on(void *user, char *bytes, int size) {
    Cursor *cursor = user;
    size_t got = binary_read(cursor->file, cursor->offset, bytes, (size_t)size);
    cursor->offset += (int64_t)got;
    return (int)got;
}

static void skip(void *user, int size) {
    ((Cursor *)user)->offset += size;
}

static int is_at_end(void *user) {
    const Cursor *cursor = user;
    return cursor->offset >= cursor->file->size;
}

// A tRNS chunk makes one colour transparent. stb_image looks for it only if there is a palette.
static bool has_transparent_colour(Binary *file) {
    int64_t offset = PNG_FIRST_CHUNK;
    for (int i = 0; i < MOST_ENTRIES && offset < file->size; i++) {
        if (binary_has(file, offset + 4, "tRNS")) {
            return true;
        }
        if (binary_has(file, offset + 4, "IDAT")) {
            break;
        }
        offset += PNG_CHUNK_FRAME + binary_number(file, offset, 4);
    }
    return false;
}

static bool read_with_stb(Binary *file, Image *image) {
    static const stbi_io_callbacks callbacks = {read_on, skip, is_at_end};
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_callbacks(&callbacks, &(Cursor){file, 0}, &width, &height, &channels)) {
        return false;
    }
    // A BMP's height is negative if its rows go downward.
    *image = (Image){width, llabs(height), channels % 2 == 0, binary_has(file, 0, "#?")};
    file->big_endian = true;
    if (binary_has(file, 0, "8BPS")) { // stb_image gives every PSD four channels
        image->has_alpha = binary_number(file, 12, 2) > 3;
    } else if (!image->has_alpha && binary_has(file, 0, "\x89PNG")) {
        image->has_alpha = has_transparent_colour(file);
    }
    return true;
}

// Each segment has a marker and a length. Those from C0 to CF start a frame, all but three.
static bool read_jpeg(Binary *file, Image *image) {
    int64_t offset = 2;
    file->big_endian = true;
    for (int i = 0; i < MOST_ENTRIES && !file->is_cut_short; i++) {
        int64_t marker = binary_number(file, offset, 2);
        if (marker >> 4 == 0xFFC && marker != 0xFFC4 && marker != 0xFFC8 && marker != 0xFFCC) {
            image->height = binary_number(file, offset + 5, 2);
            image->width = binary_number(file, offset + 7, 2);
            return !file->is_cut_short;
        }
        bool is_padding = marker == 0xFFFF || marker < 0xFF00;
        offset += is_padding ? 1 : 2 + binary_number(file, offset + 2, 2);
    }
    return false;
}

static bool read_tiff(Binary *file, Image *image) {
    file->big_endian = binary_has(file, 0, "MM");
    int64_t table = binary_number(file, 4, 4);
    int64_t count = binary_number(file, 2, 2) == 42 ? binary_number(file, table, 2) : 0;
    for (int64_t i = 0; i < count && !file->is_cut_short; i++) {
        int64_t entry = table + 2 + i * TIFF_ENTRY_SIZE;
        int64_t tag = binary_number(file, entry, 2);
        int64_t value =
            binary_number(file, entry + 8, binary_number(file, entry + 2, 2) == TIFF_SHORT ? 2 : 4);
        image->width = tag == TIFF_WIDTH ? value : image->width;
        image->height = tag == TIFF_HEIGHT ? value : image->height;
        image->has_alpha |= tag == TIFF_EXTRA_SAMPLES;
    }
    return !file->is_cut_short;
}

// Returns the offset after it.
static int64_t read_exr_name(Binary *file, int64_t offset, char name[EXR_NAME_SIZE]) {
    binary_read(file, offset, name, EXR_NAME_SIZE);
    name[EXR_NAME_SIZE - 1] = '\0';
    return offset + (int64_t)strlen(name) + 1;
}

static int64_t exr_extent(Binary *file, int64_t least) {
    return (uint32_t)(binary_number(file, least + 8, 4) - binary_number(file, least, 4) + 1);
}

// Each attribute is a name, a type, a size and a value. Channels are in the order of their names.
static bool read_exr(Binary *file, Image *image) {
    char name[EXR_NAME_SIZE];
    char type[EXR_NAME_SIZE];
    int64_t offset = 8;
    image->is_hdr = true;
    for (int i = 0; i < MOST_ENTRIES && !file->is_cut_short; i++) {
        offset = read_exr_name(file, offset, name);
        if (!*name) {
            return true;
        }
        int64_t value = read_exr_name(file, offset, type) + 4;
        offset = value + binary_number(file, value - 4, 4);
        if (same(name, "dataWindow")) {
            image->width = exr_extent(file, value);
            image->height = exr_extent(file, value + 4);
        } else if (same(name, "channels")) {
            image->has_alpha = binary_number(file, value, 2) == 'A';
        }
    }
    return false;
}

const char *read_image_header(Arena *arena, const char *path, Image *image) {
    Binary file;
    const char *fault = binary_open(arena, path, &file);
    if (fault) {
        return fault;
    }
    *image = (Image){0};
    bool is_read = binary_has(&file, 0, "II") || binary_has(&file, 0, "MM")
                       ? read_tiff(&file, image)
                   : binary_has(&file, 0, "\xFF\xD8") ? read_jpeg(&file, image)
                   : binary_has(&file, 0, "v/1\x01")  ? read_exr(&file, image)
                                                      : read_with_stb(&file, image);
    binary_close(&file);
    return is_read && MIN(image->width, image->height) > 0 &&
                   MAX(image->width, image->height) <= MAX_IMAGE_SIDE
               ? NULL
               : "its image header is broken, or of a format that weir does not read";
}
