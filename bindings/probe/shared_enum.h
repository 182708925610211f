#pragma once

#include <string>
#include <string_view>
#include <utility>

// The enums that TypeScript shares, which js/scripts/generate.ts writes out. A package lists its
// own in a file named shared_enums.cpp, which only the probe module links.
namespace numlane::binding {

// As the members of a JSON object.
std::string& getSharedEnums();

// Empty for a value that has no name, which the compiler prints as a cast.
template <auto kValue>
std::string_view getEnumeratorName() {
  std::string_view name = __PRETTY_FUNCTION__;
  name = name.substr(name.rfind('='));
  name.remove_suffix(1);
  return name.contains('(') ? "" : name.substr(name.rfind(':') + 1);
}

// Finds the enumerators below 64, and the powers of two that the enum's type holds.
template <class Enum>
void shareEnum(const char* enumName) {
  std::string& json = getSharedEnums();
  json += (json.empty() ? "\"" : ",\"") + std::string(enumName) + "\":{";
  const auto add = [&]<unsigned kValue>() {
    constexpr auto kMember = static_cast<Enum>(kValue);
    const std::string_view name = getEnumeratorName<kMember>();
    if (!name.empty())
      json += (json.ends_with('{') ? "\"" : ",\"") + std::string(name) +
              "\":" + std::to_string(unsigned{std::to_underlying(kMember)});
  };
  [&]<unsigned... kIndex>(std::integer_sequence<unsigned, kIndex...>) {
    (add.template operator()<kIndex>(), ...);
    (add.template operator()<1U << kIndex % 32>(), ...);
  }(std::make_integer_sequence<unsigned, 64>());
  json += '}';
}

}  // namespace numlane::binding
