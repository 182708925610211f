#include "ufunc/ufunc.h"

#include <algorithm>

#include "core/layout.h"
#include "core/promotion.h"
#include "iter/convert.h"
#include "iter/iterate.h"

namespace numlane {
namespace {

// The arrays that decide a result's shape and layout: inputs, then any outs and mask.
struct Participants {
  Participants(Arrays inputs, const UfuncOptions& options) {
    for (const Array* input : inputs) arrays[count++] = input;
    for (const Array* extra : {options.out[0], options.out[1], options.where}) {
      if (extra != nullptr) arrays[count++] = extra;
    }
  }

  [[nodiscard]] Arrays all() const { return {arrays.data(), count}; }

  std::array<const Array*, kMaxOperands + 1> arrays{};
  std::size_t count = 0;
};

Array prepareOutput(const Array* out, const Dims& shape, DType dtype, Arrays participants,
                    Order order) {
  if (out == nullptr) return emptyResult(shape, dtype, participants, order);
  requireOutShape(out, shape);
  return *out;
}

// Computes everything, then keeps the results where the mask is true.
void iterateWhere(const Loop& loop, Arrays operands, const UfuncOptions& options) {
  const Array mask = convert(*options.where, DType::Bool);
  std::array<const Array*, kMaxOperands> unmasked{};
  std::ranges::copy(operands, unmasked.begin());
  std::array<std::optional<Array>, 2> results;
  for (int i = 0; i < loop.outputs; ++i) {
    const Array& output = *operands[loop.inputs + i];
    unmasked[loop.inputs + i] = &results[i].emplace(emptyLike(output, loop.types[loop.inputs + i]));
  }
  iterate(loop, {unmasked.data(), operands.size()});
  for (int i = 0; i < loop.outputs; ++i) {
    const Array& output = *operands[loop.inputs + i];
    // NumPy leaves the rest of a new result undefined; old heap contents must not show there.
    const Array rest = options.out[i] != nullptr ? output : scalarOf(false);
    selectInto(output, mask, *results[i], rest);
  }
}

}  // namespace

void requireOutShape(const Array* out, const Dims& shape) {
  if (out != nullptr && out->shape() != shape)
    fail(ErrorKind::Value, "out must have shape {}, but has shape {}", shape, out->shape());
}

[[gnu::noinline]] Array applyLoop(const Loop& loop, Arrays inputs, const UfuncOptions& options,
                                  std::optional<Array>* second) {
  std::array<const Array*, kMaxOperands> operands{};
  std::array<std::optional<Array>, kMaxOperands - 1> scalars;
  for (int i = 0; i < loop.inputs; ++i) {
    const Array& input = *inputs[i];
    const bool converts = mustFit(input, loop.types[i]);
    operands[i] = converts ? &scalars[i].emplace(copyAs(input, loop.types[i])) : &input;
  }

  const Participants participants(inputs, options);
  Dims shape = inputs[0]->shape();
  for (const Array* other : participants.all().subspan(1)) {
    if (other->shape() != shape) broadcastInto(shape, other->shape());
  }
  Array first =
      prepareOutput(options.out[0], shape, loop.resultType(), participants.all(), options.order);
  operands[loop.inputs] = &first;
  if (loop.outputs == 2) {
    operands[loop.inputs + 1] = &second->emplace(prepareOutput(
        options.out[1], shape, loop.types[loop.inputs + 1], participants.all(), options.order));
  }

  const Arrays all{operands.data(), static_cast<std::size_t>(loop.operands())};
  if (options.where == nullptr) iterate(loop, all);
  else iterateWhere(loop, all, options);
  return first;
}

namespace {

void readOuts(const Argument& out, int outputs, UfuncOptions& options) {
  if (out.isAbsent()) return;
  if (!out.is(Value::Kind::List)) {
    if (outputs > 1) out.throwTypeError("a list of two arrays");
    options.out[0] = &out.destination();
    return;
  }
  if (std::ssize(out.value.items) != outputs) {
    fail(ErrorKind::Value, "out must have {} entries, but has {}", outputs, out.value.items.size());
  }
  for (int i = 0; i < outputs; ++i) {
    const Argument entry{out.value.items[i], out.name};
    if (!entry.isAbsent()) options.out[i] = &entry.destination();
  }
}

UfuncOptions readOptions(const Operator& op, Arguments& arguments, const Loop& arity) {
  UfuncOptions options;
  std::size_t next = arity.inputs;
  const auto ifGiven = [&](auto read) {
    if (arguments.isGiven(next)) read(arguments.get(op, next));
    ++next;
  };
  ifGiven([&](const Argument& out) { readOuts(out, arity.outputs, options); });
  ifGiven([&](const Argument& where) { options.where = readMask(where); });
  ifGiven([&](const Argument& casting) { options.casting = Reader<Casting>::read(casting); });
  ifGiven([&](const Argument& order) {
    options.order = Reader<std::optional<Order>>::read(order).value_or(Order::K);
  });
  ifGiven(
      [&](const Argument& dtype) { options.dtype = Reader<std::optional<DType>>::read(dtype); });
  return options;
}

std::optional<ElementwiseCall> planUfunc(const Operator& op, Arguments& arguments) {
  const auto& ufunc = *static_cast<const Ufunc*>(op.userData());
  const Loop& arity = ufunc.loops()[0];
  std::array<const Array*, kMaxOperands - 1> arrays{};
  for (std::size_t i = 0; i < arity.inputs; ++i) arrays[i] = &arguments.get(op, i).array();
  const UfuncOptions options = readOptions(op, arguments, arity);
  if (options.out[0] != nullptr || options.where != nullptr) return std::nullopt;
  const Arrays inputs{arrays.data(), arity.inputs};
  return makeElementwiseCall(ufunc.resolve(inputs, options), inputs, options.order);
}

Value callUfunc(const Operator& op, Arguments& arguments) {
  const auto& ufunc = *static_cast<const Ufunc*>(op.userData());
  const Loop& arity = ufunc.loops()[0];
  std::array<const Array*, kMaxOperands - 1> inputs{};
  for (std::size_t i = 0; i < arity.inputs; ++i) inputs[i] = &arguments.get(op, i).array();

  const Arrays given{inputs.data(), arity.inputs};
  if (arguments.count() == arity.inputs && arity.outputs == 1)
    return scalarIfZeroDim(ufunc.apply(given, {}));
  return callWithKeywords(op, arguments, given);
}

const char* getSignature(const Loop& arity) {
  if (arity.inputs == 1) {
    return arity.outputs == 1 ? "(x: ArrayInput, out: UfuncOutput" NUMLANE_UFUNC_KEYWORDS
                              : "(x: ArrayInput, out: UfuncOutputs" NUMLANE_UFUNC_KEYWORDS;
  }
  if (arity.inputs == 3)
    return "(x1: ArrayInput, x2: ArrayInput, x3: ArrayInput, out: "
           "UfuncOutput" NUMLANE_UFUNC_KEYWORDS;
  return arity.outputs == 1
             ? "(x1: ArrayInput, x2: ArrayInput, out: UfuncOutput" NUMLANE_UFUNC_KEYWORDS
             : "(x1: ArrayInput, x2: ArrayInput, out: UfuncOutputs" NUMLANE_UFUNC_KEYWORDS;
}

const char* getResultType(const Loop& widest) {
#define NUMLANE_RESULTS(ofNumbers, ofScalars, ofArrays)                                            \
  (widest.inputs == 1 ? "x: number, -out => " ofNumbers "; x: Scalar, -out => " ofScalars          \
                        "; " ofArrays                                                              \
   : widest.inputs == 3 ? "x1: number, x2: number, x3: number, -out => " ofNumbers                 \
                          "; x1: Scalar, x2: Scalar, x3: Scalar, -out => " ofScalars "; " ofArrays \
                        : "x1: number, x2: number, -out => " ofNumbers                             \
                          "; x1: Scalar, x2: Scalar, -out => " ofScalars "; " ofArrays)
  if (widest.outputs == 2)
    return NUMLANE_RESULTS("[number, number]", "[any, any]", "[NDArray, NDArray]");
  if (widest.resultType() == DType::Bool) return NUMLANE_RESULTS("boolean", "boolean", "NDArray");
  return NUMLANE_RESULTS("number", "any", "NDArray");
#undef NUMLANE_RESULTS
}

DTypeSet collectDTypes(std::span<const Loop> loops) {
  DTypeSet dtypes = 0;
  for (const Loop& loop : loops) dtypes |= setOf(loop.types[0]);
  return dtypes;
}

}  // namespace

const Ufunc* findUfunc(const Operator& op) {
  return op.metadata().planElementwise == planUfunc ? static_cast<const Ufunc*>(op.userData())
                                                    : nullptr;
}

Value callWithKeywords(const Operator& op, Arguments& arguments, Arrays inputs) {
  const auto& ufunc = *static_cast<const Ufunc*>(op.userData());
  const Loop& arity = ufunc.loops()[0];
  const UfuncOptions options = readOptions(op, arguments, arity);
  const auto makeResult = [&](int i, const Array& result) {
    return options.out[i] != nullptr ? makeOperandRef(result) : scalarIfZeroDim(result);
  };
  if (arity.outputs == 1) return makeResult(0, ufunc.apply(inputs, options));
  std::optional<Array> second;
  const Array first = ufunc.apply(inputs, options, &second);
  return std::vector{makeResult(0, first), makeResult(1, *second)};
}

const Array* readMask(const Argument& where) {
  if (where.is(Value::Kind::Bool) && where.boolean()) return nullptr;
  const Array& mask = where.array();
  if (mask.literal == Literal::None) requireCast(mask.dtype(), DType::Bool, Casting::Safe, "where");
  return &mask;
}

Ufunc::Ufunc(const char* name, const char* doc, std::span<const Loop> loops,
             const UfuncRules& rules) noexcept
    : name_(name),
      loops_(loops),
      rules_(rules),
      call_(name, getSignature(loops[0]), callUfunc, this,
            {.doc = doc,
             .dtypes = collectDTypes(loops),
             .returns = getResultType(loops.back()),
             .method = !std::string_view(name).contains('.'),
             .aliases = rules.aliases,
             .role = Role::Ufunc,
             .inputCount = loops[0].inputs,
             .outputCount = loops[0].outputs,
             .isPure = true,
             .fusesOperands = true,
             .planElementwise = loops[0].outputs == 1 ? planUfunc : nullptr}) {
  declareMethods(*this);
}

Array Ufunc::operator()(const Array& x, const UfuncOptions& options) const {
  return apply({{&x}}, options);
}

Array Ufunc::operator()(const Array& x1, const Array& x2, const UfuncOptions& options) const {
  return apply({{&x1, &x2}}, options);
}

Array Ufunc::apply(Arrays inputs, const UfuncOptions& options, std::optional<Array>* second) const {
  const Loop& loop = resolve(inputs, options);
  if (rules_.validateX2 != nullptr && (options.out[0] != nullptr || options.where != nullptr))
      [[unlikely]] {
    if (const auto x2 = rules_.validateX2(*inputs[1], loop.types[1], options))
      return applyLoop(loop, {{inputs[0], &*x2}}, options, second);
  }
  const bool hasDefaultOptions = loop.outputs == 1 && options.out[0] == nullptr &&
                                 options.where == nullptr && options.order == Order::K;
  return hasDefaultOptions && isTrivialLoop(loop, inputs)
             ? runTrivialLoop(loop, inputs)
             : applyLoop(loop, inputs, options, second);
}

}  // namespace numlane
