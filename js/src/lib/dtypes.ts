export const bool = 'bool';
export const int8 = 'int8';
export const int16 = 'int16';
export const int32 = 'int32';
export const int64 = 'int64';
export const uint8 = 'uint8';
export const uint16 = 'uint16';
export const uint32 = 'uint32';
export const uint64 = 'uint64';
export const float16 = 'float16';
export const float32 = 'float32';
export const float64 = 'float64';
export const complex64 = 'complex64';
export const complex128 = 'complex128';
export {
  bool as bool_,
  complex64 as csingle,
  complex128 as cdouble,
  float16 as half,
  float32 as single,
  float64 as double,
  int8 as byte,
  int16 as short,
  int32 as intc,
  int64 as intp,
  int64 as int_,
  int64 as long,
  int64 as longlong,
  uint8 as ubyte,
  uint16 as ushort,
  uint32 as uintc,
  uint64 as uintp,
  uint64 as ulong,
  uint64 as uint,
  uint64 as ulonglong,
};
