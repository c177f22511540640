// Reads one prefab file. Only the objects that are counted go to libyaml, and each only as far as
// its last field that matters.
#include "unity/prefab.h"

#include "base/text.h"
#include "model/component.h"

typedef struct Link {
    int64_t id;
    uint32_t line;
} Link;

typedef struct Reader {
    Arena *arena;
    Arena scratch;
    ARRAY(Link) links; // objects that must be in this file
    bool read_to_end;
    bool has_last_field;
    PrefabObject object;
    ScriptRef script;
    unsigned telltales;
    PrefabInstance instance;
    Override override;
    Stub stub;
} Reader;

static int64_t to_id(const char *value) {
    return strtoll(value, NULL, 10);
}

void set_property(Arena *arena, PrefabObject *object, const char *property, const char *value,
                  uint32_t line) {
    if (object->class_id == CLASS_GAME_OBJECT && same(property, "m_Name")) {
        object->name = arena_string(arena, value);
    } else if (same(property, "IsUnique")) {
        object->is_unique = to_id(value) != 0;
    } else if (same(property, "recoveryKeepCount")) {
        object->keep_count =
            (int32_t)(to_id(value) > 0 && to_id(value) <= INT32_MAX ? to_id(value) : 0);
    } else if (same(property, "recoveryPolicy")) {
        object->policy = (int8_t)(one_of(value, "0 1 2") ? to_id(value) : POLICY_UNKNOWN);
        object->policy_line = line;
    }
}

static void expect_object(Reader *reader, const char *value, uint32_t line) {
    if (to_id(value)) {
        PUSH(&reader->scratch, &reader->links, (Link){to_id(value), line});
    }
}

static bool finish(Reader *reader) {
    reader->has_last_field = true;
    return reader->read_to_end;
}

// A class whose source is missing still shows what it derives from, by the fields that it saves.
static void note_telltale(Reader *reader, const char *path) {
    static const struct {
        const char *first, *second;
        unsigned trait;
    } signs[] = {{"m_Material", "m_RaycastTarget", TRAIT_GRAPHIC},
                 {"m_Navigation", "m_Interactable", TRAIT_SELECTABLE},
                 {"m_Padding", "m_ChildAlignment", TRAIT_LAYOUT_GROUP}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        reader->telltales |= same(path, signs[i].first) ? signs[i].trait : 0;
        reader->script.traits |=
            same(path, signs[i].second) ? signs[i].trait & reader->telltales : 0;
    }
}

static bool visit_script_field(Reader *reader, const char *path, const char *value) {
    if (value && same(path, "m_Script.fileID")) {
        reader->script.file_id = to_id(value);
    } else if (value && same(path, "m_Script.guid")) {
        reader->script.guid = parse_guid(value);
    } else if (same(path, "m_Script")) {
        const BuiltinScript *builtin =
            builtin_script(reader->script.guid.text, reader->script.file_id);
        return finish(reader) || !builtin || (builtin->traits & TRAIT_VIEW_ELEMENT);
    } else {
        note_telltale(reader, path);
    }
    return true;
}

static bool visit_object_field(const char *path, const char *value, uint32_t line, void *user) {
    Reader *reader = user;
    PrefabObject *object = &reader->object;
    if (value && same(path, "m_GameObject.fileID")) {
        object->owner = to_id(value);
        expect_object(reader, value, line);
        return object->class_id != CLASS_ANIMATOR || finish(reader);
    }
    if (value) {
        set_property(reader->arena, object, path, value, line);
    }
    if (object->class_id == CLASS_MONO_BEHAVIOUR) {
        return visit_script_field(reader, path, value);
    }
    if (value && (starts_with(path, "m_Component[]") || same(path, "m_Children[].fileID") ||
                  same(path, "m_Father.fileID"))) {
        expect_object(reader, value, line);
    }
    if (value && same(path, "m_Father.fileID")) {
        object->parent = to_id(value);
        return finish(reader);
    }
    return !(object->class_id == CLASS_GAME_OBJECT && object->name) || finish(reader);
}

static void visit_override_field(Reader *reader, const char *field, const char *value,
                                 uint32_t line) {
    Override *override = &reader->override;
    if (!value) {
        if (!*field && override->property) {
            PUSH(reader->arena, &reader->instance.overrides, *override);
        }
        *override = *field ? *override : (Override){0};
    } else if (same(field, ".target.fileID")) {
        override->target = to_id(value);
    } else if (same(field, ".propertyPath")) {
        override->property =
            one_of(value, "m_Name IsUnique recoveryPolicy recoveryKeepCount m_Script")
                ? arena_string(reader->arena, value)
                : NULL;
        override->value = "";
    } else if (override->property && same(field, ".value")) {
        override->value = arena_string(reader->arena, value);
        override->line = line;
    } else if (same(field, ".objectReference.fileID")) {
        override->reference.file_id = to_id(value);
    } else if (same(field, ".objectReference.guid")) {
        override->reference.guid = parse_guid(value);
    }
}

// Before Unity 2018.3 this object is only a marker, with m_ParentPrefab in place of a source.
static bool visit_instance_field(const char *path, const char *value, uint32_t line, void *user) {
    static const char overrides[] = "m_Modification.m_Modifications[]";
    Reader *reader = user;
    if (starts_with(path, overrides)) {
        visit_override_field(reader, path + strlen(overrides), value, line);
    } else if (!value) {
        reader->has_last_field |= one_of(path, "m_SourcePrefab m_ParentPrefab");
    } else if (same(path, "m_Modification.m_TransformParent.fileID")) {
        reader->instance.parent = to_id(value);
        expect_object(reader, value, line);
    } else if (one_of(path, "m_Modification.m_RemovedComponents[].fileID "
                            "m_Modification.m_RemovedGameObjects[].fileID")) {
        PUSH(reader->arena, &reader->instance.removed, to_id(value));
    } else if (same(path, "m_SourcePrefab.guid")) {
        reader->instance.source = parse_guid(value);
        reader->instance.line = line;
    }
    return true;
}

static bool visit_stub_field(const char *path, const char *value, uint32_t line, void *user) {
    (void)line;
    Reader *reader = user;
    if (value && one_of(path, "m_CorrespondingSourceObject.fileID m_PrefabParentObject.fileID")) {
        reader->stub.source_id = to_id(value);
    } else if (value && one_of(path, "m_PrefabInstance.fileID m_PrefabInternal.fileID")) {
        reader->stub.instance = to_id(value);
        return finish(reader);
    }
    return true;
}

static bool visit_any_field(const char *path, const char *value, uint32_t line, void *user) {
    (void)path;
    (void)value;
    (void)line;
    return finish(user);
}

static FieldVisitor *visitor_for(const Document *document) {
    switch (document->class_id) {
    case CLASS_GAME_OBJECT:
    case CLASS_TRANSFORM:
    case CLASS_ANIMATOR:
    case CLASS_MONO_BEHAVIOUR:
    case CLASS_RECT_TRANSFORM:
        return document->stripped ? visit_stub_field : visit_object_field;
    case CLASS_PREFAB_INSTANCE:
        return document->stripped ? visit_any_field : visit_instance_field;
    default:
        return visit_any_field;
    }
}

static Fault read_document(Reader *reader, Prefab *prefab, const Document *document) {
    FieldVisitor *visit = visitor_for(document);
    if (visit == visit_any_field && !reader->read_to_end) {
        return (Fault){0};
    }
    reader->has_last_field = false;
    reader->object = (PrefabObject){
        .id = document->file_id, .class_id = (int16_t)document->class_id, .keep_count = 1};
    reader->script = (ScriptRef){0};
    reader->telltales = 0;
    reader->instance = (PrefabInstance){.id = document->file_id};
    reader->override = (Override){0};
    reader->stub = (Stub){.id = document->file_id};
    Fault fault = walk_document(reader->arena, document, visit, reader);
    if (fault.cause || !reader->has_last_field) {
        return fault.cause ? fault : (Fault){"an object is cut short", document->line};
    }
    if (visit == visit_stub_field) {
        PUSH(reader->arena, &prefab->stubs, reader->stub);
    } else if (visit == visit_instance_field && reader->instance.source.text[0]) {
        PUSH(reader->arena, &prefab->instances, reader->instance);
    } else if (visit == visit_object_field) {
        if (document->class_id == CLASS_MONO_BEHAVIOUR) {
            reader->object.script =
                arena_copy(reader->arena, &reader->script, sizeof reader->script);
        }
        PUSH(reader->arena, &prefab->own, reader->object);
    }
    return fault;
}

static int compare_documents(const void *a, const void *b) {
    return COMPARE(((const Document *)a)->file_id, ((const Document *)b)->file_id);
}

static Fault check_links(const Reader *reader, Documents *documents) {
    SORT(documents, compare_documents);
    EACH(link, &reader->links) {
        if (!bsearch(&(Document){.file_id = link->id}, documents->items, documents->count,
                     sizeof(Document), compare_documents)) {
            return (Fault){
                "it names an object that it does not hold, so it is cut short or damaged",
                link->line};
        }
    }
    return (Fault){0};
}

// The last object is read to its end, since that is where a file is cut.
Prefab *parse_prefab(Arena *arena, const FileBytes *text) {
    Prefab *prefab = NEW(arena, Prefab);
    Reader reader = {.arena = arena};
    Documents documents = {0};
    Fault fault = split_documents(&reader.scratch, text, &documents);
    for (size_t i = 0; i < documents.count && !fault.cause; i++) {
        reader.read_to_end = i + 1 == documents.count;
        fault = read_document(&reader, prefab, &documents.items[i]);
    }
    if (!fault.cause && documents.count) {
        fault = check_links(&reader, &documents);
    }
    if (!fault.cause && !prefab->own.count && !prefab->instances.count) {
        fault = (Fault){"it holds no GameObject, so it may be cut short", 0};
    }
    if (fault.cause) {
        *prefab = (Prefab){.fault = fault};
    }
    arena_free(&reader.scratch);
    return prefab;
}
