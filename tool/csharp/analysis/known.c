#include "csharp/analysis/known.h"

// In place of a type's name: an object of the engine, what LINQ may apply to, and any object.
#define ENGINE "(engine)"
#define SEQUENCE "(sequence)"
#define ANY "(any)"

// Whatever is missing here is taken to keep what it is given. The first row that fits counts.
static const KnownCall engine_table[] = {
    // .NET
    {ANY, "Equals ReferenceEquals ToString GetHashCode GetType CompareTo nameof",
     .effect = EFFECT_NONE},
    {"string String StringBuilder Console Convert", "*", .effect = EFFECT_NONE},
    {"IEnumerator", "MoveNext", .effect = EFFECT_NONE},
    {"GC", "SuppressFinalize KeepAlive", .effect = EFFECT_NONE},
    {"WeakReference Exception ArgumentException InvalidOperationException", CONSTRUCTOR,
     .effect = EFFECT_NONE},
    {DELEGATE_TYPES " " COLLECTION_TYPES " Lazy Progress Tuple KeyValuePair", CONSTRUCTOR,
     .effect = EFFECT_WRAPS},
    {"Delegate Tuple ValueTuple KeyValuePair", "Combine Create", .effect = EFFECT_WRAPS},
    {"Delegate", "Remove RemoveAll", .effect = EFFECT_NONE},
    {COLLECTION_TYPES " " ENGINE, ADDERS, .effect = EFFECT_KEEPS},
    {COLLECTION_TYPES " " ENGINE,
     REMOVERS " Contains ContainsKey ContainsValue TryGetValue GetValueOrDefault IndexOf "
              "LastIndexOf BinarySearch Sort Reverse Resize ForEach Exists TrueForAll Find "
              "FindAll FindLast FindIndex FindLastIndex ConvertAll",
     .effect = EFFECT_NONE},
    {SEQUENCE,
     "Any All Count First FirstOrDefault Last LastOrDefault Single SingleOrDefault Sum Min Max "
     "Average Aggregate ToDictionary ToLookup Where Select SelectMany OrderBy OrderByDescending "
     "ThenBy ThenByDescending GroupBy TakeWhile SkipWhile Skip Take ElementAt Distinct Cast OfType "
     "ToList ToArray ToHashSet Except Intersect",
     .effect = EFFECT_NONE},
    {SEQUENCE, "Concat Append Prepend Union Zip", .effect = EFFECT_WRAPS},
    {"Task", "Run WhenAll", .effect = EFFECT_RUNS},
    {"CancellationToken", "Register", .effect = EFFECT_KEEPS},

    // Unity
    {"Debug Assert Gizmos Mathf JsonUtility RectTransformUtility LayoutUtility LayoutRebuilder "
     "GUI GUILayout Physics Physics2D Graphics",
     "*", .effect = EFFECT_NONE},
    {"ExecuteEvents", "Execute ExecuteHierarchy GetEventHandler CanHandleEvent",
     .effect = EFFECT_NONE},
    {"SceneManager", "MoveGameObjectToScene", .effect = EFFECT_NONE},
    {"WaitUntil WaitWhile ObjectPool LinkedPool", CONSTRUCTOR, .effect = EFFECT_WRAPS},
    {"UnityEvent " ENGINE, "AddListener StartCoroutine RegisterCallback", .effect = EFFECT_KEEPS},
    {ANY, "RemoveListener", .effect = EFFECT_NONE},
    {"Object " ENGINE,
     OBJECT_STATICS " GetComponent GetComponents GetComponentIn* GetComponentsIn* TryGetComponent "
                    "CompareTag GetInstanceID SetParent IsChildOf LookAt StopCoroutine "
                    "StopAllCoroutines CancelInvoke InvokeRepeating IsInvoking UnregisterCallback "
                    "SetSelectedGameObject " DESTROY_TOKEN_GETTER,
     .effect = EFFECT_NONE},
};

// The words that start the name of an undo, for each word that starts the name of what it undoes.
// "Un" or "De" before any name undoes it too.
static const struct {
    const char *word;
    const char *opposite;
} opposites[] = {{"Add", "Remove"},           {"Attach", "Detach"}, {"Connect", "Disconnect"},
                 {"Start", "Stop"},           {"Push", "Pop"},      {"On", "Off"},
                 {"Listen", "StopListening"}, {"Enable", "Disable"}};

// Whether a row's types cover the object that a call is made on, or that a creation makes.
static bool covers(const Judge *judge, const char *types, const Node *call, Type type) {
    const Node *receiver = receiver_of(call);
    bool is_static_call = is(receiver, N_IDENTIFIER) && !is_bound(bind(judge, receiver)) &&
                          !type.is_engine && !one_of(type.name, "object Object Enumerable");
    if (same(types, ANY)) {
        return !is_static_call;
    }
    if (same(types, SEQUENCE)) {
        const Node *first = argument_of(call, 0);
        return !type.class && !is_static_call &&
               (one_of(type.name, COLLECTION_TYPES " Enumerable") || !first ||
                nth_parameter(first, 0) || is_method(bind(judge, first).member) ||
                one_of(type_of(judge, first).name, COLLECTION_TYPES));
    }
    // Another library's Debug is not Unity's.
    if (is(receiver, N_MEMBER) && type.node == receiver && !type.class && !type.is_engine &&
        !one_of(name_of(root_of(receiver)), "global System Unity* " LIBRARY_ROOTS)) {
        return false;
    }
    EACH_CHILD(base,
               type.class ? child_of_kind(type.class->parts.items[0]->node, N_BASE_LIST) : NULL) {
        if (one_of(name_of(base), types)) {
            return true;
        }
    }
    return (!type.class && one_of(type.name, types)) ||
           ((type.is_engine || may_be_component(type.class)) && one_of(ENGINE, types));
}

static Effect effect_in(const KnownCall *rows, size_t count, const Judge *judge, const Node *call,
                        Type type) {
    const char *name = is(call, N_NEW) ? CONSTRUCTOR : name_of(call);
    for (const KnownCall *row = rows; name && row < rows + count; row++) {
        if (row->effect && (same(row->members, "*") || one_of(name, row->members)) &&
            covers(judge, row->types, call, type)) {
            return row->effect;
        }
    }
    return EFFECT_UNKNOWN;
}

Effect effect_of(const Judge *judge, const Node *call) {
    const Node *receiver = receiver_of(call);
    const char *name = is(call, N_NEW) ? CONSTRUCTOR : name_of(call);
    Type type = is(call, N_NEW) ? type_of(judge, call)
                : receiver      ? type_of(judge, receiver)
                                : (Type){.class = judge->class};
    // An event's Invoke runs its handlers, where a component's takes the name of a method.
    if (same(name, "Invoke") && may_be_component(type.class)) {
        return EFFECT_NONE;
    }
    if (same(name, "AddListener") && receiver && !type.name && !type.class) {
        return EFFECT_KEEPS;
    }
    Effect effect = effect_in(engine_table, COUNT_OF(engine_table), judge, call, type);
    effect = effect ? effect : effect_in(library_table, COUNT_OF(library_table), judge, call, type);
    return effect                               ? effect
           : serves(judge, call, POLLS)         ? EFFECT_POLLS
           : serves(judge, call, KEEPS_NOTHING) ? EFFECT_NONE
                                                : EFFECT_UNKNOWN;
}

bool is_engine_type(const char *name) {
    return (builtin_traits(name) & TRAIT_COMPONENT) ||
           one_of(name, SCENE_OBJECT_TYPES " UnityEvent ButtonClickedEvent");
}

bool is_opaque(const Judge *judge, const Node *object) {
    Type type = type_of(judge, object);
    return type.name && !type.class && !type.is_engine &&
           !one_of(type.name, COLLECTION_TYPES " " CONTAINER_TYPES " " POOL_TYPE " " SCOPE_TYPE
                                               " KeyValuePair");
}

bool is_engine_part(const TypePart *part) {
    if (same(part->scope, "Weir")) {
        return one_of(part->name, "WeirPool WeirTrace");
    }
    return one_of(part->scope, "UnityEngine* TMPro MacacaGames.ViewSystem") &&
           (is_engine_type(part->name) || one_of(part->name, SCOPE_TYPE " " POOL_TYPE));
}

bool is_opposite(const char *undo, const char *method) {
    if (one_of(undo, "Un* De*") && same_ignoring_case(undo + 2, method)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        if (starts_with(method, opposites[i].word) && starts_with(undo, opposites[i].opposite) &&
            same(undo + strlen(opposites[i].opposite), method + strlen(opposites[i].word))) {
            return true;
        }
    }
    return false;
}
