#include "alignment.h"

extern "C" void __ubsan_handle_type_mismatch_v1_abort(void* location, void* pointer);

// UBSan calls this for a null or misaligned `pointer`.
extern "C" void __wrap___ubsan_handle_type_mismatch_v1(void* location, void* pointer) {
  if (pointer == nullptr || !numlane::testing::allowsMisalignedAccess)
    __ubsan_handle_type_mismatch_v1_abort(location, pointer);
}
