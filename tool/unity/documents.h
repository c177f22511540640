// Unity's text format: a run of YAML documents, each of which libyaml can read alone.
#ifndef TOOL_DOCUMENTS_H
#define TOOL_DOCUMENTS_H

#include "base/input.h"

enum {
    CLASS_GAME_OBJECT = 1,
    CLASS_TRANSFORM = 4,
    CLASS_ANIMATOR = 95,
    CLASS_MONO_BEHAVIOUR = 114,
    CLASS_RECT_TRANSFORM = 224,
    CLASS_PREFAB_INSTANCE = 1001,
};

typedef struct Document {
    long class_id;
    int64_t file_id;
    bool stripped;
    uint32_t line; // of its header
    const char *body;
    size_t size;
} Document;

typedef ARRAY(Document) Documents;

// They point into `file`.
Fault split_documents(Arena *arena, const FileBytes *file, Documents *documents);

// Gets each scalar with its path below the type's name, such as "m_Children[].fileID", and a NULL
// value at the end of each mapping. False ends the walk early.
typedef bool FieldVisitor(const char *path, const char *value, uint32_t line, void *user);

Fault walk_document(Arena *arena, const Document *document, FieldVisitor *visit, void *user);

#endif
