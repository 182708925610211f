#pragma once

#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/error.h"
#include "registry/argument.h"
#include "registry/elementwise_call.h"
#include "registry/signature.h"

namespace numlane {

class Operator;

// The arguments of one call, by position.
class Arguments {
 public:
  static constexpr std::size_t kCapacity = 16;

  // The next positional value, for the caller to fill in.
  Value& append() { return values_[used_++]; }
  [[nodiscard]] std::size_t count() const { return used_; }
  [[nodiscard]] std::span<const Value> values() const { return {values_.data(), used_}; }
  [[nodiscard]] bool isGiven(std::size_t index) const {
    return values_[index].kind != Value::Kind::Missing;
  }
  // The value given, or else the default. Throws if the parameter is required.
  Argument get(const Operator& op, std::size_t index);
  void clear();
  void freeCachedLists();

 private:
  // The capacity of a short list, such as an index, is kept for the next call.
  static constexpr std::size_t kKeptItems = 8;

  std::array<Value, kCapacity> values_;
  std::size_t used_ = 0;
};

enum class Role : std::uint8_t {
  Function,     // reached from `np`, through any namespaces in its name: "linalg.solve"
  Ufunc,        // likewise, with methods of its own
  UfuncMethod,  // "add.reduce"
  Method,       // of the class that its name starts with: "NDArray.view"
  Internal,     // for the package's own TypeScript
  Utility,      // TypeScript with types of its own, exported as it is: `scope`
};

struct OperatorMetadata {
  // One sentence, for hovers and the reference page.
  const char* doc;
  DTypeSet dtypes = kAllDTypes;
  // The TypeScript result, where the C++ type does not imply it. Cases come first, as in
  // "-axis, -keepdims => number; a: Scalar => number; NDArray": `-p` means that p is not given, and
  // `p: Type` that it is given and has that type.
  const char* returns = nullptr;
  // Also an NDArray method, whose receiver is the first argument.
  bool method = false;
  // Further names, separated by spaces.
  const char* aliases = "";
  Role role = Role::Function;
  // A module under js/src, without its extension. Its default export implements an operator that
  // has no C++ function, and converts the result of one that has.
  const char* script = "";
  // For a ufunc, its numbers of inputs and outputs.
  std::uint8_t inputCount = 0;
  std::uint8_t outputCount = 0;
  // What it returns or writes depends on its arguments alone, so JS may repeat a fast call in place
  // of keeping the bytes.
  bool isPure = false;
  // Its first argument is a small state that it updates, so repeating it takes a copy of that.
  bool advancesState = false;
  // It writes to its first argument, although that is not declared as an ArrayOutput.
  bool mayWriteFirstArgument = false;
  // It reads each array argument once, through the iterator or the reduction driver, and returns
  // no view of one. So it can take an array that has not been computed.
  bool fusesOperands = false;
  // For a call that can be deferred. It reads the values of no array that has axes.
  std::optional<ElementwiseCall> (*planElementwise)(const Operator&, Arguments&) = nullptr;
};

// A constant of this type adds a function to the library. The binding, the TypeScript function and
// its types, the reference page and np.ops() all follow from it.
class Operator {
 public:
  using Invoke = Value (*)(const Operator&, Arguments&);

  // `signature` is "name(parameters)", as signature.h describes, with one entry for each parameter
  // of `function`.
  template <class Result, class... Parameters>
  Operator(const char* signature, Result (*function)(Parameters...),
           const OperatorMetadata& metadata) noexcept
      : Operator(signature, invokeTyped<Result, Parameters...>,
                 reinterpret_cast<const void*>(function), metadata, kTypes<Result, Parameters...>) {
  }

  // For families that share one `invoke`, which finds its member in `userData`. The signature gives
  // every parameter a type, and `metadata` gives the result's.
  Operator(const char* signature, Invoke invoke, const void* userData,
           const OperatorMetadata& metadata, std::span<const char* const> types = {}) noexcept;
  // As above, named `name` + `signature`: "add" + "(x1, x2)", or "add" + ".reduce(array)".
  Operator(const char* name, const char* signature, Invoke invoke, const void* userData,
           const OperatorMetadata& metadata) noexcept;
  // For a function that takes a callback or touches files: `metadata.script` implements it.
  // The signature gives every parameter a type, and `metadata` gives the result's.
  Operator(const char* signature, const OperatorMetadata& metadata) noexcept
      : Operator(signature, nullptr, nullptr, metadata) {}
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;

  Value operator()(Arguments& arguments) const { return invoke_(*this, arguments); }

  [[nodiscard]] bool isImplementedInJs() const { return invoke_ == nullptr; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const std::vector<Parameter>& parameters() const {
    if (parameters_.empty()) parse();
    return parameters_;
  }
  void freeParameters() const { std::vector<Parameter>().swap(parameters_); }
  [[nodiscard]] const char* resultType() const;
  [[nodiscard]] const OperatorMetadata& metadata() const { return metadata_; }
  [[nodiscard]] const void* userData() const { return userData_; }

  // The registry, as a list from the operator that was constructed last.
  static const Operator* first() { return first_; }
  [[nodiscard]] const Operator* next() const { return next_; }

 private:
  template <class Result>
  static consteval const char* getResultType() {
    if constexpr (std::is_void_v<Result>) return "void";
    else if constexpr (std::is_same_v<Result, bool>) return "boolean";
    else if constexpr (std::is_arithmetic_v<Result>) return "number";
    else if constexpr (std::is_same_v<Result, std::string>) return "string";
    else if constexpr (std::is_same_v<Result, DType>) return "DType";
    else if constexpr (std::is_same_v<Result, Dims>) return "number[]";
    else if constexpr (std::is_same_v<Result, std::vector<Array>>) return "NDArray[]";
    else return "NDArray";
  }

  template <class Result, class... Parameters>
  static constexpr std::array kTypes{getResultType<Result>(),
                                     Reader<std::remove_cvref_t<Parameters>>::kType...};

  // Shared by all operators with the same C++ type.
  template <class Result, class... Parameters>
  static Value invokeTyped(const Operator& op, Arguments& arguments) {
    const auto function =
        reinterpret_cast<Result (*)(Parameters...)>(const_cast<void*>(op.userData_));
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) -> Value {
      // clang evaluates arguments from left to right, so the first bad one is the one reported.
      if constexpr (std::is_void_v<Result>) {
        function(Reader<std::remove_cvref_t<Parameters>>::read(arguments.get(op, kIndex))...);
        return {};
      } else {
        return function(
            Reader<std::remove_cvref_t<Parameters>>::read(arguments.get(op, kIndex))...);
      }
    }(std::index_sequence_for<Parameters...>());
  }

  void parse() const;

  static constinit const Operator* first_;
  const Operator* next_;
  const char* prefix_ = "";
  const char* signature_;
  Invoke invoke_;
  const void* userData_;
  OperatorMetadata metadata_;
  std::span<const char* const> types_;  // the result's, then each parameter's
  // Parsed on first use, which keeps start-up short.
  mutable std::vector<Parameter> parameters_;
};

}  // namespace numlane
