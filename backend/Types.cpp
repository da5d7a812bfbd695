#include "backend/Types.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace rcc {

bool hasMark(const Decl &Declaration, StringRef Mark) {
  return llvm::any_of(Declaration.specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr *Note) { return Note->getAnnotation() == Mark; });
}

bool isTypedef(QualType Type, StringRef Name) {
  const auto *Alias = Type->getAs<TypedefType>();
  return Alias && Alias->getDecl()->getName() == Name;
}

bool isStruct(QualType Type, StringRef Name) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && Record->getName() == Name && isFromRuntime(*Record);
}

bool isDirect(const ASTContext &Context, QualType Type) {
  return Type->isPointerType() || (Type->isRealType() && !Type->isBitIntType() &&
                                   !Type->isIncompleteType() && Context.getTypeSize(Type) <= 64);
}

bool isFromRuntime(const SourceManager &Sources, SourceLocation Place) {
  FileID Outermost;
  for (SourceLocation At = Place; At.isValid(); At = Sources.getIncludeLoc(Outermost))
    Outermost = Sources.getFileID(Sources.getExpansionLoc(At));
  return Outermost != Sources.getMainFileID();
}

bool isFromRuntime(const Decl &Declaration) {
  return isFromRuntime(Declaration.getASTContext().getSourceManager(), Declaration.getLocation());
}

bool isUsersOwn(const Decl &Declaration) {
  return !Declaration.isImplicit() && !isFromRuntime(Declaration) &&
         !Declaration.getASTContext().getSourceManager().isInSystemHeader(
             Declaration.getLocation());
}

FunctionDecl &runtimeFunction(ASTContext &Context, StringRef Name) {
  return *Context.getTranslationUnitDecl()
              ->lookup(&Context.Idents.get(Name))
              .find_first<FunctionDecl>();
}

} // namespace rcc
