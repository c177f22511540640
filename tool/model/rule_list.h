// Every rule of the verifier. A new one is a row here and a file in csharp/rules.
#ifndef TOOL_RULE_LIST_H
#define TOOL_RULE_LIST_H

// A script that makes a native object has one of these words.
#define NATIVE_WORDS                                                                               \
    "Texture Texture2D Texture3D Texture2DArray Cubemap RenderTexture CustomRenderTexture "        \
    "WebCamTexture Material Mesh Sprite AudioClip ComputeBuffer GraphicsBuffer Allocator WWW "     \
    "DownloadHandlerTexture DownloadHandlerAudioClip ScreenCapture CoreUtils RTHandles Microphone"

// One that may have a pool of its own has one of these. library_table.h lists the libraries' words.
#define OWN_POOL_WORDS "Pop TryPop Dequeue TryDequeue TryTake Instantiate"
#define POOL_WORDS LIBRARY_POOL_WORDS " " OWN_POOL_WORDS

// X(enumerator, name, judging function, plain classes, concern, blocker,
//   summary, description, help)
//
// The judging function is given each component. It is also given each other class that has one
// of the names in `plain classes`. A rule that judges no class has judge_nothing.
// clang-format off
#define RULE_LIST(X) \
    X(RULE_EVENT_LEAK, "event-leak", judge_events, "", ABOUT_HOLDING, BLOCKER_EVENT, \
      "A handler is added to a publisher that outlives it, and is never removed.", \
      "The publisher keeps the destroyed object in memory and goes on calling it. Each new " \
      "instance adds another handler.", \
      "Remove the same handler from the same publisher in OnDestroy, or in OnDisable if OnEnable " \
      "adds it. Keep a lambda in a field, so that it can be removed.") \
    X(RULE_AWAIT_UNGUARDED, "await-unguarded", judge_awaits, "", ABOUT_HOLDING, BLOCKER_ASYNC, \
      "Code after an await uses a Unity object that may have been destroyed.", \
      "Unity does not stop an async method when its component is destroyed. The method resumes, " \
      "and throws MissingReferenceException at its first use of the component's Unity objects.", \
      "Pass a token that is cancelled on destruction, such as destroyCancellationToken, or " \
      "return after the await if this == null.") \
    X(RULE_ASYNC_VOID, "async-void", judge_async_void, "", ABOUT_RUNNING, BLOCKER_NONE, \
      "An async void method is neither an event handler nor a Unity message.", \
      "No caller can wait for an async void method, or catch what it throws.", \
      "Return a Task or a UniTask, and await it.") \
    X(RULE_TASK_UNOBSERVED, "task-unobserved", judge_tasks, "", ABOUT_RUNNING, BLOCKER_NONE, \
      "A task is dropped with no error handling and no lifetime.", \
      "An exception in a task that nobody awaits is lost, and nothing can stop the work.", \
      "Await the task, or catch its errors and give it a cancellation token.") \
    X(RULE_STATIC_RETENTION, "static-retention", judge_statics, "", ABOUT_HOLDING, BLOCKER_STATIC, \
      "A static field, collection or delegate takes the component and never lets go.", \
      "A static member outlives every scene. It keeps a destroyed component in memory, with the " \
      "assets that the component refers to.", \
      "Remove the component from the collection, or set the field to null, in OnDestroy.") \
    X(RULE_POOL_OWNERLESS, "pool-ownerless", judge_pools, "", ABOUT_HOLDING, BLOCKER_OWNER, \
      "A ViewElementRequestedPool has no owner.", \
      "The children of a ViewSystem pool with no owner stay in the global pool when the " \
      "component that asked for them is destroyed.", \
      "Make the pool with Lifetime.CreatePool(template, " \
      "ViewElementChildRecoveryMode.DestroyWithOwner).") \
    X(RULE_ASSET_UNRELEASED, "asset-unreleased", judge_assets, "", ABOUT_HOLDING, BLOCKER_NONE, \
      "An Addressables handle is loaded and never released.", \
      "Addressables counts the loads of each asset, and unloads its bundle only when every load " \
      "has been released.", \
      "Keep the handle, and pass it to Addressables.Release in OnDestroy.") \
    X(RULE_NATIVE_LEAK, "native-leak", judge_native_objects, NATIVE_WORDS, \
      ABOUT_HOLDING, BLOCKER_RESOURCE, \
      "A texture, material, mesh or other native object is made again and again, and never " \
      "destroyed.", \
      "The garbage collector does not free the engine's memory. An object that code makes stays " \
      "until it is destroyed, or until unused assets are unloaded.", \
      "Destroy, release or dispose of the object before it is replaced, and in OnDestroy.") \
    X(RULE_TWEEN_LEAK, "tween-leak", judge_tweens, "", ABOUT_HOLDING, BLOCKER_RESOURCE, \
      "A tween that never ends by itself is neither killed nor linked to its object.", \
      "The tween engine keeps an endless tween, and all that it refers to, after its target has " \
      "been destroyed.", \
      "Link the tween to its GameObject with SetLink, or kill it in OnDestroy.") \
    X(RULE_CHURN, "churn", judge_churn, "Instantiate InstantiateAsync", ABOUT_RUNNING, BLOCKER_NONE, \
      "A prefab is instantiated and destroyed on a hot path, with no pool.", \
      "Each instance costs time to build and leaves garbage behind. On a path that runs for each " \
      "frame, shot or spawn, that shows as slow frames.", \
      "Take instances from a pool, such as UnityEngine.Pool.ObjectPool, and give them back in " \
      "place of destroying them.") \
    X(RULE_STALE_STATE, "stale-state", judge_stale_state, POOL_WORDS, \
      ABOUT_RUNNING, BLOCKER_NONE, \
      "A pooled component changes state during a use, and nothing restores it for the next.", \
      "Awake, Start and field initialisers run once for each instance, so a reused instance " \
      "begins where its last use ended.", \
      "Reset the state in OnEnable, or where the pool hands the object out or takes it back.") \
    X(RULE_POOL_LEAK, "pool-leak", judge_pool_leaks, POOL_WORDS, \
      ABOUT_HOLDING, BLOCKER_RESOURCE, \
      "A pooled object is never given back, or a pool is replaced with its idle objects in it.", \
      "A pool that does not get its objects back makes a new one for each request. A pool that " \
      "is dropped leaves its idle objects in the scene.", \
      "Give each object back when its use ends, and clear a pool before replacing it.") \
    X(RULE_UNSAFE_POLICY, "unsafe-policy", judge_nothing, "", ABOUT_HOLDING, BLOCKER_PINNED, \
      "A prefab's policy destroys it while that is unsafe.", \
      "The prefab's recovery policy destroys instances, but the prefab holds a unique element or " \
      "has a script that leaks when it is destroyed.", \
      "Fix what the message names, or set the policy to KeepForever.") \
    X(RULE_UNREADABLE, "unreadable", judge_nothing, "", ABOUT_RUNNING, BLOCKER_NONE, \
      "A script of the project could not be read, so it was not judged.", \
      "The file is damaged, has a merge conflict or is not valid C#. Faults in it may have been " \
      "missed.", \
      "Repair the file at the line given, or accept the finding in a baseline.")
// clang-format on

#endif
