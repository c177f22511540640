using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Weir
{
    // All that the package knows about one run of the game. It starts at its first use.
    sealed class Session
    {
        public const string RehearsalKey = "-weir-rehearsal";

        static bool isClosed;
        Driver driver;

        public static Session Running { get; private set; }

        public readonly Recording Recording;
        public readonly Templates Templates;
        public readonly Instances Instances;
        public readonly Spawner Spawner;

        Session()
        {
            Settings settings = Settings.Load();
            Recording = new Recording(WeirTrace.Mode);
            Templates = new Templates(settings, Recording);
            Instances = new Instances(Recording);
            Spawner = new Spawner(Templates, Instances, Recording.Recorder, () => driver.InactiveParent,
                                  WeirTrace.Mode == RecordingMode.Rehearsal);
        }

        // Null outside play, where the package only passes calls on to Unity.
        public static Session Start()
        {
            if (isClosed || !Application.isPlaying) return null;
            if (Running == null)
            {
                isClosed = true; // starting logs, and a handler of the log may spawn
                Running = new Session();
                isClosed = false;
            }
            if (Running.driver == null) Running.driver = Driver.Create(); // a game may destroy it
            return Running;
        }

        // Null too for what cannot be pooled, such as a material.
        public static Session For(Object prefab) => Hierarchy.GameObjectOf(prefab) == null ? null : Start();

        public void EndFrame()
        {
            Instances.SweepSome();
            Spawner.EndFrame();
            Recording.EndFrame();
        }

        public void SetPaused(bool paused)
        {
            if (paused) Instances.SweepAll();
            Recording.SetPaused(paused);
        }

        // With domain reload off, static fields and subscriptions last from one play to the next.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void BeginRun()
        {
            Quit();
            isClosed = false;
            Application.quitting += Quit;
            WeirTrace.AssetHandles = null;
            bool rehearse = Array.IndexOf(Environment.GetCommandLineArgs(), RehearsalKey) >= 0;
#if UNITY_EDITOR
            rehearse |= UnityEditor.SessionState.GetBool(RehearsalKey, false);
#endif
            WeirTrace.Mode = !Debug.isDebugBuild ? RecordingMode.Off
                           : rehearse ? RecordingMode.Rehearsal : RecordingMode.Play;
        }

        static void Quit()
        {
            Application.quitting -= Quit;
            isClosed = true;
            Session ended = Running;
            Running = null;
            ended?.Instances.SweepAll();
            ended?.Recording.Close();
        }
    }
}
