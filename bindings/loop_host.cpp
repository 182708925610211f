// Lets src/fusion/codegen reach the engine's compiler.
#include <emscripten/em_js.h>

#include "fusion/codegen/loop_plan.h"

// js/src/runtime/loops.ts implements these. A function pointer is an index in the function table.
// clang-format off
EM_JS(numlane::GeneratedFunction, hostCompileLoop, (const std::uint8_t* bytes, std::size_t length), { return Module["loopHost"].compile(bytes >>> 0, length); })
EM_JS(void, hostReleaseLoop, (numlane::GeneratedFunction index), { Module["loopHost"].release(index); })
// clang-format on

namespace numlane::binding {
namespace {

constexpr LoopHost kLoopHost{[](std::span<const std::uint8_t> module) {
                               return hostCompileLoop(module.data(), module.size());
                             },
                             [](GeneratedFunction function) { hostReleaseLoop(function); }};

[[gnu::constructor]] void installLoopHost() { loopHost = &kLoopHost; }

}  // namespace
}  // namespace numlane::binding
