// What is known of code that has no source in a project: Unity and .NET.
// library_table.h has the libraries. A name here counts only where the project declares nothing
// that it could stand for.
#ifndef TOOL_KNOWN_H
#define TOOL_KNOWN_H

#include "csharp/analysis/libraries.h"

#define TASK_TYPES "Task ValueTask Awaitable " LIBRARY_TASK
#define DELEGATE_TYPES "Action Func Predicate Comparison EventHandler UnityAction Delegate"
#define EVENT_DATA_TYPES                                                                           \
    "EventArgs BaseEventData PointerEventData AxisEventData CallbackContext InputValue"
#define OPERATION_TYPES                                                                            \
    HANDLE_TYPE " AsyncOperation AsyncInstantiateOperation ResourceRequest "                       \
                "AssetBundleRequest AssetBundleCreateRequest UnityWebRequestAsyncOperation"
#define OPERATION_STARTERS                                                                         \
    "LoadAsync LoadAssetAsync LoadAssetsAsync LoadAllAssetsAsync LoadFrom* "                       \
    "LoadSceneAsync UnloadSceneAsync UnloadUnusedAssets InstantiateAsync "                         \
    "SendWebRequest " LIBRARY_OPERATION_STARTERS
#define SCENE_OBJECT_TYPES                                                                         \
    "GameObject Transform RectTransform Animator Animation CanvasGroup Canvas Camera Renderer "    \
    "MeshRenderer SkinnedMeshRenderer SpriteRenderer LineRenderer TrailRenderer CanvasRenderer "   \
    "MeshFilter TilemapRenderer "                                                                  \
    "ParticleSystemRenderer AudioSource ParticleSystem Rigidbody Rigidbody2D *Collider "           \
    "*Collider2D CharacterController Light VideoPlayer PlayableDirector"
// They keep what they are given to themselves.
#define CONTAINER_TYPES                                                                            \
    "Navigation Entry OptionData PointerEventData Progress IProgress " NETWORK_CONTAINERS
#define COLLECTION_TYPES                                                                           \
    "Array List IList IReadOnlyList ICollection IReadOnlyCollection IEnumerable HashSet ISet "     \
    "SortedSet Queue Stack LinkedList Dictionary IDictionary IReadOnlyDictionary SortedList "      \
    "SortedDictionary ConcurrentQueue ConcurrentDictionary ConcurrentBag ArrayList Hashtable"

// The methods of collections and events that put something in, and that take something out.
#define ADDERS "Add TryAdd AddRange Insert InsertRange Push Enqueue AddLast AddFirst UnionWith"
#define REMOVERS                                                                                   \
    "Remove RemoveAt RemoveAll RemoveWhere RemoveRange RemoveFirst RemoveLast TryRemove Clear "    \
    "Pop TryPop Dequeue TryDequeue RemoveListener RemoveAllListeners"

// LINQ runs these only when their result is enumerated.
#define LAZY_OPERATORS                                                                             \
    "Where Select SelectMany OrderBy* ThenBy* GroupBy TakeWhile SkipWhile Skip Take Distinct "     \
    "Cast OfType"

// What GameObject and Transform declare beyond the methods of any component. Any other method on
// one of them is an extension.
#define HIERARCHY_METHODS                                                                          \
    "SetActive AddComponent *Message* Find GetChild *Sibling* DetachChildren Translate Rotate* "   \
    "Transform* InverseTransform* *PositionAndRotation GetLocalCorners GetWorldCorners "           \
    "SetSizeWithCurrentAnchors "                                                                   \
    "SetInsetAndSizeFromParentEdge ForceUpdateRectTransforms GetEnumerator GetComponent*"

#define OBJECT_FINDERS "FindObjectOfType FindAnyObjectByType FindFirstObjectByType"

// Asked the same question again, these give the same object.
#define LOOKUPS "GetComponent* TryGetComponent TryGetValue FindAction FindActionMap"

#define GIVE_NO_ELEMENT                                                                            \
    "Any All Count Sum Average Exists Select *Index* Contains* Try* Remove* Add ToString "         \
    "GetHashCode GetType Equals"

#define PLAIN_TYPES                                                                                \
    "void bool char string byte sbyte short ushort int uint long ulong float double decimal "      \
    "Vector2 Vector3 Vector4 Vector2Int Vector3Int Quaternion Color Color32 Rect"

// How a class with no source is taken to name its one instance.
#define SINGLETON_NAMES "Instance instance Singleton singleton Current current main"

// Only the Editor calls these.
#define EDITOR_MESSAGES "Reset OnValidate OnDrawGizmos OnDrawGizmosSelected"

// The static methods that every Unity object inherits.
#define OBJECT_STATICS                                                                             \
    "Destroy DestroyImmediate DontDestroyOnLoad Instantiate InstantiateAsync FindObject* "         \
    "FindAnyObjectByType FindFirstObjectByType ReferenceEquals print nameof"

// For a call or a creation that has no callee in the project.
Effect effect_of(const Judge *judge, const Node *call);

// Whether a type that the project does not declare is Unity's or ViewSystem's.
bool is_engine_type(const char *name);

// Whether an expression's type has no source and is not known, so that it may do anything.
bool is_opaque(const Judge *judge, const Node *object);

// Whether a declaration is the source of such a type, which a project may hold in a package.
bool is_engine_part(const TypePart *part);

// Whether a method's name says that it undoes another: Unwatch for Watch, RemoveRow for AddRow.
bool is_opposite(const char *undo, const char *method);

#endif
