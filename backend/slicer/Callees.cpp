#include "backend/slicer/Callees.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// glibc's __errno_location() and pthread_self() are `const` too, but differ between threads.
bool calculates(const FunctionDecl &Function) {
  return !Function.param_empty() && !Function.getReturnType()->isPointerType() &&
         llvm::none_of(Function.parameters(),
                       [](const ParmVarDecl *Each) { return Each->getType()->isPointerType(); });
}

} // namespace

Callee classify(const FunctionDecl &Function) {
  const auto *Label = Function.getAttr<AsmLabelAttr>();
  StringRef Symbol = Label ? Label->getLabel() : Function.getName();
  if (Symbol.starts_with("rcc_launch_"))
    return Callee::Launch;
  if (const FunctionDecl *Definition = Function.getDefinition())
    return Definition->doesThisDeclarationHaveABody() && !Definition->isWeak() &&
                   !Definition->isVariadic() && !Definition->isMultiVersion()
               ? Callee::Defined
               : Callee::Unknown;
  if (Symbol.starts_with("Rf_") || Symbol.starts_with("R_"))
    return Callee::NeedsR;

  const Builtin::Context &Builtins = Function.getASTContext().BuiltinInfo;
  unsigned ID = Function.getBuiltinID();
  if (ID != 0 && (Builtins.isConst(ID) || Builtins.isConstWithoutErrnoAndExceptions(ID) ||
                  Builtins.isConstWithoutExceptions(ID)))
    return Callee::Pure;
  // These two are kept from being builtins, so that they are not merged into sincos().
  if (Symbol == "sin" || Symbol == "cos" || (Function.hasAttr<ConstAttr>() && calculates(Function)))
    return Callee::Pure;
  Symbol.consume_front("__builtin_");
  bool Copies = Symbol == "memcpy" || Symbol == "memmove" || Symbol == "memset";
  return ID != 0 && Copies ? Callee::Copies : Callee::Unknown;
}

} // namespace rcc::slicer
