//===- Ops.cpp - Ops for the values of any dialect ------------------------===//

#include "mhlo_ext/IR/Ops.h"

#include "lib/IR/OpChecks.h"
#include "lib/IR/OpSupport.h"

#include "mhlo_ext/AttrInterfaces.cpp.inc"
#include "mhlo_ext/OpInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "mhlo_ext/Ops.cpp.inc"
