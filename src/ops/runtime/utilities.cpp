// The functions that NumPy lacks, which are about JS's memory and syntax.
#include "registry/operator.h"

namespace numlane {
namespace {

constexpr OperatorMetadata declareUtility(const char* script, const char* doc) {
  return {.doc = doc, .returns = "", .role = Role::Utility, .script = script};
}

const Operator kScope{
    "scope(fn: Callback)",
    declareUtility("memory/scope",
                   "Calls fn, then frees the arrays made inside it that it does not return.")};
const Operator kKeep{
    "keep(a: NDArray)",
    declareUtility("memory/scope", "Takes an array out of every enclosing scope, and returns it.")};
const Operator kMemory{
    "memory()",
    declareUtility(
        "memory/residency",
        "The size of the wasm heap, and the bytes and the number of the buffers in it.")};
const Operator kFuse{"fuse(fn: Callback)",
                     declareUtility("lib/fuse",
                                    "Wraps fn so that it gets typed arrays and lists of numbers as "
                                    "arrays, and its results are materialized.")};
const Operator kMaterialize{
    "materialize(*arrays: NDArray)",
    declareUtility("graph/materialize",
                   "Computes the arrays now, together, and returns the first.")};
const Operator kSlice{
    "slice(start?: Integer, stop?: Integer, step?: Integer)",
    declareUtility("array/slice",
                   "Python's slice, for an index built from variables; a lone argument is stop.")};
const Operator kOps{
    "ops()", declareUtility("lib/ops", "Lists every operator, with its parameters and dtypes.")};

}  // namespace
}  // namespace numlane
