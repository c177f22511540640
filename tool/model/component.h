// What is known of one component class, whether it is the project's own or built in. Plain data.
#ifndef TOOL_COMPONENT_H
#define TOOL_COMPONENT_H

#include "base/table.h"
#include "model/finding.h"

// The methods that the engine calls by name, whatever their access.
#define UNITY_MESSAGES                                                                             \
    "Awake Start Update FixedUpdate LateUpdate OnEnable OnDisable OnDestroy Reset OnValidate "     \
    "OnGUI OnAnimatorIK OnAnimatorMove OnApplicationFocus OnApplicationPause OnApplicationQuit "   \
    "OnAudioFilterRead OnBecameInvisible OnBecameVisible OnBeforeTransformParentChanged "          \
    "OnCanvasGroupChanged OnCanvasHierarchyChanged OnChildRectTransformDimensionsChange "          \
    "OnCollisionEnter OnCollisionEnter2D OnCollisionExit OnCollisionExit2D OnCollisionStay "       \
    "OnCollisionStay2D OnControllerColliderHit OnDidApplyAnimationProperties OnJointBreak "        \
    "OnJointBreak2D OnLevelWasLoaded OnMouseDown OnMouseDrag OnMouseEnter OnMouseExit "            \
    "OnMouseOver OnMouseUp OnMouseUpAsButton OnParticleCollision OnParticleSystemStopped "         \
    "OnParticleTrigger OnParticleUpdateJobScheduled OnPostRender OnPreCull OnPreRender "           \
    "OnRectTransformDimensionsChange OnRectTransformRemoved OnRenderImage OnRenderObject "         \
    "OnTransformChildrenChanged OnTransformParentChanged OnTriggerEnter OnTriggerEnter2D "         \
    "OnTriggerExit OnTriggerExit2D OnTriggerStay OnTriggerStay2D OnWillRenderObject"

// Each passes from a base class or interface to what derives from it.
typedef enum Trait {
    TRAIT_COMPONENT = 1 << 0,
    TRAIT_GRAPHIC = 1 << 1,
    TRAIT_SELECTABLE = 1 << 2,
    TRAIT_LAYOUT_GROUP = 1 << 3,
    TRAIT_VIEW_ELEMENT = 1 << 4,
    TRAIT_LIFETIME_OWNER = 1 << 5,
    TRAIT_SINGLETON = 1 << 6,
    TRAIT_ASSET = 1 << 7,        // a ScriptableObject
    TRAIT_UNKNOWN_BASE = 1 << 8, // it derives from a class whose source is not here
} Trait;

// A place where a component gets into hands that may keep it after it is destroyed.
typedef struct Escape {
    const char *path;
    uint32_t line;
    const char *message;  // a clause
    const char *identity; // in words that survive moved lines
} Escape;

typedef ARRAY(Escape) Escapes;

// By path and line. Of those on one line, one stays.
void escapes_sort_unique(Escapes *escapes);

// A field whose prefab a component instantiates under itself, and where it does that.
typedef struct Template {
    const char *field;
    const char *path;
    uint32_t line;
} Template;

typedef ARRAY(Template) Templates;

typedef struct Component {
    bool is_verified; // or else the next five are empty
    unsigned traits;
    bool complete;   // every part and base could be read
    Strings scripts; // of the class, its parts and its bases
    Findings findings;
    Signals signals;

    bool has_escapes; // or else they have not been searched for
    Escapes escapes;
    Pointers companions;

    bool is_studied; // or else the rest is empty
    Templates templates;
    Strings stale_fields; // one use changes them, and nothing resets them for the next
} Component;

typedef struct BuiltinScript {
    const char *guid;
    int64_t file_id;
    const char *name;
    unsigned traits;
} BuiltinScript;

// uGUI, TextMeshPro and ViewSystem. NULL if it is none of those.
const BuiltinScript *builtin_script(const char *guid, int64_t file_id);

// The traits of a well-known class or interface, or 0.
unsigned builtin_traits(const char *name);

#endif
