using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Weir
{
    /// <summary>What a run records. In a rehearsal every Despawn destroys, whatever the policy.</summary>
    public enum RecordingMode { Off, Play, Rehearsal }

    /// <summary>
    /// Controls the recording, and lets a pool of your own join it. A prefab or an instance may be
    /// given as a GameObject or as one of its components. Call it from the main thread.
    /// </summary>
    public static class WeirTrace
    {
        static RecordingMode mode;

        /// <summary>
        /// Play in the Editor and in development builds, and otherwise Off. The Editor's menu and
        /// the argument -weir-rehearsal make it Rehearsal. It is fixed at weir's first use in a run.
        /// </summary>
        public static RecordingMode Mode
        {
            get { return mode; }
            set
            {
                if (Session.Running == null) mode = value;
                else if (value != mode) Debug.LogWarning("weir: set WeirTrace.Mode before the first Spawn.");
            }
        }

        /// <summary>
        /// Gives a snapshot the key of each valid Addressables handle that the game holds. If it is
        /// null in a project that has Addressables, the handles are unknown. Set it in each run.
        /// </summary>
        public static Func<IEnumerable<string>> AssetHandles { get; set; }

        /// <summary>Says how many idle instances your pool keeps: int.MaxValue for all.</summary>
        public static void Join(Object prefab, int keepCount, bool unique = false, bool containsUnique = false)
        {
            Session session = Recorded(prefab);
            session?.Recording.Describe(session.Templates.Of(prefab), keepCount, unique, containsUnique);
        }

        /// <summary>As Instantiate, and records its cost. weir notices when it is destroyed.</summary>
        public static T Instantiate<T>(T prefab, Transform parent = null) where T : Object
        {
            var placement = new Placement(parent, false);
            Session session = Recorded(prefab);
            if (session == null) return placement.Instantiate(prefab);
            session.Instances.Build(session.Templates.Of(prefab), prefab, placement, out T copy);
            return copy;
        }

        /// <summary>
        /// Call when your pool hands an instance out. A child names its owner, or any object inside
        /// that. The instance need not come from <see cref="Instantiate"/>, but then has no cost.
        /// </summary>
        public static void Leased(Object prefab, Object instance, Object owner = null,
                                  ChildMode childMode = ChildMode.DestroyWithOwner)
        {
            Session session = Recorded(prefab);
            GameObject root = Hierarchy.GameObjectOf(instance);
            if (session == null || root == null) return;
            Instances instances = session.Instances;
            Instance leased = instances.Find(root) ?? instances.Add(session.Templates.Of(prefab), root);
            if (!leased.IsSpawned) instances.Lease(leased, Hierarchy.GameObjectOf(owner), childMode);
        }

        /// <summary>Call when your pool gets it back.</summary>
        public static void Returned(Object instance)
        {
            Instance returned = Session.Running?.Instances.Find(Hierarchy.GameObjectOf(instance));
            if (returned != null && !returned.IsSpawned) Session.Running.Instances.Return(returned);
        }

        /// <summary>Call just before work that you will pass to <see cref="AddCost"/>.</summary>
        public static Moment Now() => Session.Running?.Recording.Recorder.Now() ?? default(Moment);

        /// <summary>
        /// Counts the time since <paramref name="start"/> towards the cost of rebuilding an instance.
        /// It is for work that only a new one needs, in Start or in its first layout.
        /// </summary>
        public static void AddCost(Object instance, Moment start)
        {
            Instance known = Session.Running?.Instances.Find(Hierarchy.GameObjectOf(instance));
            if (known != null) Session.Running.Recording.Recorder.AddCost(known.Id, start);
        }

        /// <summary>
        /// Writes the pools' counts beside the trace, for `weir validate`. Returns the file's path,
        /// or null if nothing is being recorded or the file cannot be written.
        /// </summary>
        public static string Snapshot()
        {
            Session session = mode == RecordingMode.Off ? null : Session.Start();
            if (session == null) return null;
            IEnumerable<string> keys = AssetHandles?.Invoke();
#if !WEIR_ADDRESSABLES
            keys = keys ?? Array.Empty<string>();
#endif
            Snapshot snapshot = keys == null ? new Snapshot() : new SnapshotWithHandles(keys);
            session.Instances.Count(snapshot);
            return session.Recording.WriteSnapshot(snapshot);
        }

        static Session Recorded(Object prefab) => mode == RecordingMode.Off ? null : Session.For(prefab);
    }
}
