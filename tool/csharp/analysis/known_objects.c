#include "csharp/analysis/known_objects.h"

enum {
    TEXTURE,
    RENDER_TEXTURE,
    MATERIAL,
    MESH,
    SPRITE,
    CLIP,
    BUFFER,
    COLLECTION,
    TEMPORARY,
    HANDLE,
};

static const NativeKind kinds[] = {
    [TEXTURE] = {"Texture Texture2D Texture3D Texture2DArray Cubemap WebCamTexture", "texture",
                 "Destroy", true},
    [RENDER_TEXTURE] = {"RenderTexture CustomRenderTexture", "render texture", "Destroy", true},
    [MATERIAL] = {"Material", "material", "Destroy", true},
    [MESH] = {"Mesh", "mesh", "Destroy", true},
    [SPRITE] = {"Sprite", "sprite", "Destroy", true},
    [CLIP] = {"AudioClip", "audio clip", "Destroy", true},
    [BUFFER] = {"ComputeBuffer GraphicsBuffer", "buffer", "Release", false},
    [COLLECTION] = {"NativeArray NativeList NativeQueue NativeReference NativeStream *HashMap "
                    "NativeHashSet NativeParallelHashSet UnsafeList",
                    "native collection", "Dispose of", false},
    [TEMPORARY] = {"", "temporary render texture", "Call ReleaseTemporary on", false},
    [HANDLE] = {"", "render target", "Release", false},
};

typedef struct Maker {
    const char *types;
    const char *members;
    int kind;
} Maker;

static const Maker makers[] = {
    {"Sprite", "Create", SPRITE},
    {"AudioClip", "Create", CLIP},
    {"Microphone", "Start", CLIP},
    {"RenderTexture", "GetTemporary", TEMPORARY},
    {"ScreenCapture", "CaptureScreenshotAsTexture", TEXTURE},
    {"DownloadHandlerTexture WWW", "GetContent texture textureNonReadable", TEXTURE},
    {"DownloadHandlerAudioClip WWW", "GetContent audioClip GetAudioClip", CLIP},
    {"CoreUtils", "CreateEngineMaterial", MATERIAL},
    {"RTHandles", "Alloc", HANDLE},
};

static const Maker copiers[] = {
    {"Renderer MeshRenderer SkinnedMeshRenderer SpriteRenderer LineRenderer TrailRenderer "
     "ParticleSystemRenderer TilemapRenderer",
     "material materials GetMaterials", MATERIAL},
    {"MeshFilter", "mesh", MESH},
};

// The engine's properties that give an asset.
static const struct {
    const char *names;
    int kind;
} properties[] = {{"*aterial skybox", MATERIAL},
                  {"mesh sharedMesh", MESH},
                  {"texture mainTexture", TEXTURE},
                  {"sprite", SPRITE}};

static const NativeKind *kind_of_type(Type type) {
    for (size_t i = 0; !type.class && i < COUNT_OF(kinds); i++) {
        if (one_of(type.name, kinds[i].types)) {
            return &kinds[i];
        }
    }
    return NULL;
}

static const NativeKind *kind_of_access(const Judge *judge, const Node *access, const Maker *rows,
                                        size_t count) {
    const Node *receiver = receiver_of(access);
    const char *name = name_of(access);
    // An "as" gives the receiver its type.
    const Node *typed = is(parent_of(receiver), N_WRAPPER) ? parent_of(receiver) : receiver;
    for (size_t i = 0; receiver && i < count; i++) {
        if (!one_of(name, rows[i].members)) {
            continue;
        }
        Type type = type_of(judge, typed);
        if (!type.class && one_of(type.name, rows[i].types)) {
            return &kinds[rows[i].kind];
        }
    }
    return NULL;
}

static const NativeKind *kind_of_clone(const Judge *judge, const Node *call) {
    const Node *original = unwrap(argument_of(call, 0));
    bool is_a_property =
        receiver_of(original) && !member_of(judge, original) && type_of(judge, original).is_engine;
    for (size_t i = 0; is_a_property && i < COUNT_OF(properties); i++) {
        if (one_of(name_of(original), properties[i].names)) {
            return &kinds[properties[i].kind];
        }
    }
    return kind_of_type(type_of(judge, call));
}

const NativeKind *native_made_by(const Judge *judge, const Node *expression) {
    bool is_call = is(expression, N_CALL);
    if (is(expression, N_NEW) || (is_call && one_of(name_of(expression), ARRAY_MAKERS) &&
                                  !member_of(judge, expression + 1))) {
        // Allocator.Temp is freed with its frame, and a collection with no allocator is empty.
        const NativeKind *kind =
            is_call ? &kinds[COLLECTION] : kind_of_type(type_of(judge, expression));
        bool lasts =
            kind != &kinds[COLLECTION] || mentions(arguments_of(expression), "Persistent TempJob");
        return lasts ? kind : NULL;
    }
    if (is_call && same(name_of(expression), "Instantiate")) {
        return kind_of_clone(judge, expression);
    }
    return expression->role == R_FUNCTION
               ? NULL
               : kind_of_access(judge, expression, makers, COUNT_OF(makers));
}

const NativeKind *native_copied_by(const Judge *judge, const Node *access) {
    return write_at(access) || access->role == R_FUNCTION
               ? NULL
               : kind_of_access(judge, access, copiers, COUNT_OF(copiers));
}

bool is_bulky(const NativeKind *kind) {
    return kind != &kinds[MATERIAL] && kind != &kinds[MESH] && kind != &kinds[SPRITE];
}

bool outlives_release(const NativeKind *kind) {
    return kind == &kinds[RENDER_TEXTURE];
}

bool wraps_texture(const Node *call) {
    return same(name_of(call), "Create") && same(name_of(receiver_of(call)), "Sprite");
}

const PoolLibrary *pool_library_of(const Judge *judge, const Node *expression) {
    bool is_call = is(expression, N_CALL);
    Type type = is_call && same(name_of(expression), "GetPool")
                    ? type_of(judge, receiver_of(expression))
                    : type_of(judge, expression);
    for (size_t i = 0; i < COUNT_OF(pool_libraries); i++) {
        const PoolLibrary *library = &pool_libraries[i];
        bool is_made = is(expression, N_NEW) || is_call;
        if (one_of(type.name, library->types) && is_made != library->is_static &&
            (!type.class || library->is_static)) {
            return library;
        }
    }
    return NULL;
}
