#include <emscripten/bind.h>

#include "../frame.h"
#include "registry/operator.h"
#include "shared_enum.h"

namespace numlane::binding {

std::string& getSharedEnums() {
  static std::string enums;
  return enums;
}

EMSCRIPTEN_BINDINGS(sharedEnums) {
  shareEnum<Tag>("Tag");
  shareEnum<Head>("Head");
  shareEnum<DType>("DTypeCode");
  shareEnum<ErrorKind>("ErrorKind");
  shareEnum<Role>("Role");
  emscripten::function("describeEnums", +[] { return "{" + getSharedEnums() + "}"; });
}

}  // namespace numlane::binding
