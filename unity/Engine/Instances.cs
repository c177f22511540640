using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Pool;
using Object = UnityEngine.Object;

namespace Weir
{
    // Every instance that weir knows. Each change in one's life passes through here into the trace.
    sealed class Instances
    {
        const int SweptEachFrame = 1024;

        readonly Recording recording;
        readonly Dictionary<GameObject, Instance> byRoot = new Dictionary<GameObject, Instance>();
        readonly List<Instance> all = new List<Instance>();
        int nextSwept;
        int lastId;
        double instantiateMilliseconds;

        public Instances(Recording recording) { this.recording = recording; }

        Recorder Recorder => recording.Recorder;

        public Instance Find(GameObject root) =>
            root != null && byRoot.TryGetValue(root, out Instance instance) ? instance : null;

        public Instance Build<T>(Template template, T prefab, Placement placement, out T copy) where T : Object
        {
            double outerTotal = instantiateMilliseconds; // those built inside it count once
            Moment start = Recorder.Now();
            copy = placement.Instantiate(prefab);
            instantiateMilliseconds = outerTotal + Recorder.Now().MillisecondsSince(start);
            Recorder.Created(template.Source, NextId, start, nodes: template.Nodes);
            return Add(template, Hierarchy.GameObjectOf(copy));
        }

        public Instance Add(Template template, GameObject root)
        {
            var instance = new Instance { Template = template, Id = lastId = NextId, Root = root };
            byRoot.Add(root, instance);
            all.Add(instance);
            using (ListPool<MonoBehaviour>.Get(out List<MonoBehaviour> scripts))
            {
                root.GetComponentsInChildren(true, scripts);
                scripts.RemoveAll(script => script == null || Around(script.transform) != instance);
                instance.Scripts = scripts.ToArray();
            }
            return instance;
        }

        // An owner that is in no instance gets a negative number, which no instance has.
        public void Lease(Instance instance, GameObject owner = null, ChildMode mode = ChildMode.DestroyWithOwner)
        {
            instance.ChildMode = owner == null ? (ChildMode?)null : mode;
            instance.Owner = owner == null ? null : Around(owner.transform);
            int ownerId = owner == null ? 0 : instance.Owner?.Id ?? (owner.GetHashCode() | int.MinValue);
            instance.State = InstanceState.InUse;
            Recorder.Leased(instance.Template.Source, instance.Id, ownerId, mode);
        }

        public void Return(Instance instance)
        {
            instance.State = InstanceState.Idle;
            Recorder.Returned(instance.Id);
        }

        public void MarkDestroyed(Instance instance)
        {
            if (instance.State == InstanceState.Destroyed) return;
            Template template = instance.Template;
            if (instance.IsSpawned) template.LiveCount--;
            if (instance.IsSpawned && instance.State == InstanceState.Idle) template.IdleCount--;
            instance.State = InstanceState.Destroyed;
            Recorder.Destroyed(instance.Id);
        }

        // Unity tells only an object's own scripts of its end, and only if they ever woke. So the
        // package looks for instances that now compare equal to null.
        public void SweepSome() => Sweep(Math.Min(all.Count, SweptEachFrame));

        public void SweepAll()
        {
            nextSwept = 0;
            Sweep(all.Count);
        }

        public void Count(Snapshot snapshot)
        {
            SweepAll();
            snapshot.instantiateMilliseconds = instantiateMilliseconds;
            ILookup<Template, Instance> living =
                all.Where(it => it.State != InstanceState.Destroyed).ToLookup(it => it.Template);
            foreach (Template template in recording.Templates) snapshot.Add(template, living[template]);
        }

        int NextId => lastId % int.MaxValue + 1;

        Instance Around(Transform inner)
        {
            for (; inner != null; inner = inner.parent)
                if (byRoot.TryGetValue(inner.gameObject, out Instance instance)) return instance;
            return null;
        }

        // Going downwards, the one that fills a gap has been looked at already.
        void Sweep(int count)
        {
            for (; count > 0; count--)
            {
                nextSwept = (nextSwept > 0 ? nextSwept : all.Count) - 1;
                Instance instance = all[nextSwept];
                if (instance.Root != null) continue;
                all[nextSwept] = all[all.Count - 1];
                all.RemoveAt(all.Count - 1);
                byRoot.Remove(instance.Root);
                MarkDestroyed(instance);
                instance.Template.Leaks?.Watch(instance);
                instance.Root = null;
                instance.Owner = null;
                instance.Scripts = Array.Empty<MonoBehaviour>();
            }
        }
    }
}
