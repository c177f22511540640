// All that weir knows of libraries, from their own docs. To teach it another, add to this file.
// Each string is a list of names. A * at either end stands for any letters. libraries.h has the
// look-ups, and known.h has the engine's own facts.
#ifndef TOOL_LIBRARY_TABLE_H
#define TOOL_LIBRARY_TABLE_H

#include "csharp/analysis/known_calls.h"

// Where their source is, if a project holds it, and how a qualified name of theirs starts.
#define LIBRARY_NAMESPACES                                                                         \
    "UniRx UniRx.* R3 R3.* Cysharp.* DG.Tweening* Zenject MessagePipe UnityEngine.* Unity.Netcode"
#define LIBRARY_ROOTS "Newtonsoft Cysharp"

// R3, UniRx and DOTween
#define STREAM_TYPES "*Observable *Subject *ReactiveProperty *ReactiveCommand"
#define STREAM_FACTORIES "Observable UniTaskAsyncEnumerable"
#define ONE_VALUE_STREAMS "AsyncSubject"
#define TICKING_OPERATORS "Buffer Sample" // UniRx runs a timer for them, if they are given a time
#define ENDERS "Dispose Kill"             // of a subscription or a tween
#define BAG_TYPE "DisposableBag"          // it holds subscriptions, and needs no "new"
#define OWNER_TIE "AddTo"
#define VALUE_TWEENS "DOScale* DOFade DOColor DOFillAmount" // they set properties of the engine's
#define REPEATER "Repeat"
#define VALUE_WATCHER "EveryValueChanged" // it polls its argument for as long as that lives
#define TASK_DROPPER "Forget"
#define TWEEN_FACTORIES "DOTween DOVirtual" // their tweens have no target
#define TWEEN_CAREGIVERS "SetLink SetId SetTarget"
#define TWEEN_SETTINGS "DOTweenSettings.asset"
#define TWEEN_SAFE_MODE "useSafeMode"

// UniTask
#define LIBRARY_TASK "UniTask"
#define LIBRARY_RUNNERS "RunOnThreadPool"
#define DESTROY_TOKEN_GETTER "GetCancellationTokenOnDestroy"
#define CANCELLATION_SUPPRESSOR "SuppressCancellationThrow"
#define EVENT_WAITS "On*" // for a button or a trigger. They are cancelled as that is destroyed.
#define COROUTINE_WAITS "WaitForEndOfFrame" // given a component, they wait in a coroutine of its

// Addressables and Localization
#define LOADER "Addressables"
#define HANDLE_TYPE "AsyncOperationHandle"
#define ASSET_REFERENCES "AssetReference*"
#define INSTANCE_RELEASER "ReleaseInstance"
#define ASSET_SCENE_UNLOADER "UnLoadScene"
#define HANDLE_RESULTS "WaitForCompletion ToUniTask" // they give what their receiver loads
#define LIBRARY_OPERATION_STARTERS                                                                 \
    "InitializeAsync LoadResourceLocationsAsync DownloadDependenciesAsync GetDownloadSizeAsync "   \
    "GetLocalizedStringAsync"

// Zenject, VContainer and MessagePipe
#define BUS_TYPES                                                                                  \
    "SignalBus ISubscriber IAsyncSubscriber IBufferedSubscriber IMessageBroker IMessageReceiver"
#define INJECTION "Inject" // an attribute
#define GENERIC_FACTORIES "Create CreateAnd* CreateInstance Instantiate Construct"
#define TICKS "Tick FixedTick LateTick"
#define TICKABLES "*Tickable"
#define CONTAINER_INSTANTIATORS                                                                    \
    "InstantiatePrefab InstantiatePrefabForComponent InstantiatePrefabResource "                   \
    "FromComponentInNewPrefab RegisterComponentInNewPrefab"
#define CONTAINER_INSTALLERS "Configure InstallBindings" // the methods that fill a container
#define CONTAINER_STARTABLES                                                                       \
    "IInitializable IPostInitializable IStartable IAsyncStartable IPostStartable"
#define CONTAINER_STARTS "Initialize PostInitialize Start StartAsync PostStart"
#define CONTAINER_BINDERS                                                                          \
    "Bind BindInterfacesTo BindInterfacesAndSelfTo To Register RegisterEntryPoint"
#define CONTAINER_SHARING "AsSingle AsCached Singleton Scoped RegisterEntryPoint" // so it makes one
#define ROOT_CONTAINER_PREFAB "ProjectContext.prefab"
#define ROOT_CONTAINER_FIELDS "RootLifetimeScope"
#define CONTAINER_ADDERS "InstantiateComponent RegisterComponentOnNewGameObject"

// Netcode, Mirror, FishNet and Photon
#define NETWORK_OBJECT "NetworkObject"
#define NETWORK_MANAGERS "NetworkManager NetworkRoomManager" // each library keeps its own
#define NETWORK_CONTAINERS "NetworkVariable NetworkList"
#define NETWORK_INSTANTIATORS "InstantiateAndSpawn InstantiateRoomObject"
#define NETWORK_DESTROYER "Despawn"
#define NETWORK_FRAMES "FixedUpdateNetwork"
#define NETWORK_BIRTHS                                                                             \
    "OnNetworkSpawn OnStartClient OnStartServer OnStartNetwork OnStartLocalPlayer"
#define NETWORK_DEATHS "OnNetworkDespawn OnStopClient OnStopServer OnStopNetwork"
#define NETWORK_SINGLE_LOADERS "ServerChangeScene LoadGlobalScenes"
#define NETWORK_ADDITIVE_LOADERS "LoadConnectionScenes"
#define NETWORK_UNLOADERS "UnloadGlobalScenes UnloadConnectionScenes"
// The fields from which they spawn a prefab for each player that joins.
#define PLAYER_PREFABS "PlayerPrefab playerPrefab _playerPrefab roomPlayerPrefab"
// The fields from which they load a scene as each session starts and ends.
#define SESSION_SCENES "onlineScene offlineScene _onlineScene _offlineScene RoomScene GameplayScene"

// Entities. They make a native array with the allocator that they are given.
#define ARRAY_MAKERS "ToEntityArray ToComponentDataArray ToArchetypeChunkArray ToNativeArray"

// ViewSystem
#define SCOPE_TYPE "ViewElementLifetimeScope"
#define POOL_TYPE "ViewElementRequestedPool"
#define POOL_FACTORIES "CreatePool GetPool"
#define INJECTIONS INJECTION " ViewElementInject"

// The events and streams of any of them that fire in each frame.
#define LIBRARY_FRAME_EVENTS                                                                       \
    "UpdateEvent FixedUpdateEvent LateUpdateEvent EveryUpdate EveryFixedUpdate EveryLateUpdate "   \
    "*UpdateAsObservable"

static const KnownCall library_table[] = {
    // R3 and UniRx, and UniTask's streams. An operator that is not here may end its stream.
    {ANY_TYPE,
     "Subscribe SubscribeAwait SubscribeWithState* SubscribeToText SubscribeToInteractable "
     "ForEachAsync",
     .purposes = SUBSCRIBES},
    {STREAM_FACTORIES,
     "EveryUpdate EveryFixedUpdate EveryLateUpdate EveryEndOfFrame EveryGameObjectUpdate "
     "EveryApplicationPause EveryApplicationFocus Interval IntervalFrame",
     .purposes = STREAMS_FOR_EVER},
    {STREAM_FACTORIES, "Timer TimerFrame", .purposes = STREAMS_A_TIMER},
    {STREAM_FACTORIES, "FromEvent FromEventHandler FromEventPattern", .purposes = STREAMS_AN_EVENT},
    {ANY_TYPE, "Merge CombineLatest Zip ZipLatest", .purposes = JOINS_STREAMS | PASSES_STREAM_ON},
    {ANY_TYPE,
     "Where* Select* Skip* Throttle* Debounce* Distinct* Buffer Chunk* Batch* Sample* Delay* Do "
     "DoOn* Scan Pairwise Index Timestamp OfType Cast Share Publish RefCount StartWith Prepend "
     "Switch WithLatestFrom WithoutCurrent SubscribeOn* Observe* Receive AsUnitObservable "
     "*AsObservable *AsAsyncEnumerable ToReactiveProperty ToReadOnlyReactiveProperty",
     .purposes = PASSES_STREAM_ON},
    {"MessageBroker AsyncMessageBroker", "Default", .purposes = IS_SHARED},
    {ANY_TYPE, "Dispose", .purposes = ENDS_ITS_RECEIVER | DISABLES_ACTIONS},
    {ANY_TYPE, "AddTo RegisterTo", .purposes = TIES_TO_OWNER},

    {"CancellationToken", "Register UnsafeRegister RegisterWithoutCaptureExecutionContext",
     .purposes = SUBSCRIBES},

    // UniTask, with the waits of .NET and Unity that it mirrors
    {"UniTask", "WaitUntil WaitWhile WaitUntilValueChanged", .purposes = POLLS},
    {"UniTask Task Awaitable", "Delay WaitForSeconds WaitForSecondsAsync",
     .purposes = WAITS_FOR_TIME},
    {"UniTask Task Awaitable",
     "Yield NextFrame* DelayFrame WaitForEndOfFrame WaitForFixedUpdate EndOfFrameAsync "
     "FixedUpdateAsync CompletedTask SwitchTo* MainThreadAsync BackgroundThreadAsync",
     .purposes = WAITS_A_MOMENT},
    {ANY_TYPE, "SwitchToThreadPool SwitchToTaskPool BackgroundThreadAsync ConfigureAwait",
     .purposes = SWITCHES_THREAD},
    {ANY_TYPE,
     "ToUniTask AsUniTask AsTask Task ConfigureAwait WithCancellation AttachExternalCancellation "
     "SuppressCancellationThrow",
     .purposes = ADAPTS_A_TASK},
    {"UniTask", "WaitForEndOfFrame", .purposes = KEEPS_NOTHING},
    {"UniTask", "Run RunOnThreadPool Create WhenAll", .effect = EFFECT_RUNS},

    // DOTween
    {ANY_TYPE, "Kill", .purposes = ENDS_ITS_RECEIVER},
    {ANY_TYPE, "SetLink", .purposes = TIES_TO_OWNER},
    {ANY_TYPE,
     "SetAs SetAutoKill SetDelay SetEase SetId SetInverted SetLoops SetLookAt SetOptions "
     "SetRecyclable SetRelative SetSpeedBased SetTarget SetUpdate From OnComplete OnKill OnPause "
     "OnPlay OnRewind OnStart OnStepComplete OnUpdate OnWaypointChange Append* Prepend* Insert* "
     "Join* Play* Pause TogglePause Restart Rewind SmoothRewind Flip Goto Complete Change* "
     "IsActive IsPlaying IsComplete Elapsed* Duration timeScale active",
     .purposes = CONTROLS_A_TWEEN},
    {"DOTween", "Sequence", .purposes = STARTS_A_SEQUENCE | NAMES_A_TWEEN},
    {ANY_TYPE, "SetLoops", .purposes = SETS_LOOPS},
    {ANY_TYPE, "SetAutoKill", .purposes = SETS_AUTO_KILL},
    {ANY_TYPE, "SetId SetTarget", .purposes = NAMES_A_TWEEN},
    {"DOTween", "Kill", .purposes = KILLS_BY_TARGET},
    {ANY_TYPE, "DOKill", .purposes = KILLS_ITS_TWEENS},
    {"DOTween", "KillAll Clear", .purposes = KILLS_ALL_TWEENS},

    // Addressables
    {"Addressables " ASSET_REFERENCES, "LoadAssetAsync LoadAssetsAsync LoadAsset",
     .purposes = LOADS_AN_ASSET},
    {"Addressables " ASSET_REFERENCES, "InstantiateAsync", .purposes = MAKES_AN_INSTANCE},
    {"Addressables AsyncOperationHandle", "Release", .purposes = RELEASES_AN_ASSET},
    {ASSET_REFERENCES, "ReleaseAsset", .purposes = RELEASES_AN_ASSET},
    {"Addressables " ASSET_REFERENCES, "ReleaseInstance", .purposes = RELEASES_AN_INSTANCE},
    {"Addressables", "Release ReleaseInstance InstantiateAsync", .purposes = KEEPS_NOTHING},
    {ANY_TYPE, "ReleaseHandleOnCompletion BindTo", .purposes = TIES_TO_OWNER},
    {ANY_TYPE, "WaitForCompletion", .purposes = BLOCKS_UNTIL_LOADED},

    // The Input System
    {ANY_TYPE, "started performed canceled SetCallbacks AddCallbacks",
     .purposes = IS_AN_ACTIONS_EVENT},
    {ANY_TYPE, "Enable", .purposes = ENABLES_ACTIONS},
    {ANY_TYPE, "Disable", .purposes = DISABLES_ACTIONS},
    {"InputSystem PlayerInput", "actions currentActionMap", .purposes = IS_SHARED},
    {"onAnyButtonPress", "Call", .purposes = SUBSCRIBES},

    // Networking, and messages. Zenject and MessagePipe have a Subscribe too.
    {"NetworkManager", "Singleton", .purposes = IS_SHARED},
    {ANY_TYPE, "RegisterNamedMessageHandler", .purposes = SUBSCRIBES},
    {"PhotonNetwork", "AddCallbackTarget", .purposes = SUBSCRIBES},

    // ViewSystem. A scope keeps what it is given only until its element is destroyed.
    {SCOPE_TYPE, "Subscribe AddCleanup", .effect = EFFECT_NONE},
    {SCOPE_TYPE, "Own CreatePool", .effect = EFFECT_WRAPS},
    {POOL_TYPE, CONSTRUCTOR, .effect = EFFECT_WRAPS},
    {POOL_TYPE, "Request Recovery", .effect = EFFECT_NONE},

    // weir's package lets go of an instance when it is destroyed.
    {"WeirPool", "Despawn", .effect = EFFECT_NONE},
    {"WeirTrace", "Leased Returned AddCost", .effect = EFFECT_NONE},

    // Json.NET
    {"JsonConvert", "*", .effect = EFFECT_NONE},
};

// A script that uses one of these pools has one of these words.
#define LIBRARY_POOL_WORDS                                                                         \
    "ObjectPool LinkedPool ListPool HashSetPool DictionaryPool GenericPool "                       \
    "ViewElementRequestedPool CreatePool WeirPool LeanPool"

static const PoolLibrary pool_libraries[] = {
    {"ObjectPool LinkedPool", "Get", "Release", "", .clears = "Clear Dispose"},
    {"ListPool HashSetPool DictionaryPool GenericPool", "Get", "Release", "", "",
     .is_static = true},
    {POOL_TYPE, "Request", "Recovery", "Recovery*", "Dispose", .follows_policy = true,
     .takes_prefabs = true},
    {"WeirPool", "Spawn", "Despawn", "", "", .is_static = true, .follows_policy = true,
     .takes_prefabs = true},
    {"LeanPool", "Spawn", "Despawn", "DespawnAll", "", .is_static = true, .takes_prefabs = true},
};

#endif
