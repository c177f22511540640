using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Weir
{
    // What `weir validate` reads. Field names are those of the JSON.
    [Serializable]
    class Snapshot
    {
        public int weirSnapshotVersion = 1;
        public string timestamp = DateTime.UtcNow.ToString("o", CultureInfo.InvariantCulture);
        public double instantiateMilliseconds;
        public int consoleErrors;
        public List<Row> poolEntries = new List<Row>();
        public List<Row> uniqueEntries = new List<Row>();

        [Serializable]
        public sealed class Row
        {
            public string sourceName;
            public string prefabGuid;
            public string recoveryPolicy;
            public int recoveryKeepCount;
            public int activeInstances;
            public int queuedInstances;
            public int pendingRecoveryInstances;
            public int requestedPoolHandlerInstances;
            public int ownerAwareRequestedPoolInstances;
            public int destroyWithOwnerRequestedPoolInstances;
        }

        // As in ViewSystem, a child that waits for its owner's next use counts as active.
        public void Add(Template template, IEnumerable<Instance> instances)
        {
            Policy policy = Recording.PolicyThatKeeps(template.Described.keeps);
            var row = new Row
            {
                sourceName = template.Name,
                prefabGuid = template.Guid,
                recoveryPolicy = policy.ToString(),
                recoveryKeepCount = policy == Policy.KeepN ? template.Described.keeps : 0,
            };
            foreach (Instance instance in instances)
            {
                bool isBound = instance.HasLivingOwner && instance.ChildMode == ChildMode.DestroyWithOwner;
                bool isActive = isBound || instance.State == InstanceState.InUse;
                if (isActive) row.activeInstances++;
                else if (instance.State == InstanceState.Idle) row.queuedInstances++;
                else row.pendingRecoveryInstances++;
                if (isActive && instance.HasLivingOwner) row.ownerAwareRequestedPoolInstances++;
                if (isBound) row.destroyWithOwnerRequestedPoolInstances++;
            }
            row.requestedPoolHandlerInstances = row.ownerAwareRequestedPoolInstances;
            (template.Described.unique ? uniqueEntries : poolEntries).Add(row);
        }
    }

    // A list that is missing is unknown, and JsonUtility can leave out no field. So this is another class.
    [Serializable]
    sealed class SnapshotWithHandles : Snapshot
    {
        public List<Handles> pagePrefabHandles;

        [Serializable]
        public sealed class Handles
        {
            public string runtimeKey;
            public int validHandleCount;
        }

        public SnapshotWithHandles(IEnumerable<string> keys) =>
            pagePrefabHandles = keys.GroupBy(key => key)
                .Select(alike => new Handles { runtimeKey = alike.Key, validHandleCount = alike.Count() }).ToList();
    }
}
