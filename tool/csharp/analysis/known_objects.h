// What is known of the engine's native objects, and of when Unity calls what.
#ifndef TOOL_KNOWN_OBJECTS_H
#define TOOL_KNOWN_OBJECTS_H

#include "csharp/analysis/known.h"

// The engine's properties that refer to a native object, and do not own it.
#define NATIVE_SLOTS                                                                               \
    "*exture *prite *aterial *aterials *esh clip image backgroundImage background skybox cookie "  \
    "active"

// They use a native object, and never destroy it.
#define NATIVE_USERS                                                                               \
    "Texture* *RenderTexture* Cubemap Material* Mesh* Sprite AudioClip *Buffer Native* Graphics "  \
    "GL Shader ComputeShader ImageConversion RenderSettings Cursor GUI* Debug StyleBackground "    \
    "Background Blitter AsyncGPUReadback RenderTargetIdentifier RaycastCommand AudioSource"

// They fill a texture with a picture of any size.
#define PICTURE_FILLERS "LoadImage LoadImageIntoTexture ReadPixels"

#define DESTROYERS "Destroy DestroyImmediate DestroyObject ReleaseTemporary " INSTANCE_RELEASER
#define DISPOSERS "Dispose Release"

// They give another part of the same GameObject, or of its hierarchy.
#define SAME_OBJECT "gameObject transform GetComponent GetComponentInChildren GetOrAddComponent"

// They give another view of the same native collection.
#define NATIVE_VIEWS "Reinterpret AsArray AsDeferredJobArray"

// They ask a collection whether it has something.
#define SEARCHES "TryGetValue ContainsKey Contains"

// They give what a collection, a pair or a task holds.
#define TAKERS "Pop TryPop Dequeue TryDequeue TryTake"
#define CONTENTS                                                                                   \
    TAKERS " Value Values Key Keys Result Item1 Item2 Item3 Peek First* Last* Find ElementAt "     \
           "Where OrderBy* ToList ToArray TryGetValue TryRemove Remove GetValueOrDefault ForEach " \
           "ConfigureAwait"

// When the engine, or a framework, calls a method.
#define FRAME_MESSAGES                                                                             \
    "Update FixedUpdate LateUpdate OnGUI OnAnimatorIK OnAnimatorMove OnRenderImage OnPreCull "     \
    "OnPreRender OnPostRender OnRenderObject OnWillRenderObject OnCollisionStay* OnTriggerStay* "  \
    "OnMouseDrag OnMouseOver OnDrag"
#define FRAME_OVERRIDES "OnUpdate OnStateUpdate " NETWORK_FRAMES
#define CONTACT_MESSAGES                                                                           \
    "OnCollisionEnter* OnTriggerEnter* OnParticleCollision OnControllerColliderHit"
#define EVENT_MESSAGES                                                                             \
    "OnPointer* OnMouse* OnBeginDrag OnEndDrag OnDrop OnScroll OnSelect OnSubmit OnBecame* "       \
    "OnCollisionExit* OnTriggerExit* OnRectTransformDimensionsChange OnApplicationFocus "          \
    "OnApplicationPause OnBeforeShow OnStartShow"
#define BIRTH_MESSAGES "Awake Start " NETWORK_BIRTHS
#define DEATH_MESSAGES "OnDestroy OnApplicationQuit " NETWORK_DEATHS
#define INITIALISERS                                                                               \
    "Init Initialize Initialise Construct OnInit OnInitialize OnAwake OnStart OnInjectionFinished"
#define LISTENER_MESSAGES "OnSpawn OnDespawn"
#define REUSE_MESSAGES LISTENER_MESSAGES " OnEnable OnDisable OnBeforeShow OnStartShow *Leave"

// The events that fire in each frame.
#define FRAME_EVENTS "onBeforeRender beginCameraRendering endCameraRendering " LIBRARY_FRAME_EVENTS

// What a condition reads when it holds for one frame of a press, and when it holds time after time.
#define PRESSES                                                                                    \
    "GetKeyDown GetKeyUp GetButtonDown GetButtonUp GetMouseButtonDown GetMouseButtonUp "           \
    "anyKeyDown *ThisFrame triggered Began Ended Button"

#define CLOCKS "Time GetKey GetButton GetMouseButton isPressed IsPressed"
#define FRAME_TIMES "deltaTime fixedDeltaTime unscaledDeltaTime smoothDeltaTime"
#define DELAYS "WaitForSeconds* Delay"

// The presses that usually fire a shot, by name and as the start of a string.
#define TRIGGERS "Space Mouse0 GetMouseButtonDown"
#define TRIGGER_BUTTON "\"Fire"

// The same in the Input System: the actions, their events, and the messages of a PlayerInput.
#define TRIGGER_ACTIONS "Fire Shoot Attack *Fire *Shoot *Attack fireAction shootAction attackAction"
#define ACTION_EVENTS "performed started"
#define TRIGGER_MESSAGES "OnFire OnShoot OnAttack"

// A condition on one of these only ends the work when its object has gone.
#define LIVENESS ACTIVE_FLAGS " enabled IsCancellationRequested"

// They give a value that is part of the way from their first argument to their second.
#define BLENDS "Lerp* Slerp MoveTowards SmoothDamp SmoothStep"

// They set an object moving, and put it somewhere in the world.
#define IMPULSES "velocity linearVelocity AddForce AddRelativeForce"
#define LAUNCHES IMPULSES " Translate MovePosition"
#define PLACINGS LAUNCHES " position SetPositionAndRotation"

#define ACTIVE_FLAGS "activeSelf activeInHierarchy isActiveAndEnabled"

// The switches that a prefab usually has on, and usually has off.
#define SWITCHES_ON "enabled SetActive simulated detectCollisions interactable emitting"
#define SWITCHES_OFF "isKinematic"

// The engine's other properties that stay as a use leaves them, and that a prefab gives a value.
#define LASTING_VALUES                                                                             \
    "localScale color alpha fillAmount intensity radius size volume pitch loop duration "          \
    "simulationSpeed speed layer tag isTrigger useGravity gravityScale mass drag constraints "     \
    "bodyType"

// Those of them that show or act all through a use, and not only while a sound or an effect plays.
#define STANDING_VALUES                                                                            \
    "localScale color alpha layer tag isTrigger useGravity gravityScale constraints bodyType"
#define USUAL_VALUES "one white" // as in Vector3.one
#define PARTICLE_MODULES "main emission shape"

// They call a handler at each of some events.
#define LISTENERS "AddListener Subscribe* RegisterCallback RegisterCallbackOnce RegisterValue*"

typedef struct NativeKind {
    const char *types;
    const char *noun;
    const char *remedy; // what frees it, as an order
    bool is_asset;      // so unloading unused assets frees it too, as a scene's load does
} NativeKind;

// The kind of native object that an expression makes, if it is a call, a creation or an access
// that has no source. Otherwise NULL.
const NativeKind *native_made_by(const Judge *judge, const Node *expression);

// The same for a property, such as a renderer's material, whose first reading makes a copy.
const NativeKind *native_copied_by(const Judge *judge, const Node *access);

// Whether an object of this kind may take megabytes.
bool is_bulky(const NativeKind *kind);

// Whether Release frees only the pixels of this kind, and leaves the object.
bool outlives_release(const NativeKind *kind);

// Whether a call gives a native object that refers to its first argument as `texture`.
bool wraps_texture(const Node *call);

// The argument of the constructors in UnityEngine.Pool that destroys an object.
#define DESTROYER_PLACE 3
#define DESTROYER_NAME "actionOnDestroy"

// The library whose pool an expression makes, or names if it is static. Otherwise NULL.
const PoolLibrary *pool_library_of(const Judge *judge, const Node *expression);

#endif
