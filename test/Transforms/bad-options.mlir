// RUN: not mhlo-ext-opt %s -xla-layout-assign=row-major=dto 2>&1 | FileCheck %s --check-prefix=OPCODE
// RUN: not mhlo-ext-opt %s -xla-optimize=row-major=dot,dto 2>&1 | FileCheck %s --check-prefix=OPCODE
// OPCODE: bad-options.mlir:{{[0-9]+}}:{{[0-9]+}}: error: row-major names 'dto', which is no op

// RUN: not mhlo-ext-opt %s -xla-layout-assign=conv=bogus 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s -xla-layout-assign=algorithm=bogus 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s -xla-memory-schedule=algorithm=bogus 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s -xla-optimize=schedule-algorithm=bogus 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s -xla-optimize=bogus 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s '-xla-domain-isolate=kind=#bogus' 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s '-xla-domain-verify=kind=#bogus' 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not mhlo-ext-opt %s '-xla-domain-remove=kind=#bogus' 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: bogus

func.func @main() {
  return
}
