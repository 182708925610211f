#include "core/dims.h"

#include "core/error.h"

namespace numlane {

Dims& Dims::operator=(const Dims& other) {
  if (this == &other) return *this;
  size_ = 0;
  for (const std::int64_t item : other) push_back(item);
  return *this;
}

Dims Dims::filled(std::int64_t count, std::int64_t value) {
  Dims dims;
  for (std::int64_t i = 0; i < count; ++i) dims.push_back(value);
  return dims;
}

void Dims::insert(int position, std::int64_t item) {
  push_back(item);
  for (int i = size_ - 1; i > position; --i) std::swap(items_[i], items_[i - 1]);
}

void Dims::erase(int position) {
  for (int i = position + 1; i < size_; ++i) items_[i - 1] = items_[i];
  --size_;
}

void Dims::reserveItem() {
  if (size_ == kMaxDims) {
    fail(ErrorKind::Value, "an array has at most {} dimensions, but the result has more", kMaxDims);
  }
  if (isOnHeap()) return;
  items_ = new std::int64_t[kMaxDims];
  std::ranges::copy(inline_, items_);
}

void Dims::copyToHeap(const Dims& other) {
  items_ = new std::int64_t[kMaxDims];
  std::ranges::copy(other, items_);
}

std::string toText(const Dims& dims) {
  std::string text = "(";
  for (int i = 0; i < dims.size(); ++i) text.append(i > 0 ? ", " : "").append(toText(dims[i]));
  return text.append(dims.size() == 1 ? ",)" : ")");
}

}  // namespace numlane
