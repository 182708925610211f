// Each formula gives the bits of the kernel that it replaces, in ufunc/loops or ops/elementwise.
#include "fusion/codegen/lowering.h"

#include <limits>
#include <utility>

#include "fusion/codegen/vector_builder.h"

namespace numlane {
namespace {

using wasm::Instruction;
using wasm::Simd;
using Kind = VectorGraph::Kind;
using enum Operation;

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;

class StepLowerer : VectorBuilder {
 public:
  StepLowerer(VectorGraph& graph, int streamCount) : VectorBuilder(graph), values_(streamCount) {}

  void lowerStep(const StepForm& step) {
    step_ = &step;
    dtype_ = step.inputDType;
    const NodeIndex mask = lowerPredicate();
    values_[step.getOutput()] = mask != kNoNode ? Value{mask, true} : Value{lowerItems(), false};
  }

  // A mask becomes bytes of 0 or 1.
  [[gnu::noinline]] NodeIndex getStreamItems(int stream) {
    const auto [node, isMask] = values_[stream];
    return isMask ? convertMask(node, DType::UInt8) : node;
  }

 private:
  struct Value {
    NodeIndex node = kNoNode;
    bool isMask = false;
  };

  [[nodiscard]] DType getInputDType(int input) const {
    return step_->operation == Select && input == 0 ? DType::Bool : dtype_;
  }

  [[gnu::noinline]] NodeIndex getItems(int input) {
    const int stream = step_->streams[input];
    if (values_[stream].node != kNoNode) return getStreamItems(stream);
    return addNode(step_->isBroadcast(input) ? Kind::Splat : Kind::Load, {},
                   itemSize(getInputDType(input)), kNoNode, kNoNode, kNoNode, stream);
  }

  // Set where the input is not zero.
  [[gnu::noinline]] NodeIndex getMask(int input) {
    const auto [node, isMask] = values_[step_->streams[input]];
    if (isMask) return node;
    const DType dtype = getInputDType(input);
    const NodeIndex items = getItems(input);
    return apply(Instruction::NotEqual, dtype, items, addNumber(dtype, 0));
  }

  // A bool input, which may be any byte, reads as 0 or 1.
  [[gnu::noinline]] NodeIndex getNumbers(int input) {
    return dtype_ == DType::Bool ? convertMask(getMask(input), DType::UInt8) : getItems(input);
  }

  [[gnu::noinline]] NodeIndex convertMask(NodeIndex mask, DType dtype) {
    const DType lanes = getComponentDType(dtype);
    mask = resizeMask(mask, itemSize(lanes));
    return cast(apply(Simd::And, mask, addNumber(lanes, 1)), lanes, dtype);
  }

  [[gnu::noinline]] NodeIndex compute(Instruction instruction, NodeIndex a, NodeIndex b = kNoNode) {
    return apply(instruction, dtype_, a, b);
  }

  [[gnu::noinline]] NodeIndex combineMasks(Simd opcode) {
    const NodeIndex a = getMask(0);
    const NodeIndex b = getMask(1);
    // A broadcast mask is resized before the loop.
    const int width = step_->isBroadcast(0)   ? getWidth(b)
                      : step_->isBroadcast(1) ? getWidth(a)
                                              : std::min(getWidth(a), getWidth(b));
    return apply(opcode, resizeMask(a, width), resizeMask(b, width));
  }

  [[gnu::noinline]] NodeIndex compare(Instruction relation, NodeIndex a, NodeIndex b) {
    if (dtype_ != DType::UInt64) return compute(relation, a, b);
    const NodeIndex signBits = addLiteral(8, kSignBit, kSignBit);
    return compute(relation, apply(Simd::Xor, a, signBits), apply(Simd::Xor, b, signBits));
  }

  [[gnu::noinline]] NodeIndex compareInputs(Instruction relation, int first) {
    return compare(relation, getNumbers(first), getNumbers(1 - first));
  }

  // The mask of a step whose result is a bool of 0 or 1, or else kNoNode.
  NodeIndex lowerPredicate() {
    const bool hasBools = dtype_ == DType::Bool;
    switch (step_->operation) {
      case Cast: return !hasBools && step_->outputDType == DType::Bool ? getMask(0) : kNoNode;
      case Multiply:
      case Minimum:
      case BitwiseAnd: return hasBools ? combineMasks(Simd::And) : kNoNode;
      case Add:
      case Maximum:
      case BitwiseOr: return hasBools ? combineMasks(Simd::Or) : kNoNode;
      case BitwiseXor: return hasBools ? combineMasks(Simd::Xor) : kNoNode;
      case Invert: return hasBools ? apply(Simd::Not, getMask(0)) : kNoNode;
      case LogicalAnd: return combineMasks(Simd::And);
      case LogicalOr: return combineMasks(Simd::Or);
      case LogicalXor: return combineMasks(Simd::Xor);
      case LogicalNot: return apply(Simd::Not, getMask(0));
      case Equal: return compareInputs(Instruction::Equal, 0);
      case NotEqual: return compareInputs(Instruction::NotEqual, 0);
      case Less: return compareInputs(Instruction::Less, 0);
      case LessEqual: return compareInputs(Instruction::LessEqual, 0);
      case Greater: return compareInputs(Instruction::Less, 1);
      case GreaterEqual: return compareInputs(Instruction::LessEqual, 1);
      case IsNan: return compute(Instruction::NotEqual, getItems(0), getItems(0));
      case IsFinite:
        return compute(Instruction::Less, compute(Instruction::Absolute, getItems(0)),
                       addNumber(dtype_, std::numeric_limits<double>::infinity()));
      default: return kNoNode;
    }
  }

  NodeIndex conjugate(NodeIndex z) {
    return apply(Simd::Xor, z,
                 addLiteral(getWidth(z), dtype_ == DType::Complex64 ? kSignBit : 0, kSignBit));
  }

  [[gnu::noinline]] NodeIndex multiply(NodeIndex a, NodeIndex b) {
    if (itemSize(dtype_) == 1) {
      constexpr DType kWide = DType::UInt16;
      const NodeIndex product = apply(Instruction::Multiply, kWide, cast(a, DType::UInt8, kWide),
                                      cast(b, DType::UInt8, kWide));
      return cast(product, kWide, DType::UInt8);
    }
    if (!isComplex(dtype_)) return compute(Instruction::Multiply, a, b);
    const bool isSingle = dtype_ == DType::Complex64;
    const NodeIndex real = shuffle(isSingle ? 0x0022 : 0x0101, a, a);
    const NodeIndex imaginary = shuffle(isSingle ? 0x1133 : 0x2323, a, a);
    const NodeIndex swapped = shuffle(isSingle ? 0x1032 : 0x2301, b, b);
    return compute(Instruction::Subtract, compute(Instruction::Multiply, real, b),
                   conjugate(compute(Instruction::Multiply, imaginary, swapped)));
  }

  // Unlike Square, Power computes in complex128, and gives +0 for a zero of any signs.
  NodeIndex raiseComplexToSecondPower(NodeIndex z) {
    const DType narrow = std::exchange(dtype_, DType::Complex128);
    z = cast(z, narrow, dtype_);
    const NodeIndex isPartSet = compute(Instruction::NotEqual, z, addLiteral(16, 0, 0));
    const NodeIndex isNonzero = apply(Simd::Or, isPartSet, shuffle(0x2301, isPartSet, isPartSet));
    return cast(apply(Simd::And, multiply(z, z), isNonzero), dtype_, narrow);
  }

  // A tie or a NaN gives `b`.
  [[gnu::noinline]] NodeIndex chooseExtreme(Instruction extreme, NodeIndex a, NodeIndex b) {
    if (toUnsigned(dtype_) != DType::UInt64) return compute(extreme, b, a);
    const NodeIndex isLess = compare(Instruction::Less, a, b);
    return extreme == Instruction::Minimum ? select(isLess, a, b) : select(isLess, b, a);
  }

  // A NaN in `a` propagates too.
  [[gnu::noinline]] NodeIndex applyBound(Instruction extreme, NodeIndex a, NodeIndex b) {
    const NodeIndex bounded = chooseExtreme(extreme, a, b);
    return isFloat(dtype_) ? select(compute(Instruction::Equal, a, a), bounded, a) : bounded;
  }

  NodeIndex lowerExtreme(Instruction extreme, NodeIndex x, NodeIndex limit) {
    if (!isFloat(dtype_) || !step_->isBroadcast(1)) return applyBound(extreme, x, limit);
    // Adding 0 gives a tie between zeros to the limit, and adding -0 only quiets a NaN.
    const NodeIndex zero = addNumber(dtype_, 0);
    const NodeIndex negativeZero = addNumber(dtype_, -0.0);
    const NodeIndex tieBreak = select(compute(Instruction::Equal, limit, zero), zero, negativeZero);
    const NodeIndex plain = compute(Instruction::Add, chooseExtreme(extreme, limit, x), tieBreak);
    if (step_->hasPlainConstants) return plain;
    const DType bits = dtype_ == DType::Float32 ? DType::Int32 : DType::Int64;
    const NodeIndex isPlain = apply(Simd::And, compute(Instruction::Equal, limit, limit),
                                    apply(Instruction::NotEqual, bits, limit, negativeZero));
    return select(isPlain, plain, applyBound(extreme, x, limit));
  }

  NodeIndex lowerClip() {
    const NodeIndex x = getNumbers(0);
    const NodeIndex lowest = getNumbers(1);
    const NodeIndex highest = getNumbers(2);
    if (!step_->hasPlainConstants)
      return applyBound(Instruction::Minimum, applyBound(Instruction::Maximum, x, lowest), highest);
    return chooseExtreme(Instruction::Minimum, highest,
                         chooseExtreme(Instruction::Maximum, lowest, x));
  }

  NodeIndex shift(Instruction direction, NodeIndex x) {
    return addNode(Kind::Shift, getOpcode(direction, dtype_), getWidth(x), x, kNoNode, kNoNode,
                   step_->streams[1]);
  }

  NodeIndex round(Instruction rounding, NodeIndex x) {
    return isInexact(dtype_) ? compute(rounding, x) : x;
  }

  NodeIndex lowerItems() {
    // These do not read a bool as bytes.
    switch (step_->operation) {
      case Cast:
        if (dtype_ == step_->outputDType) return getItems(0);
        return dtype_ == DType::Bool ? convertMask(getMask(0), step_->outputDType)
                                     : cast(getItems(0), dtype_, step_->outputDType);
      case Select:
        return select(resizeMask(getMask(0), itemSize(dtype_)), getItems(1), getItems(2));
      case Clip: return lowerClip();
      case Absolute:
        return isSigned(dtype_) || isFloat(dtype_) ? compute(Instruction::Absolute, getItems(0))
                                                   : getNumbers(0);
      default: return lowerArithmetic(getItems(0));
    }
  }

  NodeIndex lowerArithmetic(NodeIndex x) {
    switch (step_->operation) {
      case Conjugate: return isComplex(dtype_) ? conjugate(x) : x;
      case Add: return compute(Instruction::Add, x, getItems(1));
      case Subtract: return compute(Instruction::Subtract, x, getItems(1));
      case Multiply: return multiply(x, getItems(1));
      case Divide: return compute(Instruction::Divide, x, getItems(1));
      case Reciprocal: return compute(Instruction::Divide, addNumber(dtype_, 1), x);
      case Negative: return compute(Instruction::Negate, x);
      case Sqrt: return compute(Instruction::Sqrt, x);
      case Square: return multiply(x, x);
      case Power: {
        if (isComplex(dtype_)) return raiseComplexToSecondPower(x);
        const NodeIndex square = multiply(x, x);
        return step_->exponent == 2 ? square : multiply(square, step_->exponent == 3 ? x : square);
      }
      case Floor: return round(Instruction::Floor, x);
      case Ceil: return round(Instruction::Ceil, x);
      case Trunc: return round(Instruction::Trunc, x);
      case Rint: return round(Instruction::Nearest, x);
      case Minimum: return lowerExtreme(Instruction::Minimum, x, getItems(1));
      case Maximum: return lowerExtreme(Instruction::Maximum, x, getItems(1));
      case BitwiseAnd: return apply(Simd::And, x, getItems(1));
      case BitwiseOr: return apply(Simd::Or, x, getItems(1));
      case BitwiseXor: return apply(Simd::Xor, x, getItems(1));
      case Invert: return apply(Simd::Not, x);
      case LeftShift: return shift(Instruction::ShiftLeft, x);
      case RightShift: return shift(Instruction::ShiftRight, x);
      default: return x;  // Positive
    }
  }

  // By stream, for those that the loop computes.
  std::vector<Value> values_;
  const StepForm* step_ = nullptr;
  DType dtype_{};
};

}  // namespace

VectorGraph lowerSteps(std::span<const StepForm> steps, std::span<const int> outputs,
                       int streamCount) {
  VectorGraph graph;
  StepLowerer lowerer(graph, streamCount);
  for (const StepForm& step : steps) lowerer.lowerStep(step);
  for (const int stream : outputs)
    graph.stores.push_back({lowerer.getStreamItems(stream), static_cast<std::uint16_t>(stream)});
  return graph;
}

}  // namespace numlane
