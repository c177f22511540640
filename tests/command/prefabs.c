// Counting what a prefab holds, and finding how it is used.
#include "run.h"

#define REMOVAL "    m_Removed%s:\n    - {fileID: %d, guid: %s, type: 3}\n"
#define COUNTS ".gameObjects, .monoBehaviours, .complete"

static void put_card(void) {
    put_prefab("Card.prefab",
               TEXT("%s%s%s%s", hierarchy("Card", 2), object(30, 20, "Icon"),
                    behaviour(12, 10, VIEW_ELEMENT, ""), behaviour(32, 30, IMAGE, "")));
}

static void nested_prefabs_are_expanded(void **state) {
    put_card();
    put_prefab("Row.prefab",
               TEXT("%s%s%s", hierarchy("Row", 1), instance(500, 10, "Card.prefab", ""),
                    instance(600, 10, "Card.prefab", "")));
    advise("");
    assert_entry("Row", COUNTS ", .graphics, .nestedViewElements", "7 4 true 2 2");
}

static void variants_override_and_remove(void **state) {
    put_card();
    put_prefab("Brief.prefab",
               instance(500, 0, "Card.prefab", override(12, "Card.prefab", "recoveryPolicy", "2")));
    put_prefab("Bare.prefab", instance(500, 0, "Card.prefab",
                                       TEXT(REMOVAL, "GameObjects", 20, guid_of("Card.prefab"))));
    put_prefab("Plain.prefab", instance(500, 0, "Card.prefab",
                                        TEXT(REMOVAL, "Components", 32, guid_of("Card.prefab"))));
    put_prefab("Deep.prefab", instance(700, 0, "Brief.prefab",
                                       override(12 ^ 500, "Brief.prefab", "recoveryPolicy", "1")));
    advise("");
    assert_entry("Card", ".currentPolicy", "KeepForever");
    assert_entry("Brief", COUNTS ", .currentPolicy", "3 2 true DestroyOnRecovery");
    assert_entry("Bare", COUNTS, "1 1 true");
    assert_entry("Plain", COUNTS, "3 1 true");
    assert_entry("Deep", ".currentPolicy", "KeepN");
}

static void the_old_format_and_dll_scripts_are_read(void **state) {
    put_prefab(
        "Old.prefab",
        TEXT("--- !u!1001 &100100000\nPrefab:\n  m_ParentPrefab: {fileID: 0}\n  m_RootGameObject: "
             "{fileID: 10}\n%s"
             "--- !u!114 &12\nMonoBehaviour:\n  m_GameObject: {fileID: 10}\n"
             "  m_Script: {fileID: 1392445389, guid: f70555f144d8491a825f0804e09c671c, type: 3}\n"
             "--- !u!95 &13\nAnimator:\n  m_GameObject: {fileID: 10}\n",
             hierarchy("Old", 2)));
    advise("");
    assert_entry("Old", COUNTS ", .selectables, .animators", "2 1 true 1 1");
}

static void project_classes_inherit_what_they_are(void **state) {
    put_asset("Soft.cs", "class Soft : UnityEngine.UI.Image, IShared {} interface IShared : "
                         "IViewElementSingleton {}");
    put_asset("Glow.cs", "class Glow : Soft {}");
    put_prefab("Lamp.prefab",
               TEXT("%s%s", hierarchy("Lamp", 1), behaviour(12, 10, guid_of("Glow.cs"), "")));
    advise("");
    assert_entry("Lamp", ".graphics, .singletonComponents, .migrationStatus", "1 1 Pinned");
}

static void a_subclass_of_view_element_has_a_policy(void **state) {
    put_asset("Panel.cs", "class Panel : ViewElement {}");
    put_prefab("Panel.prefab", TEXT("%s%s", hierarchy("Panel", 1),
                                    behaviour(12, 10, guid_of("Panel.cs"),
                                              "  recoveryPolicy: 2\n  IsUnique: 1\n")));
    advise("");
    assert_entry("Panel", ".currentPolicy, .migrationStatus", "DestroyOnRecovery Pinned");
}

static void only_spawned_prefabs_get_a_target(void **state) {
    static const char *const names[] = {"Spawned", "Placed", "Nested", "Loose", "Resources/Named"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_prefab(TEXT("%s.prefab", names[i]), hierarchy("Big", 150));
    }
    put_prefab("Outer.prefab",
               TEXT("%s%s", hierarchy("Outer", 1), instance(500, 10, "Nested.prefab", "")));
    put_prefab("Main.unity", TEXT("%s%s", instance(500, 0, "Placed.prefab", ""),
                                  behaviour(12, 0, IMAGE,
                                            TEXT("  popup: {fileID: 10, guid: %s, type: 3}\n",
                                                 guid_of("Spawned.prefab")))));
    advise("");
    assert_entry("Spawned", ".usage, .usedBy, .currentPolicy, .targetPolicy",
                 "Spawned Assets/Main.unity Unknown DestroyOnRecovery");
    assert_entry("Resources/Named", ".usage", "Spawned");
    assert_entry("Nested", ".usage, .targetPolicy", "Nested Undetermined");
    assert_entry("Loose", ".usage, .targetPolicy", "Unreferenced Undetermined");
    assert_entry("Placed", ".usage, (.nextAction | test(\"on demand\"))", "Placed true");
}

static void save_data_chooses_the_candidates(void **state) {
    put_card();
    put_prefab("Other.prefab", hierarchy("Other", 1));
    put_prefab("Save.asset", save_data("Card.prefab"));
    advise("");
    assert_query(".sourceSaveDataPath, (.entries[] | .sourceName, .referenceLocations)",
                 "Assets/Save.asset Card Page:Home/Main");
    advise("--all");
    assert_query(".entries[].sourceName", "Card Other");
}

static void addressable_save_data_is_read(void **state) {
    put_card();
    put_prefab("Save.asset", behaviour(11400000, 0, "18c003328c861e743b1987eca39ec1fe",
                                       TEXT("  viewPageItemAssetRefs:\n  - viewPageItemId: first\n "
                                            "   assetReference:\n      m_AssetGUID: %s\n"
                                            "  uniqueViewElementAssetRefs:\n  - type: Wallet\n    "
                                            "assetReference:\n      m_AssetGUID: %s\n",
                                            guid_of("Card.prefab"), guid_of("Card.prefab"))));
    advise("--save-data Assets/Save.asset");
    assert_entry("Card", ".referenceLocations, .migrationStatus",
                 "AddressablePageItem:first AddressableUnique:Wallet Pinned");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(nested_prefabs_are_expanded),
        TEST(variants_override_and_remove),
        TEST(the_old_format_and_dll_scripts_are_read),
        TEST(project_classes_inherit_what_they_are),
        TEST(a_subclass_of_view_element_has_a_policy),
        TEST(only_spawned_prefabs_get_a_target),
        TEST(save_data_chooses_the_candidates),
        TEST(addressable_save_data_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
