// The objects that go with a component: the plain ones that it makes or has made, its copies of
// assets, and those that Unity makes for its saved fields.
#include "csharp/analysis/known.h"
#include "csharp/analysis/subscriptions.h"

enum {
    DEEPEST_MAKER = 4,
    MAX_OBJECTS = 64,
};

typedef struct Listing {
    Pointers objects;
    Table classes;
} Listing;

static bool is_wanted(Listing *listing, const Judge *judge, const Class *class) {
    const TypePart *part = class ? class->parts.items[0] : NULL;
    return part && is(part->node, N_CLASS) && !part->script->third_party &&
           !is_library_part(part) && !is_component(class) && listing->objects.count < MAX_OBJECTS &&
           table_add_once(judge->arena, &listing->classes, part->full_name);
}

// What goes into a static member is made once, or at least is meant to stay.
static bool is_kept_for_good(const Judge *judge, const Node *creation) {
    const Node *target = destination_of(creation);
    return target && is_static(member_of(judge, target));
}

static void add_created(Listing *listing, Judge *judge, const Node *creation) {
    if (is_kept_for_good(judge, creation) ||
        !is_wanted(listing, judge, type_of(judge, creation).class)) {
        return;
    }
    Callees constructors = callees_of(judge, creation);
    if (constructors.count) {
        PUSH(judge->arena, &listing->objects, enter(judge, creation, constructors.items[0]));
    }
}

Class *product_of_factory(const Judge *judge, const Node *call) {
    const Node *written = is(call, N_CALL) && one_of(name_of(call), GENERIC_FACTORIES)
                              ? last_type_argument(call + 1)
                              : NULL;
    Class *class = written ? type_written(judge, part_around(judge, call), written).class : NULL;
    if (!class || class->is_abstract || may_be_component(class) || (class->traits & TRAIT_ASSET)) {
        return NULL;
    }
    // A method that has source must give what it is asked for, and keep no copy.
    Callees callees = callees_of(judge, call);
    EACH(callee, &callees) {
        if (!same(name_of(child(callee->function, R_RETURNS)),
                  name_of(last_child(child_of_kind(callee->function, N_TYPE_PARAMETERS)))) ||
            mentions(callee->function, ADDERS)) {
            return NULL;
        }
    }
    return class;
}

static void add_product(Listing *listing, Judge *judge, const Node *call, Class *class) {
    if (class && !class->is_abstract && !is_kept_for_good(judge, call) &&
        is_wanted(listing, judge, class)) {
        PUSH(judge->arena, &listing->objects,
             enter(judge, call, (Callee){.class = class, .is_product = true}));
    }
}

// A copy of an asset may be of any subclass.
static void add_copied_asset(Listing *listing, Judge *judge, const Node *call) {
    Class *class = is(call, N_CALL) && one_of(name_of(call), "Instantiate CreateInstance")
                       ? (argument_of(call, 0) ? type_of(judge, argument_of(call, 0))
                                               : type_written(judge, part_around(judge, call),
                                                              last_type_argument(call + 1)))
                             .class
                       : NULL;
    if (!class || !(class->traits & TRAIT_ASSET)) {
        return;
    }
    Pointers family = {0};
    if (argument_of(call, 0)) {
        find_subclasses(judge, class, &family);
    }
    PUSH(judge->arena, &family, class);
    EACH(each, &family) {
        add_product(listing, judge, call, *each);
    }
}

Spots products_of(Judge *judge, const Node *call) {
    const UnityFile *file = table_get(&judge->program->files_by_type, name_of(receiver_of(call)));
    Callees callees =
        file && !file->third_party && destination_of(call) ? callees_of(judge, call) : (Callees){0};
    Spots products = {0};
    EACH(callee, &callees) {
        Judge *inner = enter(judge, call, *callee);
        Nodes results = inner ? returns_of(judge->arena, callee->function) : (Nodes){0};
        EACH(result, &results) {
            const Node *declared = declared_value(bind(inner, *result).local);
            PUSH(judge->arena, &products, (Spot){inner, declared ? unwrap(declared) : *result});
        }
    }
    return products;
}

// A factory that has another result, or that adds to a collection, may be a cache.
static void add_products(Listing *listing, Judge *judge, const Node *call) {
    const Node *factory = receiver_of(call);
    bool may_make = destination_of(call) && is(factory, N_IDENTIFIER) &&
                    !is_bound(bind(judge, factory)) && !is_kept_for_good(judge, call);
    Spots products = may_make ? products_of(judge, call) : (Spots){0};
    EACH(product, &products) {
        const Node *function = product->judge->callee.function;
        if (returns_of(judge->arena, function).count == 1 && !mentions(function, ADDERS)) {
            (is(product->node, N_NEW) ? add_created : add_copied_asset)(listing, product->judge,
                                                                        product->node);
        }
    }
}

static void add_saved(Listing *listing, Judge *judge, const Node *use) {
    const Member *field = bind(judge, use).member;
    if (!field || is_static(field) || !is(field->declaration, N_FIELD) ||
        values_of(judge, binding_of(field), false).count ||
        !((field->declaration->modifiers & M_PUBLIC) ||
          has_attribute(field->declaration, "SerializeField"))) {
        return;
    }
    Class *class = type_of(judge, use).class;
    if (class && !(class->traits & TRAIT_ASSET) &&
        has_attribute(class->parts.items[0]->node, "Serializable") &&
        is_wanted(listing, judge, class)) {
        PUSH(judge->arena, &listing->objects,
             enter(judge, use, (Callee){.class = class, .receiver = use}));
    }
}

static bool can_run(const Judge *judge, const Node *node) {
    return !in_static_member(node) && !is_hidden_by_subclass(judge, node);
}

Pointers objects_going_with(Judge *component) {
    if (component->objects.count) {
        return component->objects;
    }
    Listing listing = {0};
    PUSH(component->arena, &listing.objects, component);
    for (size_t i = 0; i < listing.objects.count; i++) {
        Judge *judge = listing.objects.items[i];
        if (judge->depth >= DEEPEST_MAKER) {
            continue;
        }
        EACH_IN_CLASS(creation, judge, creations) {
            if (can_run(judge, *creation)) {
                add_created(&listing, judge, *creation);
            }
        }
        EACH_IN_CLASS(call, judge, calls) {
            if (one_of(name_of(*call), GENERIC_FACTORIES) && can_run(judge, *call)) {
                add_product(&listing, judge, *call, product_of_factory(judge, *call));
                add_copied_asset(&listing, judge, *call);
            }
            if (receiver_of(*call) && can_run(judge, *call)) {
                add_products(&listing, judge, *call);
                add_saved(&listing, judge, receiver_of(*call));
            }
        }
    }
    return component->objects = listing.objects;
}
