// All of libweir.
#ifndef WEIR_H
#define WEIR_H

#include "array_pool.h"
#include "pool.h"
#include "registry.h"

#endif
