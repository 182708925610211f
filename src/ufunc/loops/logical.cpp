#include "ufunc/loops/logical.h"

#include "core/promotion.h"
#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

// Any other dtype is cast to bool a chunk at a time, for the kernel of booleans.
template <Kernel kBoolKernel>
void throughBooleans(const KernelArgs& args) {
  const Loop& loop = *args.loop;
  std::array<Scratch, 2> bools;
  for (std::size_t done = 0; done < args.count; done += kTileBytes) {
    KernelArgs chunk{{}, std::min(kTileBytes, args.count - done)};
    for (int i = 0; i < loop.inputs; ++i) {
      const Loop cast = getCastLoop(loop.types[i], DType::Bool);
      std::byte* items = args.data[i] + (args.isBroadcast(i) ? 0 : done * itemSize(loop.types[i]));
      chunk.data[i] = bools[i].bytes;
      cast.kernel({{items, chunk.data[i]}, chunk.count, args.isBroadcast(i) ? 1U : 0U, &cast});
    }
    chunk.data[loop.inputs] = args.data[loop.inputs] + done;
    [[clang::noinline]] kBoolKernel(chunk);
  }
}

template <class Op, int kInputs>
consteval auto logicalRows() {
  return join(vectorRows<Op, kInputs, kBool>(), rows<kNumbers>([]<DType kDType>() consteval {
                Loop loop{throughBooleans<vectorRows<Op, kInputs, kBool>()[0].kernel>,
                          kInputs,
                          1,
                          {kDType, kDType}};
                loop.types[kInputs] = DType::Bool;
                return loop;
              }));
}

// Promotion could round a tiny number to zero, or throw for an out-of-range scalar.
void castMixedInputsToBool(std::span<DType> types, Arrays inputs) {
  if (types[0] != types[1] || isWeak(*inputs[0]) || isWeak(*inputs[1]))
    std::ranges::fill(types, DType::Bool);
}

constexpr auto kAndLoops = withOperation(Operation::LogicalAnd, logicalRows<LogicalAnd, 2>());
constexpr auto kOrLoops = withOperation(Operation::LogicalOr, logicalRows<LogicalOr, 2>());
constexpr auto kXorLoops = withOperation(Operation::LogicalXor, logicalRows<LogicalXor, 2>());
constexpr auto kNotLoops = withOperation(Operation::LogicalNot, logicalRows<LogicalNot, 1>());

}  // namespace

const Ufunc logicalAnd{
    "logical_and",
    "Tests whether x1 and x2 are both true.",
    kAndLoops,
    {.adjustTypes = castMixedInputsToBool,
     .reduction = {
         .identity = 1, .reorderable = true, .logical = true, .findKernels = findMinimumKernels}}};
const Ufunc logicalOr{
    "logical_or",
    "Tests whether x1 or x2 is true.",
    kOrLoops,
    {.adjustTypes = castMixedInputsToBool,
     .reduction = {
         .identity = 0, .reorderable = true, .logical = true, .findKernels = findMaximumKernels}}};
const Ufunc logicalXor{"logical_xor",
                       "Tests whether just one of x1 and x2 is true.",
                       kXorLoops,
                       {.adjustTypes = castMixedInputsToBool,
                        .reduction = {.identity = 0, .reorderable = true, .logical = true}}};
const Ufunc logicalNot{"logical_not", "Tests whether each element is false or zero.", kNotLoops};

}  // namespace numlane
