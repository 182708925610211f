#include <emscripten/bind.h>

#include "packages/io/read_flags.h"
#include "shared_enum.h"

EMSCRIPTEN_BINDINGS(ioEnums) { numlane::binding::shareEnum<numlane::ReadFlags>("ReadFlags"); }
