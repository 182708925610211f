#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace numlane {

inline constexpr int kMaxDims = 32;

// A shape, strides or a list of axes. Up to four are held inline; a 33rd is a ValueError.
class Dims {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): `Dims{}` must not clear the inline items.
  Dims() {}
  Dims(std::initializer_list<std::int64_t> items) {
    for (const std::int64_t item : items) push_back(item);
  }
  Dims(const Dims& other) : size_(other.size_), inline_(other.inline_) {
    if (other.isOnHeap()) copyToHeap(other);
  }
  Dims& operator=(const Dims& other);
  ~Dims() {
    if (isOnHeap()) delete[] items_;
  }

  static Dims filled(std::int64_t count, std::int64_t value);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  std::int64_t& operator[](int i) { return items_[i]; }
  const std::int64_t& operator[](int i) const { return items_[i]; }
  std::int64_t& back() { return items_[size_ - 1]; }
  [[nodiscard]] std::int64_t back() const { return items_[size_ - 1]; }
  std::int64_t* begin() { return items_; }
  std::int64_t* end() { return items_ + size_; }
  [[nodiscard]] const std::int64_t* begin() const { return items_; }
  [[nodiscard]] const std::int64_t* end() const { return items_ + size_; }

  void push_back(std::int64_t item) {
    if (size_ >= kInline) reserveItem();
    items_[size_++] = item;
  }
  void pop_back() { --size_; }
  void insert(int position, std::int64_t item);
  void erase(int position);

  // For a shape that checkShape has accepted.
  [[nodiscard]] std::int64_t product() const {
    std::int64_t total = 1;
    for (const std::int64_t item : *this) total *= item;
    return total;
  }

  friend bool operator==(const Dims& a, const Dims& b) {
    if (a.size_ != b.size_) return false;
    for (int i = 0; i < a.size_; ++i) {
      if (a[i] != b[i]) return false;
    }
    return true;
  }

 private:
  static constexpr int kInline = 4;

  [[nodiscard]] bool isOnHeap() const { return items_ != inline_.data(); }
  void reserveItem();
  void copyToHeap(const Dims& other);

  int size_ = 0;
  std::array<std::int64_t, kInline> inline_;
  std::int64_t* items_ = inline_.data();
};

// As Python prints a tuple: "(2, 3)", "(2,)".
std::string toText(const Dims& dims);

}  // namespace numlane
