//===- Batches.cpp - Independent work, on all cores -----------------------===//

#include "lib/Transforms/Batches.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Threading.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

LogicalResult
mhlo_ext::forEachIndex(MLIRContext *context, size_t count,
                       function_ref<LogicalResult(size_t, Semantics &)> work) {
  // Enough to even out the load. Each batch may build a table of all symbols.
  constexpr size_t kBatchesPerThread = 4;
  size_t numBatches =
      std::min(count, context->isMultithreadingEnabled()
                          ? kBatchesPerThread * context->getNumThreads()
                          : 1);
  std::atomic<bool> hasFailed = false;
  parallelFor(context, 0, numBatches, [&](size_t batch) {
    Semantics semantics;
    for (size_t index : llvm::seq(count * batch / numBatches,
                                  count * (batch + 1) / numBatches))
      if (failed(work(index, semantics)))
        hasFailed = true;
  });
  return failure(hasFailed);
}

LogicalResult mhlo_ext::forEachFunction(
    Operation *root,
    function_ref<LogicalResult(Operation *, Semantics &)> work) {
  SmallVector<Operation *> parts;
  if (auto module = dyn_cast<ModuleOp>(root))
    parts = llvm::to_vector(llvm::make_pointer_range(*module.getBody()));
  auto sharesValues = [](Operation *op) {
    return op->getNumResults() > 0 ||
           (op->getNumRegions() > 0 &&
            !op->hasTrait<OpTrait::IsIsolatedFromAbove>());
  };
  if (parts.empty() || llvm::any_of(parts, sharesValues))
    parts = {root};
  return forEachIndex(root->getContext(), parts.size(),
                      [&](size_t index, Semantics &semantics) {
                        return work(parts[index], semantics);
                      });
}
