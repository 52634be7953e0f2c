//===- Version.h - The version of this project ------------------*- C++ -*-===//

#ifndef MHLO_EXT_VERSION_H
#define MHLO_EXT_VERSION_H

#define MHLO_EXT_VERSION "0.1.0"

#endif // MHLO_EXT_VERSION_H
