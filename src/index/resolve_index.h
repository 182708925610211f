#pragma once

#include "index/index_items.h"
#include "index/selection.h"

// NumPy's rules for what a[index] refers to.
namespace numlane {

bool hasIndexArrays(std::span<const IndexItem> items);

// The view that `items` select, without the axes that index arrays cover.
Array applyBasicIndex(const Array& array, std::span<const IndexItem> items);

// Resolves any index. One without index arrays gives its view as `subspace`, and one 0-d offset.
Selection resolveIndex(const Array& array, std::span<const IndexItem> items);

// Each element of `indices` is an index along `axis`; the other axes broadcast against those of
// `array`.
Selection selectAlongAxis(const Array& array, const Array& indices, int axis,
                          IndexMode mode = IndexMode::Raise);

}  // namespace numlane
