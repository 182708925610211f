#pragma once

#include "core/array.h"

namespace numlane {

// One 1-d slice of a source and of a target, each as consecutive items. The source is padded.
struct AxisSlice {
  const std::byte* source;
  std::size_t sourceLength;
  std::byte* target;
  std::size_t targetLength;
};

// Calls `body(slice)` for each slice along `axis`; it must write the whole of the slice's target.
// The arrays differ at most in dtype and in their length along that axis, and are either the same
// elements or disjoint. Strided slices pass through a copy. During inference it does nothing.
void forEachAxisSlice(const Array& source, const Array& target, int axis,
                      void (*body)(const AxisSlice&, const void* context), const void* context);

template <class Body>
void forEachAxisSlice(const Array& source, const Array& target, int axis, const Body& body) {
  forEachAxisSlice(
      source, target, axis,
      [](const AxisSlice& slice, const void* context) {
        (*static_cast<const Body*>(context))(slice);
      },
      &body);
}

}  // namespace numlane
