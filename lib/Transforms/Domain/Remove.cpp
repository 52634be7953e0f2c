//===- Remove.cpp - The xla-domain-remove pass ----------------------------===//

#include "lib/IR/AttrNames.h"
#include "lib/IR/OpSupport.h"
#include "lib/Semantics/ValueLayouts.h"
#include "lib/Transforms/Batches.h"
#include "lib/Transforms/Domain/Constants.h"
#include "lib/Transforms/Domain/RebuiltOps.h"
#include "mhlo_ext/Transforms/Passes.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLADOMAINREMOVEPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

/// What a region without domains has in common; null if its members differ,
/// as they do in a program that was never isolated.
static Attribute findCommonSide(const DomainRegion &region, Sides &sides) {
  llvm::SmallSetVector<Attribute, 2> found;
  for (Operation *op : region.ops)
    found.insert(sides.get(op));
  for (BlockArgument argument : region.arguments)
    found.insert(sides.get(argument));
  found.remove(nullptr);
  return found.size() == 1 ? found.front() : nullptr;
}

/// A domain that feeds only domains and terminators has no op to leave its side
/// with. As in XLA, the element of a new tuple takes it.
static void keepSideOfEmptyRegion(DomainOp domain, Sides &sides,
                                  Semantics &semantics) {
  Attribute side = sides.getRecorded(domain.getUserSideAttr());
  if (!side || domain->use_empty() ||
      !llvm::all_of(domain->getUsers(), [&](Operation *user) {
        return sides.asDomain(user) || user->hasTrait<OpTrait::IsTerminator>();
      }))
    return;
  OpBuilder builder(domain.getContext());
  builder.setInsertionPointAfter(domain);
  const DialectBuilder &dialect = semantics.getBuilder(domain);
  Operation *tuple =
      dialect.createTuple(builder, domain.getLoc(), domain.getResult());
  Operation *element =
      dialect.createTupleElement(builder, tuple->getResult(0), 0);
  domain.getResult().replaceAllUsesExcept(element->getResult(0), tuple);
  Attribute layouts = getLayouts(domain, semantics);
  setLayouts(tuple, layouts);
  setLayouts(element, layouts);
  sides.set(element, side);
}

static void bypass(DomainOp domain) {
  // What had to run before the domain must run before its users.
  if (!domain.getAfter().empty())
    for (Operation *user :
         SetVector<Operation *>(llvm::from_range, domain->getUsers()))
      if (isa<HloOpInterface>(user))
        addControlOperands(user, domain.getAfter());
  domain.replaceAllUsesWith(domain.getOperand());
  domain.erase();
}

namespace {
struct RemovePass final : mhlo_ext::impl::XlaDomainRemovePassBase<RemovePass> {
  using XlaDomainRemovePassBase::XlaDomainRemovePassBase;

  void runOnOperation() override {
    Operation *root = getOperation();
    Attribute parsed = parseDomainKind(kind, root);
    bool mayHoldTuples = Semantics::mayHoldTuples(root);
    if (!parsed || failed(forEachFunction(root, [&](Operation *function,
                                                    Semantics &semantics) {
          return removeDomains(function, parsed, mayHoldTuples, semantics);
        })))
      signalPassFailure();
  }

  LogicalResult removeDomains(Operation *root, Attribute parsed,
                              bool mayHoldTuples, Semantics &semantics) {
    if (kind == kShardingKind && failed(reshardRebuiltOps(root, semantics)))
      return failure();
    std::unique_ptr<Sides> sides = Sides::create(root, parsed, semantics);
    if (!sides)
      return failure();
    std::vector<DomainRegion> regions = findDomainRegions(root, *sides);
    for (const DomainRegion &region : regions)
      if (failed(region.verify()))
        return failure();

    for (const DomainRegion &region : regions) {
      bool isFenced = !region.entries.empty() || !region.exits.empty();
      if (Attribute side =
              isFenced ? region.getSide() : findCommonSide(region, *sides))
        sides->normalize(region, side);
      if (region.ops.empty() && mayHoldTuples)
        for (DomainOp domain : region.entries)
          keepSideOfEmptyRegion(domain, *sides, semantics);
    }
    SmallVector<DomainOp, 0> domains;
    for (const DomainRegion &region : regions)
      domains.append(region.entries);
    if (!domains.empty())
      restoreConstants(root, *sides);
    llvm::for_each(domains, bypass);
    numRemoved += domains.size();
    return success();
  }
};
} // namespace
