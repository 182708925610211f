// einsum, as a sequence of matrix products.
#include <algorithm>
#include <bitset>

#include "core/promotion.h"
#include "core/views.h"
#include "ops/matmul/matmul.h"
#include "ops/reduction/reductions.h"
#include "packages/einsum/subscripts.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

using Labels = std::bitset<kLabelCount>;
using Lengths = std::array<std::int64_t, kLabelCount>;

constexpr std::size_t kMaxOperands = 64;

Labels toLabelSet(const Dims& labels) {
  Labels set;
  for (const std::int64_t label : labels) set[label] = true;
  return set;
}

int findLabel(const Dims& labels, std::int64_t label) {
  return static_cast<int>(std::ranges::find(labels, label) - labels.begin());
}

Lengths getLabelLengths(const std::vector<Term>& terms) {
  Lengths lengths;
  lengths.fill(1);
  for (const auto& [array, labels] : terms) {
    for (int axis = 0; axis < array.ndim(); ++axis) {
      std::int64_t& length = lengths[labels[axis]];
      const std::int64_t axisLength = array.shape(axis);
      const std::int64_t repeated = array.shape(findLabel(labels, labels[axis]));
      if (axisLength != repeated || (axisLength != 1 && length != 1 && axisLength != length)) {
        fail(ErrorKind::Value,
             "operands have mismatched lengths {} and {} for the same subscript label",
             axisLength != repeated ? repeated : length, axisLength);
      }
      if (axisLength != 1) length = axisLength;
    }
  }
  return lengths;
}

// A view with one axis for each of these labels: a repeated one is a diagonal. The others have
// length 1.
Array viewByLabels(const Term& term, const Dims& labels) {
  Array view = term.array.viewWithoutAxes();
  for (const std::int64_t label : labels) {
    std::int64_t length = 1;
    std::int64_t stride = 0;
    for (int axis = 0; axis < term.array.ndim(); ++axis) {
      if (term.labels[axis] != label) continue;
      length = term.array.shape(axis);
      stride += term.array.stride(axis);
    }
    view.appendAxis(length, stride);
  }
  return view;
}

// Takes diagonals, and drops the axes that only broadcast.
Term simplifyTerm(const Term& term, const Lengths& lengths) {
  Dims labels;
  for (int axis = 0; axis < term.array.ndim(); ++axis) {
    const std::int64_t label = term.labels[axis];
    if (findLabel(term.labels, label) == axis && term.array.shape(axis) == lengths[label])
      labels.push_back(label);
  }
  return {viewByLabels(term, labels), labels};
}

Dims filterLabels(const Labels& selected, const Dims& order) {
  Dims labels;
  for (const std::int64_t label : order) {
    if (selected[label]) labels.push_back(label);
  }
  return labels;
}

Term sumUnusedLabels(const Term& term, const Labels& kept) {
  Dims axes;
  for (int axis = 0; axis < term.array.ndim(); ++axis) {
    if (!kept[term.labels[axis]]) axes.push_back(axis);
  }
  if (axes.empty()) return term;
  return {sum(term.array, {.axes = axes, .dtype = term.array.dtype()}),
          filterLabels(kept, term.labels)};
}

Dims concatenateDims(Dims first, const Dims& second, const Dims& third) {
  for (const Dims* part : {&second, &third}) {
    for (const std::int64_t item : *part) first.push_back(item);
  }
  return first;
}

Term contract(const Term& first, const Term& second, const Labels& kept, const Lengths& lengths) {
  const Term a = sumUnusedLabels(first, kept | toLabelSet(second.labels));
  const Term b = sumUnusedLabels(second, kept | toLabelSet(first.labels));
  const Labels shared = toLabelSet(a.labels) & toLabelSet(b.labels);
  const Dims batchLabels = filterLabels(shared & kept, a.labels);
  const Dims summed = filterLabels(shared & ~kept, a.labels);
  const Dims rows = filterLabels(~shared, a.labels);
  const Dims columns = filterLabels(~shared, b.labels);
  const Dims labels = concatenateDims(batchLabels, rows, columns);
  if (summed.empty()) return {viewByLabels(a, labels) * viewByLabels(b, labels), labels};

  const auto getShape = [&](Dims shape) {
    for (std::int64_t& item : shape) item = lengths[item];
    return shape;
  };
  const auto asMatrices = [&](const Term& term, const Dims& rowLabels, const Dims& columnLabels) {
    return reshape(viewByLabels(term, concatenateDims(batchLabels, rowLabels, columnLabels)),
                   concatenateDims(getShape(batchLabels), {getShape(rowLabels).product()},
                                   {getShape(columnLabels).product()}));
  };
  return {reshape(matmul(asMatrices(a, rows, summed), asMatrices(b, summed, columns)),
                  getShape(labels)),
          labels};
}

// Contracts the pair whose result is smallest relative to the sizes of its inputs.
void contractBestPair(std::vector<Term>& terms, const Labels& output, const Lengths& lengths) {
  std::array<std::size_t, 2> best{};
  Labels bestKept;
  std::optional<double> minGrowth;
  for (std::size_t j = 1; j < terms.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      Labels kept = output;
      for (std::size_t other = 0; other < terms.size(); ++other) {
        if (other != i && other != j) kept |= toLabelSet(terms[other].labels);
      }
      double size = 1;
      for (const std::int64_t label : filterLabels(kept, terms[i].labels))
        size *= static_cast<double>(lengths[label]);
      for (const std::int64_t label :
           filterLabels(kept & ~toLabelSet(terms[i].labels), terms[j].labels))
        size *= static_cast<double>(lengths[label]);
      const double growth =
          size - static_cast<double>(terms[i].array.size() + terms[j].array.size());
      if (minGrowth && growth >= *minGrowth) continue;
      minGrowth = growth;
      best = {i, j};
      bestKept = kept;
    }
  }
  terms[best[0]] = contract(terms[best[0]], terms[best[1]], bestKept, lengths);
  terms[best[1]] = terms.back();
  terms.pop_back();
}

Value einsum(const Argument& operands, std::optional<Destination> out,
             std::optional<DType> requestedDType, Order order, Casting casting,
             const Argument& /*optimize*/) {
  auto [terms, output] = readSubscripts(operands);
  if (terms.size() > kMaxOperands)
    fail(ErrorKind::Value, "operands can hold at most {} arrays, but got {}", kMaxOperands,
         terms.size());
  const Lengths lengths = getLabelLengths(terms);
  const WholeNumbers reading =
      isInteger(requestedDType.value_or(out ? out->array.dtype() : DType::Float64))
          ? WholeNumbers::AsIntegers
          : WholeNumbers::ByContext;
  DTypeSet common = out ? safeTargets(out->array.dtype()) : kAllDTypes;
  for (const Term& term : terms) common &= safeTargets(strongDType(term.array, reading));
  const DType dtype = requestedDType.value_or(getFirstDType(common));
  for (Term& term : terms) {
    requireCast(strongDType(term.array, reading), dtype, casting, "an operand");
    term = simplifyTerm(term, lengths);
    term.array = convert(term.array, dtype);
  }
  const bool isView = terms.size() == 1 && terms[0].labels.size() == output.size();
  while (terms.size() > 1) contractBestPair(terms, toLabelSet(output), lengths);
  const Array result = viewByLabels(sumUnusedLabels(terms[0], toLabelSet(output)), output);
  if (out) return makeOperandRef(copyToOutput(result, out->array, casting));
  return scalarIfZeroDim(isView ? result : convert(result, dtype, order));
}

const Operator kEinsum{
    "einsum(*operands: string | ArrayInput | readonly (number | '...')[], out=None, dtype=None, "
    "order='K', casting='safe', optimize: boolean | string=False)",
    einsum,
    {.doc = "A sum of products, written in Einstein's notation. The order of contraction is always "
            "optimized.",
     .returns = "any",
     .isPure = true}};

}  // namespace
}  // namespace numlane
