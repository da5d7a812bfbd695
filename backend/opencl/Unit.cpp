#include "backend/opencl/Unit.h"

#include "backend/Types.h"
#include "backend/opencl/Printer.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace rcc::opencl {
namespace {

constexpr llvm::StringLiteral Maths[] = {
    "sqrt",   "fabs",  "floor",    "ceil",    "trunc",     "round",       "rint",
    "fmin",   "fmax",  "copysign", "fma",     "exp",       "exp2",        "exp10",
    "expm1",  "log",   "log2",     "log10",   "log1p",     "sin",         "cos",
    "tan",    "asin",  "acos",     "atan",    "sinh",      "cosh",        "tanh",
    "asinh",  "acosh", "atanh",    "erf",     "erfc",      "cbrt",        "pow",
    "atan2",  "hypot", "fmod",     "fdim",    "remainder", "isnan",       "tgamma",
    "lgamma", "isinf", "abs",      "signbit", "isfinite",  "isunordered", "ldexp"};

/// OpenCL's keywords, types and macros, and the functions that a program calls.
bool isReserved(StringRef Name) {
  static const llvm::Regex Words(
      "^(kernel|global|local|constant|private|generic|pipe|true|false|barrier|vec_step|NULL|NAN|"
      "INFINITY|MAXFLOAT|(read|write)_(only|write)|image[123]d.*_t|"
      "(size|ptrdiff|u?intptr|sampler|event|queue)_t|"
      "(bool|half|float|double|u?(char|short|int|long))[0-9]*|"
      "(cl|CL|CLK|M|FP|FLT|DBL|HALF|HUGE|[SU]?CHAR|U?SHRT|U?INT|U?LONG|as|convert|atom|atomic|get)_"
      ".*)$");
  return Words.match(Name) || llvm::is_contained(Maths, Name);
}

StringRef nameOfNumber(const ASTContext &Context, QualType Type, Needs &User) {
  const auto Rank = static_cast<unsigned>(llvm::Log2_64(Context.getTypeSize(Type) / 8));
  constexpr llvm::StringLiteral Signed[] = {"char", "short", "int", "long"},
                                Unsigned[] = {"uchar", "ushort", "uint", "ulong"},
                                Real[] = {"", "half", "float", "double"};
  if (Type->isBooleanType())
    return "bool";
  if (Rank >= std::size(Real) || Type->isBitIntType() || Type->isBFloat16Type())
    return "";
  if (Type->isIntegerType())
    return (Type->isSignedIntegerOrEnumerationType() ? Signed : Unsigned)[Rank];
  User.Traits |= Rank == 1 ? device::Halves : Rank == 3 ? device::Doubles : 0;
  return Real[Rank];
}

/// A device lays a struct out as if there were no attributes.
bool hasNaturalLayout(const ASTContext &Context, const RecordDecl &Record) {
  std::uint64_t End = 0, Alignment = 8;
  for (const FieldDecl *Field : Record.fields()) {
    const TypeInfo Bits = Context.getTypeInfo(Field->getType().getCanonicalType());
    const std::uint64_t Start = Record.isUnion() ? 0 : llvm::alignTo(End, Bits.Align);
    if (Field->isBitField() || Field->getName().empty() || Context.getFieldOffset(Field) != Start)
      return false;
    End = std::max(End, Start + Bits.Width);
    Alignment = std::max<std::uint64_t>(Alignment, Bits.Align);
  }
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  return std::cmp_equal(Context.toBits(Layout.getAlignment()), Alignment) && End > 0;
}

} // namespace

bool isBuiltIn(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  return Variable.hasGlobalStorage() && Variable.getAnyInitializer() && !Type->isPointerType() &&
         Type.isConstant(Variable.getASTContext());
}

bool isExtended(QualType Type) { return Type->isSpecificBuiltinType(BuiltinType::LongDouble); }

bool isTask(QualType Type) {
  return Type->isPointerType() && isStruct(Type->getPointeeType(), "rcc_task");
}

StringRef mathsFunction(StringRef Name) {
  Name = Name == "nearbyint" || Name == "nearbyintf" || Name == "roundeven" ? "rint" : Name;
  for (StringRef Known : Maths)
    if (Name == Known || (Name.ends_with('f') && Name.drop_back() == Known))
      return Known;
  return "";
}

const std::string &Needs::use(const Piece &Other) {
  Traits |= Other.Requires.Traits;
  Variables.insert_range(Other.Requires.Variables);
  Written.insert(Other.Requires.Written.begin(), Other.Requires.Written.end());
  if (Pieces.insert(&Other).second)
    Pieces.insert(Other.Requires.Pieces.begin(), Other.Requires.Pieces.end());
  return Other.Name;
}

// ---- Names

std::string Unit::localName(StringRef Name) const {
  std::string Changed = Name.str();
  if (isReserved(Name))
    while (Context.Idents.find(Changed += '_') != Context.Idents.end()) {
    }
  return Changed;
}

/// OpenCL has hundreds of functions, but none whose name ends in `_` or has a digit after one.
std::string Unit::claim(std::string Name) {
  static const llvm::Regex Safe("^rcc_|_[0-9]");
  if (Safe.match(Name) && !isReserved(Name) && Taken.insert(Name).second)
    return Name;
  for (unsigned Number = 1;; ++Number) {
    std::string Changed = Name + "_" + (Number == 1 ? "" : std::to_string(Number));
    if (Context.Idents.find(Changed) == Context.Idents.end() && Taken.insert(Changed).second)
      return Changed;
  }
}

const std::string &Unit::nameOf(Shared Variable) {
  std::string &Name = SharedNames[Variable];
  if (Name.empty()) {
    Taken.insert(Variable.first->getName()); // A function that passes it on may hide that name.
    Name = claim(Variable.first->getNameAsString());
  }
  return Name;
}

std::vector<std::string> Unit::hiddenArguments(const Needs &Callee, Needs *User) {
  std::vector<std::string> List;
  auto Add = [&](QualType Type, const std::string &Name, Space Into) {
    List.push_back(User ? declare(Type, Name, *User, Into) : Name);
  };
  for (Shared Each : Callee.Variables) {
    QualType Type = Each.first->getType();
    Add(Each.second ? Context.getPointerType(Type) : Type, nameOf(Each), Space::Global);
  }
  if (Callee.Traits & device::GivesUp)
    Add(Context.getPointerType(runtimeType("rcc_device_task")), SelfName.str(), Space::Private);
  return List;
}

// ---- Types

std::string Unit::nameOfLeaf(QualType Type, Needs &User) {
  if (isExtended(Type))
    Type = runtimeType("rcc_extended");
  if (const RecordDecl *Record = Type->getAsRecordDecl(); Record && !Type->isIncompleteType())
    return User.use(record(*Record->getDefinition()));
  if (Type->isVoidType())
    return "void";
  const auto *Vector = Type->getAs<ExtVectorType>();
  QualType Lane = Vector ? Vector->getElementType() : Type;
  const StringRef Name = Lane->isRealType() ? nameOfNumber(Context, Lane, User) : "";
  if (Name.empty() || (Vector && Vector->getNumElements() > 4))
    throw Unsupported{"it uses the type `" + Type.getUnqualifiedType().getAsString() +
                      "`, which OpenCL lacks"};
  return Name.str() + (Vector ? std::to_string(Vector->getNumElements()) : "");
}

std::string Unit::declare(QualType Type, std::string Declarator, Needs &User, Space Into) {
  constexpr llvm::StringLiteral Spaces[] = {"", "__global ", "__constant "};
  Type = Type.getCanonicalType();
  std::string Words;
  if (Type->isPointerType()) {
    Declarator.insert(0, Type.isRestrictQualified() && !Declarator.empty() ? "*restrict " : "*");
    Words = Spaces[static_cast<unsigned>(Into)];
    // Subscripts work out the offsets in an array whose size varies.
    for (Type = Type->getPointeeType(); Type->isVariableArrayType();)
      Type = Context.getAsArrayType(Type)->getElementType();
    if (Type->isArrayType())
      Declarator = "(" + Declarator + ")";
  }
  for (; Type->isArrayType(); Type = Context.getAsArrayType(Type)->getElementType()) {
    if (Type->isVariableArrayType())
      throw Unsupported{"it has a local array whose size varies"};
    const ConstantArrayType *Fixed = Context.getAsConstantArrayType(Type);
    Declarator += "[" + std::to_string(Fixed ? Fixed->getZExtSize() : 1) + "]";
  }
  if (Type->isPointerType())
    throw Unsupported{"it keeps pointers in memory"};
  Words += Type.isConstQualified() ? "const " : "";
  Words += Type.isVolatileQualified() ? "volatile " : "";
  return Words + nameOfLeaf(Type, User) + (Declarator.empty() ? "" : " ") + Declarator;
}

// ---- Pieces

const Piece &Unit::once(const Key &What, llvm::function_ref<Piece()> Write) {
  if (auto Found = Known.find(What); Found != Known.end()) {
    if (!Found->second)
      throw Unsupported{"it calls `" + cast<NamedDecl>(What.Declared)->getNameAsString() +
                        "`, which is recursive"};
    return *Found->second;
  }
  Known[What] = nullptr;
  try {
    Piece New = Write();
    return *(Known[What] = &Pieces.emplace_back(std::move(New)));
  } catch (const Unsupported &) {
    Known.erase(What);
    throw;
  }
}

const Piece &Unit::record(const RecordDecl &Record) {
  return once({&Record, {}}, [&] {
    const TypedefNameDecl *Alias = Record.getTypedefNameForAnonDecl();
    std::string Name = Alias ? Alias->getNameAsString() : Record.getNameAsString();
    Name = Name.empty() ? "unnamed" : Name;
    if (!hasNaturalLayout(Context, Record))
      throw Unsupported{"it uses `" + Name + "`, whose layout would differ on a device"};
    Piece New{Record.getKindName().str() + " " + claim(Name)};
    New.Text = New.Name + " {\n";
    for (const FieldDecl *Field : Record.fields()) {
      if (Field->getType()->isPointerType() && !isFromRuntime(Record))
        throw Unsupported{"it uses `" + Name + "`, which holds a pointer"};
      New.Text +=
          "  " + declare(Field->getType(), localName(Field->getName()), New.Requires) + ";\n";
    }
    New.Text += "};\n";
    return New;
  });
}

const Piece &Unit::function(const FunctionDecl &Function, std::vector<Space> Arguments) {
  return once({&Function, Arguments, Interleaves}, [&] {
    Piece New{claim(Function.getNameAsString())};
    Printer(*this, New).defineFunction(Function, Arguments);
    return New;
  });
}

const Piece &Unit::constant(const VarDecl &Variable) {
  return once({Variable.getCanonicalDecl(), {}}, [&] {
    Taken.insert(Variable.getName()); // Two functions may each have one of this name.
    Piece New{claim(Variable.getNameAsString())};
    Printer(*this, New).defineConstant(*Variable.getInitializingDeclaration());
    return New;
  });
}

const Piece &Unit::verbatim(StringRef Name, StringRef Text, unsigned Traits) {
  const Piece *&Found = Verbatim[Name];
  if (!Found)
    Found = &Pieces.emplace_back(Piece{Name.str(), Text.str(), {.Traits = Traits}});
  return *Found;
}

} // namespace rcc::opencl
