// Types.h: recognises what rt_headers/ declares, and sorts types by how they are passed.
#pragma once

#include "clang/AST/Decl.h"

namespace rcc {

/// What RCC_KERNEL, RCC_UNIFORM and RCC_UNCHECKED attach to a declaration.
constexpr llvm::StringLiteral KernelMark = "rcc.kernel";
constexpr llvm::StringLiteral UniformMark = "rcc.uniform";
constexpr llvm::StringLiteral UncheckedMark = "rcc.unchecked";

bool hasMark(const clang::Decl &Declaration, llvm::StringRef Mark);

/// Whether the type is spelt with the typedef `Name`.
bool isTypedef(clang::QualType Type, llvm::StringRef Name);

/// Whether the type is `struct Name`, however it is spelt.
bool isStruct(clang::QualType Type, llvm::StringRef Name);

/// A pointer, or a real number of at most 64 bits. It fits one argument cell, and any ABI passes
/// it as it is. Entry points take every other type by address.
bool isDirect(const clang::ASTContext &Context, clang::QualType Type);

/// Whether the implicit headers declare it.
bool isFromRuntime(const clang::Decl &Declaration);
bool isFromRuntime(const clang::SourceManager &Sources, clang::SourceLocation Place);

/// Whether it is written in the file, or in a header that is neither implicit nor the system's.
bool isUsersOwn(const clang::Decl &Declaration);

/// A function that the implicit headers declare.
clang::FunctionDecl &runtimeFunction(clang::ASTContext &Context, llvm::StringRef Name);

} // namespace rcc
