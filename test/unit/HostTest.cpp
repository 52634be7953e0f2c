//===- HostTest.cpp - The library as a host compiler uses it --------------===//

#include "mhlo_ext/Semantics/ShardingReader.h"
#include "mhlo_ext/Stablehlo/StandIns.h"
#include "mhlo_ext/Transforms/DomainRegions.h"
#include "mhlo_ext/Transforms/GraphRenderer.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
/// Any attribute can be a kind. This one is the stage of a pipeline.
struct StageKind
    : DomainKindAttrInterface::ExternalModel<StageKind, BoundsAttr> {
  Attribute getSide(Attribute, Operation *op) const {
    return op->getAttr("host.stage");
  }
  void setSide(Attribute, Operation *op, Attribute side) const {
    side ? op->setAttr("host.stage", side) : void(op->removeAttr("host.stage"));
  }
};

constexpr StringLiteral kStageKind = "#mhlo_ext.bounds<0>";

struct HostTest : testing::Test {
  HostTest() {
    DialectRegistry registry;
    registry.insert<func::FuncDialect, MhloExtDialect>();
    registerStandIns(registry);
    context.appendDialectRegistry(registry);
    context.loadAllAvailableDialects();
    BoundsAttr::attachInterface<StageKind>(context);
    module = parseSourceString<ModuleOp>(R"(
      sdy.mesh @mesh = <["x"=2]>
      func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
        %a = stablehlo.negate %x {host.stage = 0, mhlo.sharding = "{devices=[2]0,1}"} : tensor<4xf32>
        %b = stablehlo.abs %a {host.stage = 1} : tensor<4xf32>
        %c = sdy.sharding_constraint %b <@mesh, [{"x"}]> {host.stage = 1} : tensor<4xf32>
        return %c : tensor<4xf32>
      })",
                                         &context);
    module->walk([&](Operation *op) {
      if (op->getNumResults())
        ops.push_back(op);
    });
  }

  bool run(std::unique_ptr<Pass> pass) {
    PassManager passes(&context);
    passes.addPass(std::move(pass));
    return succeeded(passes.run(*module));
  }

  /// The kinds of the domains in front of an op, from the nearest on.
  static SmallVector<Attribute> getKindsBefore(Operation *op) {
    SmallVector<Attribute> kinds;
    while ((op = op->getOperand(0).getDefiningOp<DomainOp>()))
      kinds.push_back(cast<DomainOp>(op).getKind());
    return kinds;
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
  SmallVector<Operation *> ops;
};
} // namespace

TEST_F(HostTest, ItsOwnKindStacksWithShardings) {
  Attribute stage = BoundsAttr::get(&context, {0}),
            sharding = StringAttr::get(&context, "sharding");
  ASSERT_TRUE(run(createXlaDomainIsolatePass()));
  ASSERT_TRUE(run(createXlaDomainIsolatePass({kStageKind.str(), ""})));
  EXPECT_EQ(getKindsBefore(ops[1]), (SmallVector<Attribute>{stage, sharding}));
  EXPECT_EQ(getKindsBefore(ops[2]), SmallVector<Attribute>{sharding});
  EXPECT_TRUE(run(createXlaDomainVerifyPass()));

  Attribute second = ops[1]->removeAttr("host.stage");
  ASSERT_TRUE(run(createXlaDomainRemovePass({kStageKind.str()})));
  EXPECT_EQ(getKindsBefore(ops[1]), SmallVector<Attribute>{sharding});
  EXPECT_EQ(ops[1]->getAttr("host.stage"), second);
}

TEST_F(HostTest, RegionsListTheirOpsAndDomains) {
  ASSERT_TRUE(run(createXlaDomainIsolatePass({kStageKind.str(), ""})));
  auto regions = findDomainRegions(*module, BoundsAttr::get(&context, {0}))
                     .value_or(std::vector<DomainRegion>());
  ASSERT_EQ(regions.size(), 3U);
  EXPECT_EQ(regions[0].arguments.size(), 1U);
  EXPECT_EQ(ArrayRef(regions[1].ops), ArrayRef(ops).take_front());
  EXPECT_EQ(ArrayRef(regions[2].ops), ArrayRef(ops).drop_front());
  EXPECT_EQ(regions[1].exits, regions[2].entries);
  EXPECT_EQ(regions[2].getSide(), ops[2]->getAttr("host.stage"));
}

TEST_F(HostTest, EachFormOfAShardingReadsAlike) {
  FailureOr<ShardingReader> reader = ShardingReader::create(*module);
  ASSERT_TRUE(succeeded(reader));
  EXPECT_EQ(reader->get(ops[0]->getResult(0)).str(), "{devices=[2]<=[2]}");
  EXPECT_EQ(reader->get(ops[0]->getResult(0)),
            reader->get(ops[2]->getResult(0)));
  EXPECT_FALSE(reader->get(ops[1]->getResult(0)));
}

TEST_F(HostTest, TheLastRendererGetsTheDumpsThatHaveNoPath) {
  std::string messages, drawn;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &message) { messages += message.str(); });
  EXPECT_FALSE(run(createXlaGraphDumpPass()));
  registerGraphRenderer([](StringRef, GraphFormat) { return failure(); });
  EXPECT_FALSE(run(createXlaGraphDumpPass()));
  registerGraphRenderer([&](StringRef text, GraphFormat format) {
    drawn = format == GraphFormat::Dot ? text : "";
    return std::string("shelf 3");
  });
  EXPECT_TRUE(run(createXlaGraphDumpPass()));
  registerGraphRenderer({});
  EXPECT_TRUE(StringRef(drawn).starts_with("digraph"));
  EXPECT_TRUE(StringRef(messages).ends_with("the graph is at shelf 3"));
}
