#include "core/cache.h"

namespace numlane {

constinit const Cache* Cache::first_ = nullptr;

void Cache::dropAll() {
  for (const Cache* cache = first_; cache != nullptr; cache = cache->next_) cache->drop_();
}

}  // namespace numlane
