// Convolution and correlation. The windows of a signal are a matrix whose rows overlap, so the
// matrix-product kernel serves.
#include "packages/signal/convolve.h"

#include "core/views.h"
#include "kernels/gemm.h"
#include "ops/matmul/matmul.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// Element i of `out` sums signal[first + i + k] * taps[k], wherever those overlap.
void correlateReals(const Array& out, const Array& signal, const Array& taps, std::int64_t first) {
  constexpr std::int64_t kBlockLength = 1024;  // stays in the L1 cache
  const Gemm gemm = getGemmKernel(toUnsigned(out.dtype()));
  const std::ptrdiff_t width = out.itemSize();
  const std::int64_t length = signal.size();
  for (std::int64_t i = 0; i < out.size();) {
    const std::int64_t start = first + i;
    const std::int64_t skipped = std::max<std::int64_t>(-start, 0);
    const std::int64_t depth = std::min(taps.size(), length - start) - skipped;
    const std::int64_t rows =
        depth < taps.size() ? 1
                            : std::min({kBlockLength, out.size() - i, length - depth - start + 1});
    gemm(out.mutableData() + i * width, {signal.data() + (start + skipped) * width, width, width},
         {taps.data() + skipped * width, width, width},
         {static_cast<std::size_t>(rows), static_cast<std::size_t>(depth), 1});
    i += rows;
  }
}

Array correlateRange(const Array& signal, const Array& taps, DType dtype, std::int64_t first,
                     std::int64_t count) {
  if (isComplex(dtype)) {
    const Array a = convert(signal, dtype);
    const Array b = convert(taps, dtype);
    const auto part = [&](const Array& x, const Array& y) {
      return correlateRange(x, y, getComponentDType(dtype), first, count);
    };
    Array result = Array::empty({count}, dtype);
    const std::array parts{realPart(result), imaginaryPart(result)};
    subtract(part(realPart(a), realPart(b)), part(imaginaryPart(a), imaginaryPart(b)),
             {.out = {&parts[0]}});
    add(part(realPart(a), imaginaryPart(b)), part(imaginaryPart(a), realPart(b)),
        {.out = {&parts[1]}});
    return result;
  }
  const Array result = Array::empty({count}, getProductDType(dtype));
  const auto toContiguous = [&](const Array& x) {
    return convert(convert(x, dtype), result.dtype(), Order::C);
  };
  if (!result.isSpec()) correlateReals(result, toContiguous(signal), toContiguous(taps), first);
  return convert(result, dtype);
}

Array reverseVector(const Array& line) {
  return sliceAxis(line, 0, {line.size() - 1, line.size(), -1});
}

// The signal is at least as long as the taps.
Array correlateByMode(std::string_view mode, const Array& signal, const Array& taps) {
  if (mode != "full" && mode != "same" && mode != "valid")
    fail(ErrorKind::Value, "mode must be 'full', 'same' or 'valid', but got '{}'", mode);
  const std::int64_t overhang = mode == "full"   ? taps.size() - 1
                                : mode == "same" ? taps.size() / 2
                                                 : 0;
  const std::int64_t count =
      mode == "same" ? signal.size() : signal.size() - taps.size() + 1 + 2 * overhang;
  return correlateRange(signal, taps, promote(signal.dtype(), taps.dtype()), -overhang, count);
}

void requireSignals(const Array& a, const Array& v) {
  if (a.ndim() != 1 || v.ndim() != 1 || a.size() == 0 || v.size() == 0) {
    fail(ErrorKind::Value, "a and v must be 1-d and nonempty, but have shapes {} and {}", a.shape(),
         v.shape());
  }
}

Array correlate(const Array& a, const Array& v, std::string_view mode) {
  requireSignals(a, v);
  const Array taps = conjugateIfComplex(v.view());
  return a.size() >= v.size() ? correlateByMode(mode, a.view(), taps)
                              : copyOf(reverseVector(correlateByMode(mode, taps, a.view())));
}

const Operator kConvolve{"convolve(a, v, mode: 'full' | 'same' | 'valid'='full')",
                         convolve,
                         {.doc = "The convolution of two 1-d arrays.", .isPure = true}};
const Operator kCorrelate{"correlate(a, v, mode: 'full' | 'same' | 'valid'='valid')",
                          correlate,
                          {.doc = "The cross-correlation of two 1-d arrays.", .isPure = true}};

}  // namespace

Array convolve(const Array& a, const Array& v, std::string_view mode) {
  const Array first = withAtLeastDims(a, 1);
  const Array second = withAtLeastDims(v, 1);
  requireSignals(first, second);
  return a.size() >= v.size() ? correlateByMode(mode, first, reverseVector(second))
                              : correlateByMode(mode, second, reverseVector(first));
}

}  // namespace numlane
