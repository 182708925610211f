#include "frame.h"

#include <cstdlib>
#include <cstring>

namespace numlane::binding {

bool Frame::resize(std::size_t words, std::size_t used) {
  Word* moved = words <= kDefaultWords ? defaultWords_
                                       : static_cast<Word*>(std::malloc(words * sizeof(Word)));
  if (moved == nullptr) return false;
  std::memmove(moved, words_, used * sizeof(Word));
  if (words_ != defaultWords_) std::free(words_);
  words_ = moved;
  capacity_ = moved == defaultWords_ ? kDefaultWords : words;
  return true;
}

}  // namespace numlane::binding
