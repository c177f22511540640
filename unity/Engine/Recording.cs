using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using UnityEngine;

namespace Weir
{
    // A run's files: the trace, with its console errors and leak verdicts, and the snapshots.
    sealed class Recording
    {
        public readonly Recorder Recorder = Recorder.Off;
        public readonly List<Template> Templates = new List<Template>();
        public readonly bool IsOn;
        int reviewedCollections;
        int snapshots;
        int consoleErrors;
        bool warnedOfError;

        public Recording(RecordingMode mode)
        {
            if (mode == RecordingMode.Off) return;
            string name = mode == RecordingMode.Rehearsal ? "rehearsal" : "play";
            string path = Write(name + ".json", file =>
            {
                string previous = Path.Combine(Folder, name + "-prev.json");
                if (!File.Exists(file)) return;
                File.Delete(previous);
                File.Move(file, previous);
            });
            IsOn = true;
            Application.logMessageReceivedThreaded += OnLog;
            if (path == null) return;
            Recorder = new Recorder(path);
            Recorder.SetChecks(true, mode == RecordingMode.Rehearsal);
            if (Recorder.Error == null) Debug.Log("weir: recording to " + path);
        }

        static string Folder =>
            Path.GetFullPath(Path.Combine(Application.isEditor ? "Logs" : Application.persistentDataPath, "weir"));

        public static Policy PolicyThatKeeps(int keeps) =>
            keeps == int.MaxValue ? Policy.KeepForever : keeps > 0 ? Policy.KeepN : Policy.DestroyOnRecovery;

        public void Add(Template template, GameObject prefab)
        {
            if (!IsOn) return;
            Templates.Add(template);
            template.Nodes = prefab.GetComponentsInChildren<Transform>(true).Length;
            template.Leaks = new LeakWatch(template, Recorder);
            Describe(template, template.Keeps, false, false);
        }

        public void Describe(Template template, int keeps, bool unique, bool containsUnique)
        {
            if (template.Source != null && template.Described.Equals((keeps, unique, containsUnique))) return;
            Policy policy = PolicyThatKeeps(keeps);
            template.Described = (keeps, unique, containsUnique);
            template.Source = Recorder.AddSource(template.Name, template.Guid, policy,
                                                 policy == Policy.KeepN ? keeps : 0, unique, containsUnique);
        }

        public string WriteSnapshot(Snapshot snapshot)
        {
            snapshot.consoleErrors = consoleErrors;
            string json = JsonUtility.ToJson(snapshot, true);
            return Write($"snapshot-{++snapshots}.json", file => File.WriteAllText(file, json));
        }

        public void EndFrame()
        {
            if (IsOn && reviewedCollections != LeakWatch.Collections) ReviewLeaks();
            WarnOfError();
        }

        // A phone suspends an app, and later ends it without raising Application.quitting.
        public void SetPaused(bool paused)
        {
            if (paused)
            {
                Recorder.Suspend();
                ConcludeLeaks();
            }
            else Recorder.Resume();
        }

        public void Close()
        {
            Application.logMessageReceivedThreaded -= OnLog;
            ConcludeLeaks();
            Recorder.Dispose();
            WarnOfError();
        }

        void ConcludeLeaks()
        {
            LeakWatch.CollectForVerdicts(Templates.Select(template => template.Leaks));
            ReviewLeaks();
        }

        void ReviewLeaks()
        {
            reviewedCollections = LeakWatch.Collections;
            for (int i = 0; i < Templates.Count; i++) Templates[i].Leaks.Review();
        }

        void OnLog(string message, string stack, LogType type)
        {
            if (type == LogType.Log || type == LogType.Warning) return;
            Interlocked.Increment(ref consoleErrors);
            Recorder.Finding("console-error", message);
        }

        void WarnOfError()
        {
            if (Recorder.Error == null || warnedOfError) return;
            warnedOfError = true;
            Debug.LogWarning("weir: the recording has stopped: " + Recorder.Error.Message);
        }

        // Returns the file's path, or null after a warning.
        static string Write(string name, Action<string> write)
        {
            string path = Path.Combine(Folder, name);
            try
            {
                Directory.CreateDirectory(Folder);
                write(path);
                return path;
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                Debug.LogWarning($"weir: cannot write {path}: {error.Message}");
                return null;
            }
        }
    }
}
