//===- Verify.cpp - The xla-domain-verify pass ----------------------------===//

#include "lib/Transforms/Domain/Sides.h"
#include "mhlo_ext/Transforms/Passes.h"

namespace mlir::mhlo_ext {
#define GEN_PASS_DEF_XLADOMAINVERIFYPASS
#include "mhlo_ext/Passes.h.inc"
} // namespace mlir::mhlo_ext

using namespace mlir;
using namespace mlir::mhlo_ext;

namespace {
struct VerifyPass final : mhlo_ext::impl::XlaDomainVerifyPassBase<VerifyPass> {
  using XlaDomainVerifyPassBase::XlaDomainVerifyPassBase;

  void runOnOperation() override {
    Operation *root = getOperation();
    SetVector<Attribute> kinds;
    if (kind.empty())
      root->walk([&](DomainOp domain) { kinds.insert(domain.getKind()); });
    else
      kinds.insert(parseDomainKind(kind, root));
    for (Attribute each : kinds) {
      FailureOr<std::vector<DomainRegion>> regions =
          findDomainRegions(root, each);
      if (failed(regions))
        return signalPassFailure();
      for (const DomainRegion &region : *regions)
        if (failed(region.verify()))
          signalPassFailure();
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
