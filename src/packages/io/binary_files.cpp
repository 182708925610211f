// .npy and .npz files. js/src/packages/io moves the data, so that it is copied only once.
#include "core/views.h"
#include "iter/convert.h"
#include "packages/io/file_bytes.h"
#include "packages/io/npy_header.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Fetches only the first `count` bytes of a borrowed buffer.
std::string readFirstBytes(const Array& bytes, std::int64_t count) {
  std::string text(static_cast<std::size_t>(std::min(count, bytes.size())), '\0');
  if (!text.empty()) {
    bytes.buffer()->read(bytes.offset(), std::ssize(text),
                         reinterpret_cast<std::byte*>(text.data()));
  }
  return text;
}

Value allocateForFile(const Array& start, std::int64_t size, std::int64_t maxHeaderSize) {
  constexpr std::int64_t kDefaultOffset = 128;
  requireBytes(start);
  if (start.isSpec()) fail(ErrorKind::Type, "the result depends on the file's values");
  std::string text = readFirstBytes(start, kDefaultOffset);
  const std::int64_t offset = getNpyDataOffset(text, maxHeaderSize);
  if (offset > kDefaultOffset) text = readFirstBytes(start, offset);
  const NpyHeader header = parseNpyHeader(text, size, maxHeaderSize);
  std::vector<Value> result;
  result.reserve(3);
  result.emplace_back(
      Array::empty(header.shape, header.dtype, header.fortranOrder ? Order::F : Order::C));
  result.emplace_back(header.dataOffset);
  result.emplace_back(header.bigEndian);
  return result;
}

std::vector<Array> getFileParts(const Array& arr) {
  if (arr.isSpec())
    fail(ErrorKind::Type, "the file depends on the array's values, but arr is a spec");
  const bool fortranOrder = !arr.isCContiguous() && arr.isFContiguous();
  return {toByteArray(formatNpyHeader(arr.dtype(), arr.shape(), fortranOrder)),
          fortranOrder ? reverseAxes(arr) : contiguous(arr.view())};
}

const Operator kAllocateForFile{
    "_load(start, size, max_header_size)",
    allocateForFile,
    {.doc = "An array for a .npy file's data, where that starts, and whether it is big-endian.",
     .role = Role::Internal}};
const Operator kFileParts{
    "_save(arr)",
    getFileParts,
    {.doc = "Two arrays whose bytes in C order make a .npy file.", .role = Role::Internal}};

const Operator kLoad{
    "load(file: FileInput, mmap_mode: 'r' | 'c'=None, allow_pickle: boolean=False, "
    "fix_imports: boolean=True, encoding: string='ASCII', *, max_header_size: number=10000)",
    {.doc = "The array in a .npy file, or an object of the arrays in an .npz file by name.",
     .returns = "any",
     .script = "packages/io/load"}};
const Operator kSave{"save(file: FilePath | null, arr: ArrayInput, allow_pickle: boolean=True)",
                     {.doc = "Writes a .npy file, or returns its bytes if `file` is null.",
                      .returns = "file: null => FileBytes; void",
                      .script = "packages/io/save"}};
const Operator kSavez{
    "savez(file: FilePath | null, *args: ArrayInput, allow_pickle: boolean=True, "
    "**kwds: ArrayInput)",
    {.doc = "Writes arrays to an .npz file, or returns its bytes if `file` is null.",
     .returns = "file: null => FileBytes; void",
     .script = "packages/io/savez"}};
const Operator kSavezCompressed{
    "savez_compressed(file: FilePath | null, *args: ArrayInput, allow_pickle: boolean=True, "
    "**kwds: ArrayInput)",
    {.doc = "Writes arrays to a deflated .npz file, or returns its bytes if `file` is null.",
     .returns = "file: null => FileBytes; void",
     .script = "packages/io/savez-compressed"}};

}  // namespace
}  // namespace numlane
