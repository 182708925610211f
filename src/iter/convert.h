#pragma once

#include "core/array.h"
#include "core/element.h"

// Copies, casts and reshapes: the steps from which most operators are composed.
namespace numlane {

// A new array. Literals must fit the dtype (see requireFit); arrays wrap.
Array copyAs(const Array& array, DType dtype, Order order = Order::K);
inline Array copyOf(const Array& array, Order order = Order::C) {
  return copyAs(array, array.dtype(), order);
}

// As copyAs, but the array itself where it already has that dtype and order.
Array convert(const Array& array, DType dtype, Order order = Order::K);
inline Array contiguous(const Array& array) { return convert(array, array.dtype(), Order::C); }

// NumPy's `target[...] = source`, with its checks.
void assign(const Array& target, const Array& source);

// A new array in which every element is `value`.
Array filled(const Dims& shape, DType dtype, double value, Order order = Order::C);

// Sets every element of an array that has just been allocated.
void fillNew(const Array& array, double value);
// Sets every element to the first of `value`, cast with no checks.
void fillWithFirst(const Array& target, const Array& value);

// A view where strides allow, and otherwise a copy. The shape has the array's size.
Array reshape(const Array& array, const Dims& shape);
// The elements in C order, as a 1-d view or copy.
inline Array flatten(const Array& array) {
  return array.ndim() == 1 ? array.view() : reshape(array, {array.size()});
}

template <class T>
Array scalarOf(T value) {
  return Array::scalar(dtypeOf<T>(), &value);
}

// Casts the first element of an array into `target`.
void readFirst(const Array& array, DType dtype, void* target);

template <class T>
T firstAs(const Array& array) {
  T value;
  readFirst(array, dtypeOf<T>(), &value);
  return value;
}

}  // namespace numlane
