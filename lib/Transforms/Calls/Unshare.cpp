//===- Unshare.cpp - Gives each caller its own callee ---------------------===//

#include "lib/Transforms/Calls/Unshare.h"

#include "lib/IR/AttrNames.h"
#include "lib/Semantics/Program.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

static func::FuncOp cloneFunction(func::FuncOp function, SymbolTable &symbols,
                                  unsigned &numClones) {
  func::FuncOp clone = function.clone();
  clone.setPrivate();
  clone->removeDiscardableAttr(kEntryAttrName);
  // SymbolTable would count up from 0 for each clone.
  do
    clone.setName((function.getName() + ".clone." + Twine(++numClones)).str());
  while (symbols.lookup(clone.getName()));
  symbols.insert(clone, std::next(function->getIterator()));
  return clone;
}

LogicalResult mhlo_ext::unshareBodies(ModuleOp module, Semantics &semantics,
                                      bool ofCalls) {
  FailureOr<Program> program = Program::analyze(module, semantics);
  if (failed(program))
    return failure();
  SmallVector<Block *> worklist(llvm::reverse(program->getRoots()));
  DenseSet<Block *> claimed(llvm::from_range, worklist);
  unsigned numClones = 0;
  while (!worklist.empty()) {
    for (Operation &op : *worklist.pop_back_val()) {
      OpTraits traits = semantics.getTraits(&op);
      if (!traits.runsBodies())
        continue;
      for (auto [index, callee] : llvm::enumerate(semantics.getCallees(&op))) {
        if (claimed.insert(callee.block).second) {
          worklist.push_back(callee.block);
          continue;
        }
        if (traits.flow == Flow::Call && !ofCalls)
          continue;
        if (numClones == 0 && failed(program->checkExpandedSize(semantics)))
          return failure();
        func::FuncOp clone = cloneFunction(
            cast<func::FuncOp>(callee.block->getParentOp()),
            semantics.getSymbols().getSymbolTable(module), numClones);
        semantics.getDialect(&op).setCallee(&op, index, clone.getNameAttr());
        claimed.insert(&clone.front());
        worklist.push_back(&clone.front());
      }
    }
  }
  return success();
}
