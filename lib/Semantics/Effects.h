//===- Effects.h - Which ops have effects, callees included -----*- C++ -*-===//

#ifndef MHLO_EXT_LIB_SEMANTICS_EFFECTS_H
#define MHLO_EXT_LIB_SEMANTICS_EFFECTS_H

#include "lib/Semantics/Semantics.h"

namespace mlir::mhlo_ext {

class Effects {
public:
  /// Looks only at the functions inside `root`; a call to any other may have
  /// any effect.
  Effects(Operation *root, Semantics &semantics);

  /// Whether the op must keep its order with others of which this holds.
  bool isOrdered(Operation *op);
  /// Whether nothing would be lost with the op.
  bool isDead(Operation *op);

private:
  /// Leaves out the effects of the functions that it calls, and lists those.
  bool hasOwnEffects(Operation *op, SmallVectorImpl<Operation *> &callees);

  Semantics &semantics;
  Operation *root;
  DenseSet<Operation *> orderedFunctions;
};

} // namespace mlir::mhlo_ext

#endif // MHLO_EXT_LIB_SEMANTICS_EFFECTS_H
