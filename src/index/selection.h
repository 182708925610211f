#pragma once

#include "core/array.h"
#include "kernels/offsets.h"

// The resolved form of an advanced index: a view, repeated at each of a list of byte offsets.
namespace numlane {

struct Selection {
  // Offsets are computed a tile at a time where possible, so that they are never materialized.
  enum class Kind : std::uint8_t { Indices, Mask, Offsets };

  // The axes that no index array covers, with the others fixed at 0. The offsets count from its
  // first element, which need not exist if there are none.
  Array subspace;
  // Integers along `axis`, a contiguous mask along it, or offsets that are known to be in bounds.
  Array selector;
  Kind kind;
  IndexedAxis axis{};
  // The broadcast shape of the index arrays; for a mask, its number of true items.
  Dims indexShape;
  // How many axes of `subspace` come before those of `indexShape` in the result.
  int position = 0;

  [[nodiscard]] Dims shape() const;
  // The offsets, of kOffsetDType and `indexShape`, in any layout. Throws if an index is out of
  // bounds.
  [[nodiscard]] Array offsets() const;
  // As Array::restrictBorrowedSpan, so that a few columns are fetched without the others.
  void restrictBorrowedSpan() const;
};

Selection selectByIndices(const Array& subspace, const Array& indices, const IndexedAxis& axis,
                          int position);
// The items of `mask`, in C order, correspond to elements `stride` bytes apart.
Selection selectByMask(const Array& subspace, const Array& mask, std::int64_t stride, int position);
Selection selectByOffsets(const Array& subspace, const Array& offsets, int position);

// Offsets in the shape of `indices`.
Array computeIndexOffsets(const Array& indices, const IndexedAxis& axis);
// The offset of each of an array's elements from its first, in C order.
Array computeElementOffsets(const Array& array);

// The selected elements, laid out as NumPy lays out a[index]: the index arrays' axes are the
// slowest.
Array gather(const Selection& selection);
Array gatherInCOrder(const Selection& selection);

// NumPy's a[index] = values. Nothing is written until every index is checked, and the last of
// repeated indices wins.
void scatter(const Selection& selection, const Array& values);

}  // namespace numlane
