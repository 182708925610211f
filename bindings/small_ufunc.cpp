#include "small_ufunc.h"

#include "kernels/bytes.h"
#include "kernels/cast.h"
#include "kernels/strided_copy.h"
#include "registry/lists.h"
#include "ufunc/ufunc.h"

namespace numlane::binding {
namespace {

// The most elements of a result.
constexpr std::uint32_t kMaxSmallSize = 4096;

// An argument's words, which frame.h describes.
struct FrameArgument {
  const Word* words;

  [[nodiscard]] bool isNumber() const { return getTag(*words) == Tag::Number; }
  [[nodiscard]] double getNumber() const { return words[1].number; }
  [[nodiscard]] const Word* getShape() const { return words + 2; }
  [[nodiscard]] std::byte* getData() const {
    return toPointer(words->payload + static_cast<std::uint32_t>(words[1].number));
  }
};

// All that the choice of a loop may depend on, of a number. Every dtype holds a small integer.
enum NumberKind : std::uint8_t { SmallInteger = 0x80, OtherInteger, Fraction };

NumberKind classifyNumber(double number) {
  if (!isSafeInteger(number)) return Fraction;
  return number >= 0 && number < 128 ? SmallInteger : OtherInteger;
}

// The loop that `resolve` chooses, or null if the call needs a cast of an array or a range check.
[[gnu::noinline]] const Loop* findDirectLoop(const Ufunc& ufunc,
                                             std::span<const FrameArgument> given) {
  std::vector<Array> arrays;
  std::array<const Array*, kMaxOperands> pointers{};
  arrays.reserve(given.size());
  for (const FrameArgument& argument : given) {
    if (argument.isNumber()) arrays.push_back(numberLiteral(argument.getNumber()));
    else arrays.emplace_back(BufferRef(), getDType(*argument.words), 0).appendAxis(1, 0);
    pointers[arrays.size() - 1] = &arrays.back();
  }
  const auto inputCount = static_cast<std::size_t>(ufunc.inputCount());
  const Array* out = pointers[inputCount];
  if (out != nullptr && ufunc.rules().validateX2 != nullptr) return nullptr;
  const Loop& loop = ufunc.resolve({pointers.data(), inputCount}, {.out = {out}});
  bool hasIntegers = false;
  bool dependsOnValue = false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!given[i].isNumber() && arrays[i].dtype() != loop.types[i]) return nullptr;
    hasIntegers |= isInteger(loop.types[i]);
    dependsOnValue |= given[i].isNumber() && classifyNumber(given[i].getNumber()) != SmallInteger;
  }
  return hasIntegers && dependsOnValue ? nullptr : &loop;
}

// `kinds` has a byte for each argument: its dtype or its NumberKind.
const Loop* getDirectLoop(const Ufunc& ufunc, std::span<const FrameArgument> given,
                          std::uint64_t kinds) {
  struct Entry {
    const Ufunc* ufunc;
    const Loop* loop;
    std::uint64_t kinds;
  };
  static constinit std::array<Entry, 256> cache{};
  const std::uint32_t hash = (toAddress(&ufunc) + 31 * static_cast<std::uint32_t>(kinds));
  Entry& entry = cache[hash * 0x9e3779b1U >> 24U];
  if (entry.ufunc != &ufunc || entry.kinds != kinds)
    entry = {&ufunc, findDirectLoop(ufunc, given), kinds};
  return entry.loop;
}

bool isContiguous(const Word* shape, int ndim, int width) {
  double expected = width;
  for (int axis = ndim - 1; axis >= 0; expected *= shape[axis--].number) {
    if (shape[ndim + axis].number != expected && shape[axis].number != 1) return false;
  }
  return true;
}

// Points the kernel at an input, or at a copy of it in `scratch`.
bool tryAttachInput(KernelArgs& args, int index, FrameArgument input, std::byte* scratch) {
  const DType dtype = args.loop->types[index];
  const int width = itemSize(dtype);
  args.data[index] = scratch;
  if (input.isNumber()) {
    const auto* item = reinterpret_cast<const std::byte*>(input.words + 1);
    if (dtype != DType::Float64) {
      castItems(scratch + kPaddingBytes, dtype, item, DType::Float64, 1);
      item = scratch + kPaddingBytes;
    }
    fillPadding(scratch, item, width);
    args.broadcastMask |= 1U << index;
    return true;
  }
  const int ndim = getNdim(*input.words);
  if (isContiguous(input.getShape(), ndim, width)) {
    args.data[index] = input.getData();
    return true;
  }
  if (ndim != 1 || args.count * width > kTileBytes) return false;
  const std::array strides{
      std::ptrdiff_t{width},
      static_cast<std::ptrdiff_t>(static_cast<std::int64_t>(input.getShape()[1].number))};
  copyStrided({scratch, strides.data()}, {input.getData(), &strides[1]}, &args.count, 1, width);
  return true;
}

// `out` must be contiguous, and overlap no input except element for element.
bool tryAttachOutput(KernelArgs& args, FrameArgument out) {
  const Loop& loop = *args.loop;
  const int width = itemSize(loop.resultType());
  if (!isContiguous(out.getShape(), getNdim(*out.words), width)) return false;
  std::byte* data = args.data[loop.inputs] = out.getData();
  for (int i = 0; i < loop.inputs; ++i) {
    const int inputWidth = itemSize(loop.types[i]);
    const std::byte* input = args.data[i];
    if ((input != data || inputWidth != width) && !args.isBroadcast(i) &&
        input < data + args.count * width && data < input + args.count * inputWidth)
      return false;
  }
  return true;
}

// `shape` may lie in the words that this overwrites.
void writeNewArray(Word* words, Buffer& buffer, DType dtype, const Word* shape, int ndim) {
  std::array<double, kMaxDims> lengths;
  for (int axis = 0; axis < ndim; ++axis) lengths[axis] = shape[axis].number;
  double stride = itemSize(dtype);
  for (int axis = ndim - 1; axis >= 0; stride *= lengths[axis--]) {
    words[3 + axis].number = lengths[axis];
    words[3 + ndim + axis].number = stride;
  }
  buffer.retain();  // JS's reference
  words[0].head = static_cast<std::uint32_t>(Tag::Resident) | packArrayHead(dtype, ndim);
  words[0].payload = toAddress(buffer.at(0));
  words[1].number = stride;
  words[2].number = 0;
}

}  // namespace

bool tryCallSmallUfunc(const Operator& op, Word* words, std::uint32_t argumentCount,
                       std::uint32_t sizeLimit) {
  const Ufunc* ufunc = findUfunc(op);
  const std::uint32_t inputCount = op.metadata().inputCount;
  if (ufunc == nullptr || argumentCount - inputCount > 1) return false;

  std::array<FrameArgument, kMaxOperands> given;
  const Word* shape = nullptr;
  int ndim = 0;
  std::uint32_t arrayCount = 0;
  std::uint64_t kinds = 1;
  const Word* next = words;
  for (std::uint32_t i = 0; i < argumentCount; ++i) {
    const FrameArgument argument = given[i] = {next};
    if (argument.isNumber() && i < inputCount) {
      kinds = kinds << 8U | classifyNumber(argument.getNumber());
      next += 2;
      continue;
    }
    // A read-only `out` is reported before any error about dtypes.
    if (getTag(*next) != Tag::Resident || (i == inputCount && isReadOnly(*next))) return false;
    if (arrayCount++ == 0) {
      if (i == inputCount) return false;
      shape = argument.getShape();
      ndim = getNdim(*next);
    }
    if (getNdim(*next) != ndim) return false;
    for (int axis = 0; axis < ndim; ++axis) {
      if (argument.getShape()[axis].integer != shape[axis].integer) return false;
    }
    kinds = kinds << 8U | static_cast<std::uint8_t>(getDType(*next));
    next += 2 + 2 * ndim;
  }
  double size = 1;
  for (int axis = 0; axis < ndim; ++axis) size *= shape[axis].number;
  if (ndim == 0 || size == 0 || size >= std::min(sizeLimit, kMaxSmallSize)) return false;

  const Loop* loop = getDirectLoop(*ufunc, std::span(given).first(argumentCount), kinds);
  if (loop == nullptr) return false;
  KernelArgs args{{}, static_cast<std::size_t>(size), 0, loop};
  std::array<Scratch, kMaxOperands - 1> scratch;
  for (int i = 0; i < loop->inputs; ++i) {
    if (!tryAttachInput(args, i, given[i], scratch[i].bytes)) return false;
  }
  if (argumentCount > inputCount) {
    if (!tryAttachOutput(args, given[inputCount])) return false;
    loop->kernel(args);
    words->head = static_cast<std::uint32_t>(Tag::OperandRef);
    words->payload = arrayCount - 1;
    return true;
  }
  const BufferRef result =
      Buffer::allocate(static_cast<std::int64_t>(args.count) * itemSize(loop->resultType()));
  args.data[inputCount] = result->at(0);
  loop->kernel(args);
  writeNewArray(words, *result.get(), loop->resultType(), shape, ndim);
  return true;
}

}  // namespace numlane::binding
