#include <sys/wait.h>
#include <unistd.h>

#include "alignment.h"
#include "core/canary.h"
#include "support.h"

using namespace numlane;

namespace {

// Runs `access` on a buffer in a child process, and returns the child's stderr.
template <class Access>
std::string captureBufferFault(std::int64_t size, Access access) {
  std::array<int, 2> descriptors{};
  REQUIRE(pipe(descriptors.data()) == 0);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    dup2(descriptors[1], STDERR_FILENO);
    signal(SIGABRT, SIG_DFL);  // Catch2's handler would print a report
    access(*Buffer::allocate(size).get());
    _exit(0);
  }
  close(descriptors[1]);
  std::string output;
  for (char character = 0; read(descriptors[0], &character, 1) == 1;) output += character;
  close(descriptors[0]);
  int status = 0;
  waitpid(child, &status, 0);
  CHECK((status == 0) == output.empty());
  return output;
}

}  // namespace

TEST_CASE("a write to the padding of a buffer aborts") {
  for (const std::int64_t size : {0, 1, 67}) {
    for (const std::size_t index : {std::size_t{0}, kPaddingBytes - 1}) {
      const auto overrun = [&](Buffer& buffer) { buffer.at(size)[index] = std::byte{0}; };
      CHECK(captureBufferFault(size, overrun).contains("padding after a buffer"));
    }
  }
}

TEST_CASE("the padding of a buffer may be read and rewritten unchanged") {
  const auto rewrite = [](Buffer& buffer) {
    volatile std::byte* data = buffer.at(0);
    for (std::size_t i = 0; i < 5 + kPaddingBytes; ++i) data[i] = data[i];
  };
  CHECK(captureBufferFault(5, rewrite).empty());
}

TEST_CASE("allowPaddingWrites exempts only the declared bytes") {
  for (const std::size_t length : {16, 17}) {
    const auto overrun = [&](Buffer& buffer) {
      buffer.allowPaddingWrites(16);
      std::fill_n(buffer.at(5), length, std::byte{0});
    };
    CHECK(captureBufferFault(5, overrun).empty() == (length == 16));
  }
}

TEST_CASE("a misaligned load aborts unless it is allowed") {
  for (const bool isAllowed : {false, true}) {
    const auto load = [&](Buffer& buffer) {
      testing::allowsMisalignedAccess = isAllowed;
      *buffer.at(0) = static_cast<std::byte>(*reinterpret_cast<std::int32_t*>(buffer.at(1)));
    };
    CHECK(captureBufferFault(5, load).contains("misaligned") != isAllowed);
  }
}

TEST_CASE("the bytes before a buffer and after its padding are poisoned") {
  const BufferRef buffer = Buffer::allocate(5);
  CHECK(__asan_address_is_poisoned(buffer->at(0) - 1) == 1);
  CHECK(__asan_address_is_poisoned(buffer->at(5) + kPaddingBytes) == 1);
}
