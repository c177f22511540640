// The size of one asset, from its header and its importer's settings.
#include "media.h"
#include "run.h"

#define NO_MIPMAPS "  mipmaps:\n    enableMipMap: 0\n"
#define SPRITE NO_MIPMAPS "  textureType: 8\n"
#define TABS "  platformSettings:\n"
#define TAB(target, overridden, lines)                                                             \
    "  - serializedVersion: 3\n    buildTarget: " target "\n" lines "    overridden: " #overridden \
    "\n"
#define DEFAULTS(lines) TABS TAB("DefaultTexturePlatform", 0, lines)

// What a prefab that uses only this asset weighs, with a + if that is a lower bound.
static const char *weigh(const char *name, const char *platform) {
    put_panel("User", image(12, 10, name));
    advise(TEXT("--platform %s", platform));
    return query(".entries[0] | \"\\(.assetBytes)\\(if .assetBytesAreLowerBound then \"+\" "
                 "else \"\" end)\"");
}

static void a_texture_follows_its_importer(void **state) {
    static const struct {
        int width;
        int height;
        bool has_alpha;
        const char *settings;
        const char *platform;
        const char *bytes;
    } cases[] = {
        {1024, 512, true, SPRITE, "standalone", "524288"},
        {1024, 512, false, SPRITE, "Windows", "262144"},
        {1024, 512, true, SPRITE "  alphaUsage: 0\n", "standalone", "262144"},
        {1024, 512, true, SPRITE "  isReadable: 1\n", "standalone", "1048576"},
        {1024, 512, false, SPRITE DEFAULTS("    textureCompression: 2\n"), "standalone", "524288"},
        {1024, 512, false, SPRITE DEFAULTS("    textureCompression: 2\n"), "webgl", "262144"},
        {1024, 512, true, SPRITE DEFAULTS("    crunchedCompression: 1\n"), "standalone", "524288"},
        {1024, 512, true, SPRITE DEFAULTS("    textureCompression: 0\n"), "ios", "2097152"},
        {1024, 512, false, NO_MIPMAPS "  textureType: 1\n", "standalone", "524288"},
        {64, 64, true, NO_MIPMAPS "  textureType: 10\n  singleChannelComponent: 1\n", "standalone",
         "2048"},
        // 16x16, 8x8, and three more mipmaps of one block each.
        {16, 16, true, "", "standalone", "368"},
        {4096, 1024, true, SPRITE, "standalone", "1048576"},
        {4096, 1024, true, SPRITE "  maxTextureSize: 2048\n" DEFAULTS("    maxTextureSize: 256\n"),
         "standalone", "16384"},
        {257, 511, true, NO_MIPMAPS "  nPOTScale: 1\n", "standalone", "131072"},
        {257, 511, true, NO_MIPMAPS "  nPOTScale: 2\n", "standalone", "262144"},
        {257, 511, true, NO_MIPMAPS "  nPOTScale: 3\n", "standalone", "65536"},
        {100, 100, true, SPRITE, "standalone", "10000"},
        {101, 100, true, SPRITE, "standalone", "40400"},
        {12, 12, true, "  textureType: 8\n", "standalone", "760"},
        {101, 100, true, SPRITE, "android", "4624"},
        {96, 96, true, SPRITE DEFAULTS("    textureCompression: 3\n"), "iOS", "2304"},
        {96, 96, true, SPRITE TABS TAB("iPhone", 1, "    textureFormat: 48\n"), "ios", "9216"},
        {96, 96, true, SPRITE TABS TAB("iPhone", 0, "    textureFormat: 48\n"), "ios", "4096"},
        {96, 96, true, SPRITE TABS TAB("iPhone", 1, "    textureFormat: 48\n"), "android", "4096"},
        {64, 32, true, NO_MIPMAPS TABS TAB("iPhone", 1, "    textureFormat: 33\n"), "ios", "2048"},
        {64, 32, true, SPRITE TABS TAB("iPhone", 1, "    textureFormat: 33\n"), "ios", "8192"},
        {96, 96, true, SPRITE DEFAULTS("    textureFormat: 999\n"), "standalone", "null+"},
        {384, 64, false, NO_MIPMAPS "  textureShape: 2\n", "standalone", "12288"},
        {256, 192, false, NO_MIPMAPS "  textureShape: 2\n", "standalone", "12288"},
        {64, 64, true, NO_MIPMAPS "  textureFormat: -3\n  buildTargetSettings: []\n", "standalone",
         "16384"},
        {64, 64, true,
         NO_MIPMAPS "  buildTargetSettings:\n  - buildTarget: Standalone\n    maxTextureSize: 32\n",
         "standalone", "1024"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_png("A.png", cases[i].width, cases[i].height, cases[i].has_alpha, cases[i].settings);
        assert_string_equal(TEXT("%zu: %s", i, weigh("A.png", cases[i].platform)),
                            TEXT("%zu: %s", i, cases[i].bytes));
    }
    assert_int_equal(weir("advise --platform dreamcast"), 2);
    assert_contains(err, "android");
}

static void the_player_settings_choose_a_phones_format(void **state) {
    static const char *const settings = UNITY_HEADER
        "--- !u!129 &1\nPlayerSettings:\n  m_BuildTargetDefaultTextureCompressionFormat:";
    put_png("A.png", 256, 256, true, SPRITE);
    put_file("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.1f1\n");
    put_file("ProjectSettings/ProjectSettings.asset", TEXT("%s []\n", settings));
    assert_string_equal(weigh("A.png", "android"), "65536");
    assert_string_equal(weigh("A.png", "ios"), "32768");
    put_file("ProjectSettings/ProjectSettings.asset",
             TEXT("%s\n  - m_BuildTarget: iPhone\n    m_Format: 2\n"
                  "  - m_BuildTarget: Android\n    m_Formats: 0300000002000000\n",
                  settings));
    assert_string_equal(weigh("A.png", "android"), "29584");
    assert_string_equal(weigh("A.png", "ios"), "65536");
    assert_query(".platform", "iOS");
}

static void each_kind_of_image_is_read(void **state) {
    put_imported("A.jpg", BYTES(JPEG_HEADER), "TextureImporter", SPRITE);
    assert_string_equal(weigh("A.jpg", "standalone"), "1024");
    put_imported("A.TGA", BYTES(TGA_HEADER), "TextureImporter", SPRITE);
    assert_string_equal(weigh("A.TGA", "standalone"), "2048");
    put_imported("A.psd", BYTES(PSD_HEADER), "TextureImporter", SPRITE);
    assert_string_equal(weigh("A.psd", "standalone"), "1024");
    put_imported("A.tif", BYTES(TIFF_HEADER), "TextureImporter", SPRITE);
    assert_string_equal(weigh("A.tif", "standalone"), "2048");
    put_imported("A.exr", BYTES(EXR_HEADER), "TextureImporter",
                 NO_MIPMAPS DEFAULTS("    textureCompression: 0\n"));
    assert_string_equal(weigh("A.exr", "standalone"), "16384");
}

static void a_png_with_a_transparent_colour_has_alpha(void **state) {
    const char colour_types[] = {0, 2, 3}; // grey, RGB and a palette
    for (size_t i = 0; i < 2 * sizeof colour_types; i++) {
        char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x40\0\0\0\x20\x08t\0\0\0crc."
                     "\0\0\0\3PLTErgbcrc.\0\0\0\0tRNScrc.\0\0\0\0IDATcrc.\0\0\0\0tRNScrc.";
        png[25] = colour_types[i / 2];
        png[53] = i % 2 ? 'R' : 'X'; // the second tRNS comes too late to count
        put_imported("A.png", BYTES(png), "TextureImporter", SPRITE);
        assert_string_equal(weigh("A.png", "standalone"), i % 2 ? "2048" : "1024");
    }
}

static void what_cannot_be_sized_is_unknown(void **state) {
    static const char *const cases[][3] = {
        {"Pointer.png", "version https://git-lfs.github.com/spec/v1\n", "LFS pointer"},
        {"Pointer.wav", "version https://git-lfs.github.com/spec/v1\n", "LFS pointer"},
        {"Pointer.ttf", "version https://git-lfs.github.com/spec/v1\n", "LFS pointer"},
        {"Pointer.mat", "version https://git-lfs.github.com/spec/v1\n", "LFS pointer"},
        {"Broken.png", "\x89PNG\r\n", "header is broken"},
        {"Empty.ogg", "", "header is broken"},
        {"Ship.FBX", "Kaydara", "a model"},
        {"Intro.mp4", "video", "its format"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_asset(cases[i][0], cases[i][1]);
        assert_string_equal(weigh(cases[i][0], "standalone"), "null+");
        assert_contains(query(".entries[0].unsizedAssets[0].reason"), cases[i][2]);
    }
    assert_string_equal(weigh("Gone.png", "standalone"), "null+");
    put_asset("Lit.shader", "Shader {}");
    assert_string_equal(weigh("Lit.shader", "standalone"), "0");
}

static void a_sound_follows_its_load_type(void **state) {
    static const char *const cases[][3] = {
        {"  defaultSettings:\n    loadType: 0\n", "standalone", "176400"},
        {"  defaultSettings:\n    loadType: 0\n  forceToMono: 1\n", "standalone", "88200"},
        {"  defaultSettings:\n    sampleRateSetting: 2\n    sampleRateOverride: 11025\n",
         "standalone", "44100"},
        {"  defaultSettings:\n    loadType: 1\n    compressionFormat: 0\n", "standalone", "176400"},
        {"  defaultSettings:\n    loadType: 1\n    compressionFormat: 1\n", "standalone", "17640"},
        {"  defaultSettings:\n    loadType: 1\n    compressionFormat: 2\n", "standalone", "50400"},
        {"  defaultSettings:\n    loadType: 2\n", "standalone", "204800"},
        {"  platformSettingOverrides:\n    7:\n      loadType: 2\n", "android", "204800"},
        {"  platformSettingOverrides:\n    7:\n      loadType: 2\n", "ios", "176400"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_wav("A.wav", 44100, cases[i][0]);
        assert_string_equal(weigh("A.wav", cases[i][1]), cases[i][2]);
    }
}

// Each has 1152 frames of stereo.
static void each_kind_of_sound_is_read(void **state) {
    put_imported("A.aiff", BYTES(AIFF_HEADER), "AudioImporter", "");
    put_imported("A.flac", BYTES(FLAC_HEADER), "AudioImporter", "");
    put_imported("A.ogg", BYTES(OGG_HEADER), "AudioImporter", "");
    char mp3[1024] = "ID3\3\0\0\0\0\0\2..\xFF\xFB\x90\0";
    memcpy(mp3 + 12 + 36, BYTES("Xing\0\0\0\1\0\0\0\1"));
    memcpy(mp3 + 12 + 417, BYTES("\xFF\xFB\x90\0"));
    put_imported("A.mp3", mp3, sizeof mp3, "AudioImporter", "");
    static const char *const names[] = {"A.aiff", "A.flac", "A.ogg", "A.mp3"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_string_equal(weigh(names[i], "standalone"), "4608");
    }
}

static void fonts_and_what_an_asset_stores_are_counted(void **state) {
    put_imported("Sans.ttf", BYTES("0123456789"), "TrueTypeFontImporter", "  includeFontData: 1\n");
    put_imported("System.ttf", BYTES("0123456789"), "TrueTypeFontImporter",
                 "  includeFontData: 0\n");
    assert_string_equal(weigh("Sans.ttf", "standalone"), "10");
    assert_string_equal(weigh("System.ttf", "standalone"), "0");
    const char *glyphs =
        "--- !u!28 &2\nTexture2D:\n  m_CompleteImageSize: 4000\n  m_IsReadable: 1\n"
        "  m_ImageCount: 1\n  image data: 4000\n";
    for (int is_dynamic = 0; is_dynamic < 2; is_dynamic++) {
        put_prefab("Sans.asset",
                   TEXT("%s%s", glyphs,
                        behaviour(1, 0, guid_of("FontAsset.cs"),
                                  TEXT("  m_SourceFontFileGUID: %s\n  m_SourceFontFile%s: %s\n",
                                       guid_of("Sans.ttf"), is_dynamic ? "" : "_EditorRef",
                                       reference(12800000, "Sans.ttf")))));
        assert_string_equal(weigh("Sans.asset", "standalone"), is_dynamic ? "8010" : "8000");
    }
    put_prefab("Quad.asset",
               "--- !u!43 &1\nMesh:\n  m_IsReadable: 0\n  m_IndexBuffer: 000001000200\n"
               "  m_VertexData:\n    m_DataSize: 96\n");
    assert_string_equal(weigh("Quad.asset", "standalone"), "102");
}

static void a_packed_sprite_loads_its_whole_atlas(void **state) {
    const char *packables = TEXT("    packables:\n    - %s\n", reference(102900000, "Icons"));
    put_file("Assets/Icons.meta", TEXT("guid: %s\nfolderAsset: yes\n", guid_of("Icons")));
    put_png("Icons/A.png", 500, 500, true, SPRITE);
    put_png("Icons/More/B.png", 500, 500, true, SPRITE);
    put_png("Icons/NoSprite.png", 2048, 2048, true, "");
    put_png("Icons2/C.png", 2048, 2048, true, SPRITE);
    put_prefab("Icons.spriteatlas",
               TEXT("--- !u!687078895 &1\nSpriteAtlas:\n  m_EditorData:\n    platformSettings:\n"
                    "    - m_BuildTarget: Android\n      m_MaxTextureSize: 512\n"
                    "      m_TextureFormat: 4\n      m_Overridden: 1\n%s",
                    packables));
    assert_string_equal(weigh("Icons/A.png", "standalone"), "524288");
    assert_query(".entries[0].largestAssets[].path", "Assets/Icons.spriteatlas");
    assert_string_equal(weigh("Icons/A.png", "android"), "2097152");
    assert_int_equal(remove("Assets/Icons.spriteatlas.meta"), 0);

    const char *second = TEXT("%s--- !u!612988286 &1\nSpriteAtlasAsset:\n  m_ImporterData:\n%s",
                              UNITY_HEADER, packables);
    put_imported("Icons.spriteatlasv2", second, strlen(second), "SpriteAtlasImporter",
                 "  textureSettings:\n    readable: 1\n");
    assert_string_equal(weigh("Icons/A.png", "standalone"), "1048576");
    put_asset("Icons/More/B.png", "version https://git-lfs.github.com/spec/v1\n");
    put_file("Assets/Icons/More/B.png.meta",
             TEXT("guid: %s\nTextureImporter:\n" SPRITE, guid_of("B")));
    assert_string_equal(weigh("Icons/A.png", "standalone"), "524288+");
    put_file("ProjectSettings/EditorSettings.asset", "EditorSettings:\n  m_SpritePackerMode: 0\n");
    assert_string_equal(weigh("Icons/A.png", "standalone"), "250000");
}

static void a_meta_file_may_be_saved_in_any_way(void **state) {
    put_png("A.png", 64, 64, true, PLAIN_SPRITE);
    const char *meta = with_line_ends_of(&scratch, "\r\n", contents("Assets/A.png.meta"));
    put_file("Assets/A.png.meta",
             TEXT("\xEF\xBB\xBF%s  - buildTarget: Standalone\r\n    : Any", meta));
    assert_string_equal(weigh("A.png", "standalone"), "16384");
    put_file("Assets/A.png.meta", TEXT("%s\r  isReadable: '1'\r", meta));
    assert_string_equal(weigh("A.png", "standalone"), "32768");
    put_file("Assets/A.png.meta", TEXT("%s<<<<<<< ours\r\n  isReadable: 1\r\n", meta));
    assert_string_equal(weigh("A.png", "standalone"), "null+");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_texture_follows_its_importer),
                                       TEST(the_player_settings_choose_a_phones_format),
                                       TEST(each_kind_of_image_is_read),
                                       TEST(a_png_with_a_transparent_colour_has_alpha),
                                       TEST(what_cannot_be_sized_is_unknown),
                                       TEST(a_sound_follows_its_load_type),
                                       TEST(each_kind_of_sound_is_read),
                                       TEST(fonts_and_what_an_asset_stores_are_counted),
                                       TEST(a_packed_sprite_loads_its_whole_atlas),
                                       TEST(a_meta_file_may_be_saved_in_any_way)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
