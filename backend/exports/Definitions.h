// Definitions.h: defines the names that the types of a module's exports use.
//
//   typedef struct { double x, y; } point;      `point[n]` needs the layout of `point`
//
// It records what is there, and judges nothing: metadata/Types.h decides what R can use.
#pragma once

#include "metadata/Exports.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"

namespace rcc {

/// A type as the records give it: as written, without a top-level qualifier.
std::string spell(const clang::ASTContext &Context, clang::QualType Type);

class TypeDefiner {
public:
  TypeDefiner(clang::ASTContext &Context, std::vector<Definition> &Definitions)
      : Context(Context), Definitions(Definitions) {}

  /// Adds what `Type` needs and is not there yet, each definition after those that it uses.
  void add(clang::QualType Type);

  /// The struct that was defined under `Name`, or null.
  const clang::RecordDecl *structNamed(llvm::StringRef Name) const;

private:
  void addEnumerators(const clang::Stmt &Size);
  void define(const std::string &Name, clang::QualType Type);
  std::optional<Definition> describe(clang::QualType Type);
  Definition describeLanes(clang::QualType Type);
  Definition describeEnum(const clang::EnumDecl &Enum);
  Definition describeRecord(const clang::RecordDecl &Record);

  clang::ASTContext &Context;
  std::vector<Definition> &Definitions;
  llvm::StringMap<clang::QualType> Meanings;
};

} // namespace rcc
