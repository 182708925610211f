// Everything that JS can call. js/src/runtime/wasm.ts gives the types.
#include <emscripten/bind.h>

#include <new>
#include <stdexcept>

#include "core/cache.h"
#include "decode.h"
#include "encode.h"
#include "fusion/codegen/plan_cache.h"
#include "registry/describe.h"
#include "small_ufunc.h"

// The addresses that packages import, after that of the memory for their data. js/scripts/link.ts
// generates it.
extern "C" const void* const numlaneCoreSymbols[];

namespace numlane::binding {
namespace {

Frame frame;
Operands operands;
std::optional<CallExpression> graph;
Arguments arguments;
// JS queues the buffers that it is done with here, which saves a call for each.
std::array<std::uint32_t, 256> releaseQueue;

// Embind converts each parameter through a JS function, so those of `call` lie here instead.
struct Request {
  const Operator* op;
  std::uint32_t argumentCount;
  std::uint32_t queuedReleases;
  const Word* result;  // set by the call, because a long result moves the frame
  std::uint32_t nodeCount;
  // An elementwise call is deferred if its result has this many elements, and more bytes than JS
  // would have to copy to capture its inputs.
  std::uint32_t minDeferredSize;
  std::uint32_t copiedBytes;
  std::uint32_t minCompiledWork;  // set only with an expression
} request;

void release(std::uint32_t queued) {
  for (const std::uint32_t address : std::span(releaseQueue).first(queued)) {
    Buffer::startingAt(toPointer(address))->release();
  }
}

// An upper bound on the size of the shape that the array arguments broadcast to.
double estimateBroadcastSize() {
  std::array<double, 4> lengths{1, 1, 1, 1};
  double leading = 1;
  for (const Value& value : arguments.values()) {
    if (!value.array) continue;
    for (int rank = 0, ndim = value.array->ndim(); rank < ndim; ++rank) {
      const auto length = static_cast<double>(value.array->shape(ndim - 1 - rank));
      if (std::cmp_less(rank, lengths.size())) lengths[rank] = std::max(lengths[rank], length);
      else leading *= length;
    }
  }
  return leading * lengths[0] * lengths[1] * lengths[2] * lengths[3];
}

bool tryDefer(const Operator& op) {
  // The strides of a larger array would wrap.
  constexpr std::int64_t kMaxBytes = std::int64_t{1} << 31;
  const auto plan = op.metadata().planElementwise;
  if (plan == nullptr || estimateBroadcastSize() < request.minDeferredSize) return false;
  try {
    const std::optional<ElementwiseCall> call = plan(op, arguments);
    if (!call || call->result.ndim() == 0 || call->result.size() < request.minDeferredSize)
      return false;
    const std::int64_t bytes = call->result.size() * call->result.itemSize();
    if (bytes <= request.copiedBytes || bytes >= kMaxBytes) return false;
    Encoder(frame, operands).writeDeferred(*call);
    return true;
  } catch (const Error&) {
    return false;  // The eager call reports it.
  }
}

[[gnu::noinline]] void invoke(const Operator& op, std::uint32_t argumentCount) {
  Decoder decoder(frame.words(), operands);
  if (request.nodeCount != 0) {
    minCompiledWork = request.minCompiledWork;
    decoder.readExpression(graph.emplace(), request.nodeCount);
  }
  for (std::uint32_t i = 0; i < argumentCount; ++i) decoder.read(arguments.append());
  if (!decoder.sawSpec() && tryDefer(op)) return;
  Encoder encoder(frame, operands);
  if (decoder.sawPending()) return encoder.writeStart(Tag::NeedsValues);
  if (op.metadata().fusesOperands && request.nodeCount == 0) operands.packColumns();
  const InferenceScope inference(decoder.sawSpec());
  const Value result = op(arguments);
  encoder.reserveFor(result);
  operands.writeBack();
  encoder.write(result);
}

void endCall() {
  arguments.clear();
  graph.reset();
  operands.clear();
}

// No exception may leave: one that unwinds into JS would leak the wasm stack.
void call() {
  release(request.queuedReleases);
  if (arguments.count() != 0 || graph) endCall();  // a JS stack overflow cut the last one short
  try {
    if (request.nodeCount == 0 &&
        tryCallSmallUfunc(*request.op, frame.words(), request.argumentCount,
                          request.minDeferredSize)) {
      request.result = frame.words();
      return;
    }
    invoke(*request.op, request.argumentCount);
  } catch (const Error& error) {
    Encoder(frame, operands).writeFailure(error);
  } catch (const std::exception&) {  // bad_alloc, or the length_error of a container
    Encoder(frame, operands).writeStart(Tag::HeapFull);
  }
  endCall();
  request.result = frame.words();
}

void dropCaches() {
  Cache::dropAll();
  Buffer::freeCachedBlocks();
  arguments.freeCachedLists();
  for (const Operator* op = Operator::first(); op != nullptr; op = op->next()) op->freeParameters();
}

// These two return 0 if the heap is full.
std::uint32_t allocate(double size) {
  try {
    const BufferRef buffer = Buffer::allocate(static_cast<std::int64_t>(size));
    buffer->retain();
    return toAddress(buffer->at(0));
  } catch (...) {
    return 0;
  }
}

std::uint32_t resizeFrame(std::uint32_t words, std::uint32_t used) {
  return frame.resize(words, used) ? toAddress(frame.words()) : 0;
}

}  // namespace

EMSCRIPTEN_BINDINGS(numlane) {
  emscripten::function("call", call);
  emscripten::function("request", +[] { return toAddress(&request); });
  emscripten::function("release", release);
  emscripten::function("dropCaches", dropCaches);
  emscripten::function("allocate", allocate);
  emscripten::function("resizeFrame", resizeFrame);
  emscripten::function("releaseQueue", +[] { return toAddress(releaseQueue.data()); });
  emscripten::function("describer", +[] { return toAddress(&kDescribe); });
  emscripten::function("getLastOperator", +[] { return toAddress(Operator::first()); });
  emscripten::function("getCoreSymbols", +[] { return toAddress(numlaneCoreSymbols); });
}

}  // namespace numlane::binding
