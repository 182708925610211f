#pragma once

#include "registry/argument.h"

// How a histogram's `bins` and `range` arguments become edges.
namespace numlane {

struct Bins {
  Array edges;
  bool isUniform;
};

// A count, a list of edges or the name of an estimator, for 1-d data. The edges of a count have the
// dtype of the data.
Bins readBins(const Array& data, const Argument& bins, const Argument& range, bool isWeighted);

// A count or a list of edges, for one coordinate of points.
Bins readCoordinateBins(const Array& data, const Argument& bins, const Argument& range);

}  // namespace numlane
