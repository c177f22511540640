// The game that goes round the whole loop, on the manual's Gun and Bullet. Each run prints how many
// instances it made.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIns;
using UnityEngine;
using Weir;
using static Program;

static class Shooter
{
    // Two prefabs are called Bullet, and two more, which nothing tells apart, are called Twin.
    static void Import()
    {
        Engine.Prefab("Bullet", typeof(Bullet));
        Engine.Child(Engine.Prefab("Old/Bullet", typeof(Bullet)), "Trail");
        Engine.Prefab("Shop");
        Engine.Prefab("Twin");
        Engine.Prefab("Old/Twin");
    }

    static GameObject Prefab(string path) => Engine.Assets[$"Assets/{path}.prefab"];

    static void Begin()
    {
        Import();
        Engine.Play();
    }

    // Ten volleys of four bullets, each of which ends by itself, and five visits to the shop.
    static void Shoot()
    {
        Gun gun = new GameObject("Gun").AddComponent<Gun>();
        gun.bullet = Prefab("Bullet").GetComponentsInChildren<Bullet>(true)[0];
        for (int volley = 0; volley < 10; volley++)
        {
            for (int i = 0; i < 4; i++) gun.Fire();
            if (volley % 2 == 0) WeirPool.Despawn(WeirPool.Spawn(Prefab("Shop")));
            Engine.EndFrame(volley == 0 ? 4 : 0);
            foreach (GameObject shot in Engine.Clones.Where(it => it.activeSelf).ToArray())
                shot.GetComponentsInChildren<Bullet>(true)[0].Hit();
            Engine.EndFrame(0);
        }
    }

    public static void Play()
    {
        Begin();
        Leaks.OnAThreadThatEnds(Shoot);
        Engine.Quit();
        Console.Write(Engine.Instantiated);
        Console.Error.Write(string.Join("\n", Engine.Log));
    }

    public static void Namesakes()
    {
        Begin();
        Transform template = Engine.Child(Prefab("Shop"), "Bullet").transform;
        foreach (string path in new[] { "Bullet", "Old/Bullet", "Twin", "Old/Twin" }) WeirPool.Spawn(Prefab(path));
        WeirPool.Spawn(template);
        WeirPool.Spawn(new GameObject("Shop"));
        Engine.Quit();
    }

    // A phone ends the game in the background, or the game crashes after it has come back.
    public static void Suspended()
    {
        Begin();
        Leaks.OnAThreadThatEnds(Shoot);
        Engine.Pause(true);
        Engine.Pause(false);
        WeirPool.Spawn(Prefab("Shop"));
        Engine.Pause(true);
        WeirPool.Spawn(Prefab("Shop"));
        if (Arguments.Contains("resumed")) Engine.Pause(false);
        System.Diagnostics.Process.GetCurrentProcess().Kill();
    }

    // Two visits to the shop, whose two rows come from a pool of the game's. Each argument but
    // "counted" is a fault.
    public static void Snapshots()
    {
        Begin();
        var handles = new List<string>();
        var rows = new List<GameObject>();
        if (Arguments.Contains("counted")) WeirTrace.AssetHandles = () => handles;
#if UNITY_EDITOR
        Editor.Click("Tools/weir/Take Snapshot");
#else
        WeirTrace.Snapshot();
#endif
        WeirTrace.Join(Prefab("Twin"), 0);
        for (int visit = 0; visit < 2; visit++)
        {
            handles.Add("Shop");
            GameObject shop = WeirPool.Spawn(Prefab("Shop"));
            WeirTrace.AddCost(shop, WeirTrace.Now());
            Transform list = Arguments.Contains("strays") ? null : shop.transform;
            rows.RemoveAll(row => row == null);
            while (rows.Count < 2) rows.Add(WeirTrace.Instantiate(Prefab("Twin"), list));
            rows.ForEach(row => WeirTrace.Leased(Prefab("Twin"), row, shop));
            WeirTrace.Snapshot();

            rows.ForEach(WeirTrace.Returned);
            if (!Arguments.Contains("forgetful")) WeirPool.Despawn(shop);
            if (!Arguments.Contains("unreleased")) handles.Clear();
            if (Arguments.Contains("noisy")) Debug.LogError("The shop has no till.");
            Engine.EndFrame();
            WeirTrace.Snapshot();
        }
        Engine.Quit();
    }

#if UNITY_EDITOR
    public static void Rehearse()
    {
        Editor.Click("Tools/weir/Rehearse");
        Play();
    }

    public static void Build()
    {
        Import();
        try { Editor.Build(Arguments.Contains("development") ? UnityEditor.BuildOptions.Development : 0); }
        catch (UnityEditor.Build.BuildFailedException error) { Console.Write("failed: " + error.Message); }
        Console.Error.Write(string.Join("\n", Engine.Log));
    }
#endif
}
