//===- Isolate.cpp - The xla-domain-isolate pass --------------------------===//

#include "lib/IR/OpSupport.h"
#include "lib/IR/ValueMap.h"
#include "lib/Semantics/ValueLayouts.h"
#include "lib/Transforms/Batches.h"
#include "lib/Transforms/Domain/BoundaryReport.h"
#include "lib/Transforms/Domain/Constants.h"
#include "mhlo_ext/Transforms/Passes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLADOMAINISOLATEPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
/// A domain's operand and its two sides.
using DomainKey = std::tuple<Value, Attribute, Attribute>;

/// Keeps like domains of neighbouring ops together, as ValueMap does.
struct DomainKeyInfo : DenseMapInfo<DomainKey> {
  static unsigned getHashValue(const DomainKey &key) {
    auto [operand, operandSide, userSide] = key;
    return ValueAddressInfo::getHashValue(operand) +
           llvm::hash_combine(operandSide, userSide);
  }
};

class Isolator {
public:
  Isolator(Sides &sides, Semantics &semantics)
      : sides(sides), semantics(semantics) {}

  /// Returns how many domains it made.
  unsigned run(Operation *root);

private:
  /// What lies behind the domains that a value came through.
  struct Origin {
    Value source;
    /// The last of them that is of this kind.
    DomainOp fence;
    /// The value, or the first behind it that no domain of this kind gave.
    Value unfenced;
  };

  Origin trace(Value value);
  void isolate(OpOperand &use);
  DomainOp getDomain(Value operand, Attribute operandSide, Attribute userSide);
  void placeAfterDefinition(DomainOp domain);

  Sides &sides;
  Semantics &semantics;
  DenseMap<Operation *, Origin> origins;
  /// With whether each has been put behind its operand.
  DenseMap<DomainKey, llvm::PointerIntPair<Operation *, 1, bool>, DomainKeyInfo>
      domains;
  /// The last domain put behind an op, or at the start of a block.
  DenseMap<void *, Operation *> lastPlaced;
  unsigned numMade = 0;
};
} // namespace

Isolator::Origin Isolator::trace(Value value) {
  SmallVector<DomainOp> path;
  Origin origin{value, nullptr, value};
  while (auto domain = origin.source.getDefiningOp<DomainOp>()) {
    if (auto known = origins.find(domain); known != origins.end()) {
      origin = known->second;
      break;
    }
    // Entered now, so that a cycle in a graph region ends the walk.
    origins[domain] = origin;
    path.push_back(domain);
    origin.source = origin.unfenced = domain.getOperand();
  }
  for (DomainOp domain : llvm::reverse(path)) {
    if (sides.asDomain(domain))
      origin.fence = domain;
    else
      origin.unfenced = domain;
    origins[domain] = origin;
  }
  return origin;
}

/// There it comes before every use, in whichever region.
void Isolator::placeAfterDefinition(DomainOp domain) {
  Value operand = domain.getOperand();
  Operation *producer = operand.getDefiningOp();
  Block *block = operand.getParentBlock();
  Operation *&last =
      lastPlaced[producer ? static_cast<void *>(producer) : block];
  if (last || producer)
    domain->moveAfter(last ? last : producer);
  else if (domain != &block->front())
    domain->moveBefore(&block->front());
  last = domain;
}

DomainOp Isolator::getDomain(Value operand, Attribute operandSide,
                             Attribute userSide) {
  auto &entry = domains[{operand, operandSide, userSide}];
  auto domain = cast_if_present<DomainOp>(entry.getPointer());
  if (!domain) {
    auto builder = OpBuilder::atBlockBegin(operand.getParentBlock());
    domain = DomainOp::create(builder, operand.getLoc(), operand,
                              sides.getKind(), operandSide, userSide);
    setLayouts(domain, getLayouts(operand, semantics));
    ++numMade;
  }
  if (!entry.getInt())
    placeAfterDefinition(domain);
  entry = {domain, true};
  return domain;
}

void Isolator::isolate(OpOperand &use) {
  Origin origin = trace(use.get());
  Attribute sourceSide = sides.get(origin.source);
  bool mustFence =
      sourceSide && isFoldedConstant(origin.source.getDefiningOp());
  bool isReturned = use.getOwner()->hasTrait<OpTrait::IsTerminator>();
  if (isReturned && (!mustFence || origin.fence))
    return;
  Attribute userSide = isReturned ? Attribute() : sides.get(use);
  if (sourceSide == userSide && (!mustFence || origin.fence))
    return;
  if (origin.fence) {
    Attribute arrived = sides.getRecorded(origin.fence.getUserSideAttr());
    if (arrived == userSide)
      return;
    // Behind a domain of another kind, the fence cannot be left aside.
    if (DomainOp hidden = trace(origin.unfenced).fence)
      sourceSide = sides.getRecorded(hidden.getUserSideAttr());
  }
  use.set(getDomain(origin.unfenced, sourceSide, userSide));
}

unsigned Isolator::run(Operation *root) {
  SmallVector<Operation *> users;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    // Most of a compiled module is fusions without a sharding.
    if (op->getNumRegions() && isa<FunctionOpInterface>(op) &&
        !sides.mayHaveSides(op))
      return WalkResult::skip();
    if (DomainOp domain = sides.asDomain(op);
        domain && domain.getAfter().empty())
      domains.try_emplace({domain.getOperand(),
                           sides.getRecorded(domain.getOperandSideAttr()),
                           sides.getRecorded(domain.getUserSideAttr())},
                          domain, false);
    if (op != root && !isa<DomainOp>(op))
      users.push_back(op);
    return WalkResult::advance();
  });
  for (Operation *op : users)
    for (OpOperand &use : getDataUses(op))
      isolate(use);
  return numMade;
}

namespace {
struct IsolatePass final
    : mhlo_ext::impl::XlaDomainIsolatePassBase<IsolatePass> {
  using XlaDomainIsolatePassBase::XlaDomainIsolatePassBase;

  void runOnOperation() override {
    Operation *root = getOperation();
    Attribute parsed = parseDomainKind(kind, root);
    auto isolate = [&](Operation *function, Semantics &semantics) {
      std::unique_ptr<Sides> sides = Sides::create(function, parsed, semantics);
      if (sides)
        numDomains += Isolator(*sides, semantics).run(function);
      return success(sides != nullptr);
    };
    if (!parsed || failed(forEachFunction(root, isolate)))
      return signalPassFailure();
    Semantics semantics;
    if (!report.empty() &&
        failed(writeBoundaryReport(
            root, StringRef(report),
            findBoundaries(root, semantics, /*withUnfenced=*/false))))
      signalPassFailure();
  }
};
} // namespace
