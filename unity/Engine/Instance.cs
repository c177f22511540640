using System;
using UnityEngine;

namespace Weir
{
    enum InstanceState
    {
        Idle,
        InUse,
        Despawned, // until the end of the frame
        Destroyed, // as far as the pool and the trace go; Unity may not have got to it yet
    }

    // One instance of a template. Nothing is added to the GameObject itself.
    sealed class Instance
    {
        public Template Template;
        public int Id;
        public GameObject Root;         // null once Unity has destroyed it and the sweep has seen that
        public MonoBehaviour[] Scripts; // as it was built, less those of other instances inside it
        public InstanceState State;
        public bool IsSpawned;          // by WeirPool, rather than by a pool of the game's

        // Of its last lease. The mode is null if that had no owner. So is the owner, if it is in no instance.
        public ChildMode? ChildMode;
        public Instance Owner;

        public bool WasUsed;
        public bool IsActivating;
        public bool IsTimed; // it is in the spawner's list of delayed despawns
        public double DespawnAt = double.PositiveInfinity;
        int told; // the scripts before this place have heard that the use started

        public bool HasLivingOwner => ChildMode != null && Owner?.State != InstanceState.Destroyed;

        // A listener may despawn it, and then the rest hear of neither the start nor the end.
        public void TellSpawned()
        {
            while (State == InstanceState.InUse && told < Scripts.Length) Tell(Scripts[told++], true);
        }

        public void TellDespawned()
        {
            int count = told;
            told = 0;
            for (int i = 0; i < count; i++) Tell(Scripts[i], false);
        }

        // As with Unity's own messages, one script's exception stops neither the others nor the caller.
        static void Tell(MonoBehaviour script, bool spawned)
        {
            var listener = script as ISpawnListener;
            if (listener == null || script == null) return;
            try
            {
                if (spawned) listener.OnSpawn();
                else listener.OnDespawn();
            }
            catch (Exception error) { Debug.LogException(error, script); }
        }
    }
}
