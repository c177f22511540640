// All of libweir.
#ifndef WEIR_H
#define WEIR_H

#include "array_pool.h"
#include "assets.h"
#include "async.h"
#include "event.h"
#include "pool.h"
#include "registry.h"
#include "scope.h"

#endif
