#pragma once

#include <utility>

namespace numlane {

// A constant of this type names something that is kept only for speed. All are dropped when the
// heap is full, since even one small block can split it in two.
class Cache {
 public:
  explicit Cache(void (*drop)()) noexcept : drop_(drop), next_(std::exchange(first_, this)) {}

  static void dropAll();

 private:
  static constinit const Cache* first_;
  void (*drop_)();
  const Cache* next_;
};

}  // namespace numlane
