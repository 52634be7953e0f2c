// Uses patterns, an analysis and a solver, with no pass.

#include "mhlo_ext/Solvers/Solvers.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mhlo_ext/Transforms/Analyses.h"
#include "mhlo_ext/Transforms/Patterns.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

static constexpr StringLiteral kProgram = R"(
func.func @main(%x: tensor<4x8xf32>, %y: tensor<8xf32>) -> tensor<4x8xf32> {
  %0 = chlo.broadcast_add %x, %y : (tensor<4x8xf32>, tensor<8xf32>) -> tensor<4x8xf32>
  return %0 : tensor<4x8xf32>
})";

int main() {
  DialectRegistry registry;
  registry.insert<func::FuncDialect>();
  mhlo_ext::registerStandIns(registry);
  MLIRContext context(registry);
  auto module = parseSourceString<ModuleOp>(kProgram, ParserConfig(&context));

  RewritePatternSet patterns(&context);
  mhlo_ext::populateExpandImplicitBroadcastsPatterns(patterns);
  if (!module || failed(applyPatternsGreedily(*module, std::move(patterns))))
    return 1;
  llvm::outs() << *module
               << "\npeak: " << mhlo_ext::measurePeak(*module).value_or(-1)
               << '\n';

  // Two large buffers, each read by a small one.
  llvm::ExitOnError orExit;
  mhlo_ext::TaskOrder found = orExit(
      mhlo_ext::orderTasks({{100}, {100}, {1, {0}}, {1, {1}}, {1, {2, 3}}}));
  llvm::outs() << "tasks: peak " << found.peakBytes << ", bound "
               << found.lowerBoundBytes << '\n';
  return 0;
}
