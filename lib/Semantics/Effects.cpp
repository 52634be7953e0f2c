//===- Effects.cpp - Which ops have effects, callees included -------------===//

#include "lib/Semantics/Effects.h"

#include "lib/IR/Functions.h"
#include "lib/IR/OpSupport.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

Effects::Effects(Operation *root, Semantics &semantics)
    : semantics(semantics), root(root) {
  DenseMap<Operation *, SmallVector<Operation *>> callers;
  SmallVector<Operation *> worklist;
  root->walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    SmallVector<Operation *> callees;
    if (llvm::any_of(function.getOps(), [&](Operation &op) {
          return hasOwnEffects(&op, callees);
        }))
      worklist.push_back(function);
    for (Operation *callee : callees)
      callers[callee].push_back(function);
    return WalkResult::skip();
  });
  while (!worklist.empty())
    if (Operation *function = worklist.pop_back_val();
        orderedFunctions.insert(function).second)
      worklist.append(callers.lookup(function));
}

bool Effects::hasOwnEffects(Operation *op,
                            SmallVectorImpl<Operation *> &callees) {
  if (op->hasTrait<OpTrait::IsTerminator>())
    return false;
  // Another thread may be changing the functions outside the root.
  if (!isa<ModuleOp>(root) && isa<SymbolUserOpInterface>(op) &&
      !isMemoryEffectFree(op))
    return true;
  OpTraits traits = semantics.getTraits(op);
  if (traits.effect == Effect::Unlisted)
    return !isMemoryEffectFree(op);
  if (traits.effect == Effect::Ordered)
    return true;
  if (op->getNumRegions() == 0 &&
      (traits.runsBodies() || traits.flow == Flow::Fusion))
    for (Callee callee : semantics.getCallees(op))
      callees.push_back(callee.block->getParentOp());
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      if (hasOwnEffects(&nested, callees))
        return true;
  return false;
}

bool Effects::isOrdered(Operation *op) {
  SmallVector<Operation *> callees;
  return hasOwnEffects(op, callees) ||
         llvm::any_of(callees, [&](Operation *callee) {
           return orderedFunctions.contains(callee);
         });
}

bool Effects::isDead(Operation *op) {
  // An op with a control edge may be a link between two that have effects.
  return op->getNumResults() > 0 && op->use_empty() && !isOrdered(op) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         semantics.getTraits(op).effect != Effect::Kept &&
         getDataOperands(op).size() == op->getNumOperands();
}
