// What the tests of churn, stale-state and pool-leak share.
#ifndef TESTS_POOLING_H
#define TESTS_POOLING_H

#include "run.h"

// The file and line of each error and warning of one rule.
static inline const char *found(const char *rule) {
    verify("");
    return query(TEXT(".findings[] | select(.rule == \"%s\" and .severity != \"note\") | "
                      "\"\\(.path | ltrimstr(\"Assets/\")):\\(.line)\"",
                      rule));
}

static inline void put_component(const char *name, const char *members) {
    put_asset(TEXT("%s.cs", name), TEXT("class %s : MonoBehaviour {\n%s\n}\n", name, members));
}

#define assert_rule(rule, name, members, expected)                                                 \
    do {                                                                                           \
        put_component(name, members);                                                              \
        assert_string_equal(TEXT("%s: %s", members, found(rule)),                                  \
                            TEXT("%s: %s", members, expected));                                    \
    } while (0)

// Each is a class Shed, whose Out takes a Dart and whose In gives one back. No name says "pool".
static const char *const sheds[] = {
    "public Dart model; ObjectPool<Dart> all; void Awake() { all = new ObjectPool<Dart>(() => "
    "Instantiate(model)); } public Dart Out() => all.Get(); public void In(Dart d) { "
    "all.Release(d); }",

    "public Dart model; Stack<Dart> all = new(); public Dart Out() { return all.Count > 0 ? "
    "all.Pop() : Instantiate(model); } public void In(Dart d) { all.Push(d); }",

    "public Dart model; Queue<Dart> all = new(); public Dart Out() { if (!all.TryDequeue(out var "
    "d)) d = Make(); return d; } Dart Make() => Instantiate(model); public void In(Dart d) { "
    "all.Enqueue(d); }",

    "public Dart model; List<Dart> all = new(); public Dart Out() { if (all.Count == 0) return "
    "Instantiate(model); var d = all[0]; all.RemoveAt(0); return d; } public void In(Dart d) { "
    "all.Add(d); }",

    "public Dart model; Dictionary<int, Queue<Dart>> all = new(); public Dart Out() { if "
    "(all.TryGetValue(0, out var q) && q.Count > 0) return q.Dequeue(); return "
    "Instantiate(model); } public void In(Dart d) { all[0].Enqueue(d); }",

    "public Dart model; List<Dart> all = new(); public Dart Out() { foreach (var d in all) if "
    "(!d.gameObject.activeSelf) return d; var made = Instantiate(model); all.Add(made); return "
    "made; } public void In(Dart d) { d.gameObject.SetActive(false); }",

    "public Dart model; public Dart Out() => WeirPool.Spawn(model); public void In(Dart d) { "
    "WeirPool.Despawn(d.gameObject); }",
};

#define GUN "public Shed shed; void Update() { shed.Out().Launch(); }"
#define DART "public Shed shed; public void Launch() {} "
#define ON_HIT(body) "void OnTriggerEnter(Collider c) { " body " shed.In(this); } "

#endif
