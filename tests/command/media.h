// Writes textures, sounds and references to them into the fixture's project. A file has a header
// and no pixels.
#ifndef TEST_MEDIA_H
#define TEST_MEDIA_H

#include "fixture.h"

// A sprite that takes four bytes a pixel.
#define PLAIN_SPRITE                                                                               \
    "  mipmaps:\n    enableMipMap: 0\n  textureType: 8\n  platformSettings:\n"                     \
    "  - buildTarget: DefaultTexturePlatform\n    maxTextureSize: 8192\n"                          \
    "    textureCompression: 0\n"

#define BYTES(text) text, sizeof(text) - 1

// Images of 64 by 32. The JPEG's Huffman table claims more codes than one can have.
#define JPEG_HEADER                                                                                \
    "\xFF\xD8\xFF\xC4\0\x13\0\xFF\xFF\xFF\xFF............"                                         \
    "\xFF\xFF\xC2\0\x11\x08\0\x20\0\x40\3"
#define TGA_HEADER "\0\0\2\0\0\0\0\0\0\0\0\0\x40\0\x20\0\x20\x08"
#define PSD_HEADER "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\x20\0\0\0\x40\0\x08\0\3"
#define TIFF_HEADER                                                                                \
    "MM\0*\0\0\0\x08\0\3\1\0\0\3\0\0\0\1\0\x40\0\0\1\1\0\4\0\0\0\1\0\0\0\x20"                      \
    "\1\x52\0\3\0\0\0\1\0\2\0\0"
#define EXR_HEADER                                                                                 \
    "v/1\1\2\0\0\0dataWindow\0box2i\0\x10\0\0\0\xFF\xFF\xFF\xFF\0\0\0\0"                           \
    "\x3E\0\0\0\x1F\0\0\0\0"

// Sounds of 1152 frames of stereo.
#define AIFF_HEADER "FORM\0\0\0\0AIFFCOMM\0\0\0\x12\0\2\0\0\4\x80\0\x10\x40\x0E\xAC\x44\0\0\0\0\0\0"
#define FLAC_HEADER "fLaC\0\0\0\x22..........\x0A\xC4\x42\xF0\0\0\4\x80"
#define OGG_HEADER                                                                                 \
    "OggS\0\2\0\0\0\0\0\0\0\0............\1\x1E\1vorbis\0\0\0\0\2\x44\xAC\0\0"                     \
    "OggS\0\4\x80\4\0\0\0\0\0\0"

// Writes Assets/`name`, and a .meta with `settings` under `importer`.
void put_imported(const char *name, const char *bytes, size_t size, const char *importer,
                  const char *settings);

void put_png(const char *name, int width, int height, bool has_alpha, const char *settings);

// Uncompressed, of this many KiB.
void put_sprite(const char *name, int kibibytes);

// 16-bit stereo at 44.1 kHz.
void put_wav(const char *name, int frames, const char *settings);

// Such as "{fileID: 10, guid: ..., type: 3}".
const char *reference(int64_t id, const char *name);

// An Image on GameObject `owner`.
const char *image(int id, int owner, const char *sprite);

// A UI prefab of one GameObject, with these further documents.
void put_panel(const char *name, const char *documents);

#endif
