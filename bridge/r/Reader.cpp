#include "bridge/r/Reader.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

/// Deeper code stays with the interpreter, so that no walk over a tree runs out of stack.
constexpr int DeepestNesting = 400, DeepestArgument = 32;
/// LLVM needs some ten seconds for a body of this many calls, names and constants.
constexpr int MostNodes = 40000;

/// By rcc_type.
constexpr std::array<SEXPTYPE, RCC_LIST + 1> TypesInR = {NILSXP,  LGLSXP, INTSXP, REALSXP,
                                                         CPLXSXP, RAWSXP, STRSXP, VECSXP};

std::string nameOf(SEXP Symbol) { return Symbol == R_NilValue ? "" : CHAR(PRINTNAME(Symbol)); }

Reason nestedTooDeeply() { return {why::NestedTooDeeply, std::to_string(DeepestNesting)}; }

/// Takes the nodes of `Code` from `NodesLeft`. False as soon as those, or the levels, run out.
bool fits(SEXP Code, int LevelsLeft, int &NodesLeft) {
  if (LevelsLeft < 0 || --NodesLeft < 0)
    return false;
  for (SEXP Cell = Code; TYPEOF(Cell) == LANGSXP || TYPEOF(Cell) == LISTSXP; Cell = CDR(Cell)) {
    const bool IsFunctionName = TYPEOF(Cell) == LANGSXP && Rf_isSymbol(CAR(Cell));
    if (!IsFunctionName && !fits(CAR(Cell), LevelsLeft - 1, NodesLeft))
      return false;
  }
  return true;
}

bool isJump(SEXP Code) {
  return TYPEOF(Code) == LANGSXP && Rf_isSymbol(CAR(Code)) &&
         (nameOf(CAR(Code)) == "break" || nameOf(CAR(Code)) == "next");
}

/// The first `break` or `next` in it that is not another function's; or null.
SEXP jumpIn(SEXP Code) {
  if (TYPEOF(Code) != LANGSXP || CAR(Code) == R_FunctionSymbol)
    return nullptr;
  SEXP Found = isJump(Code) ? Code : nullptr;
  for (SEXP Cell = Code; Cell != R_NilValue && !Found; Cell = CDR(Cell))
    Found = jumpIn(CAR(Cell));
  return Found;
}

/// No one would know of a jump inside a call that has not been read.
Reason whyJumpIsHidden(const Node &Body) {
  Reason Why;
  forEachNode(Body, [&](const Node &N) {
    if (SEXP Jump = N.Is == Form::Foreign ? jumpIn(sourceOf(N)) : nullptr)
      Why = {why::MisplacedJump, nameOf(CAR(Jump))};
  });
  return Why;
}

std::unique_ptr<Node> read(SEXP Code, int Depth);

void readArguments(Node &Parent, SEXP List, int Depth) {
  for (; List != R_NilValue; List = CDR(List))
    Parent.Arguments.push_back({nameOf(TAG(List)), read(CAR(List), Depth + 1)});
}

void readLiteral(Node &N, SEXP Formals, SEXP Body, int Depth) {
  N.Is = Form::Literal;
  readArguments(N, Formals, Depth);
  N.Arguments.push_back({"", read(Body, Depth + 1)});
}

void readCall(Node &N, SEXP Call, int Depth) {
  SEXP Head = CAR(Call);
  if (Head == R_FunctionSymbol && Rf_length(Call) >= 3 && Rf_isList(CADR(Call)))
    return readLiteral(N, CADR(Call), CADDR(Call), Depth);
  if (isJump(Head) && CDR(Call) == R_NilValue) // `break()` never gets as far as calling anything.
    return readCall(N, Head, Depth);
  if (TYPEOF(Head) == LANGSXP && CAR(Head) == R_DoubleColonSymbol && Rf_length(Head) == 3 &&
      Rf_isSymbol(CADR(Head)) && Rf_isSymbol(CADDR(Head))) {
    N.Package = nameOf(CADR(Head));
    Head = CADDR(Head);
  }
  if (!Rf_isSymbol(Head) || Head == R_MissingArg) {
    N.WhyCallback = why::CallsNameless;
    return;
  }
  N.Is = Form::Call;
  N.Name = nameOf(Head);
  readArguments(N, CDR(Call), Depth);
  bool Assigns = N.Name == "<-" || N.Name == "=" || N.Name == "<<-";
  if (Assigns && N.size() == 2 && N[0].Is == Form::String && !N[0].Name.empty()) // "f" <- ...
    N.Arguments[0].Value = read(Rf_install(N[0].Name.c_str()), Depth + 1);
}

std::unique_ptr<Node> read(SEXP Code, int Depth) {
  auto N = std::make_unique<Node>();
  N->Source = Code;
  if (Depth > DeepestNesting) {
    N->WhyCallback = nestedTooDeeply();
  } else if (TYPEOF(Code) == LANGSXP) {
    readCall(*N, Code, Depth);
  } else if (TYPEOF(Code) == SYMSXP) {
    N->Is = Code == R_MissingArg ? Form::Empty : Form::Symbol;
    N->Name = nameOf(Code);
  } else if (const char *Text = plainText(Code)) {
    N->Is = Form::String;
    N->Name = Text;
  } else if (Code == R_NilValue || Rf_isVectorAtomic(Code)) {
    bool IsNumber = Code != R_NilValue && XLENGTH(Code) == 1 && !hasAttributes(Code);
    N->Is = Form::Constant;
    N->Type = IsNumber || Code == R_NilValue ? typeOf(Code) : RCC_UNBOUND;
    N->Number = N->Type > RCC_NULL ? firstNumber(Code) : 0;
  } else {
    N->WhyCallback = why::EmbedsObject;
  }
  return N;
}

} // namespace

Reason whyTooLarge(SEXP Body) {
  int NodesLeft = MostNodes;
  if (fits(Body, DeepestNesting - 1, NodesLeft))
    return {};
  return NodesLeft < 0 ? Reason(why::TooManyNodes, std::to_string(MostNodes)) : nestedTooDeeply();
}

std::unique_ptr<Node> readFunction(SEXP Formals, SEXP Body) {
  auto Literal = std::make_unique<Node>();
  Reason Why = whyTooLarge(Body);
  readLiteral(*Literal, Formals, Why ? R_NilValue : Body, 0);
  Why = Why ? Why : whyJumpIsHidden(Literal->last());
  if (Why)
    *Literal->Arguments.back().Value = {.Source = Body, .WhyCallback = std::move(Why)};
  return Literal;
}

std::vector<Argument> readArgumentsOf(SEXP Call) { return readPartsOf(CDR(Call)); }

std::vector<Argument> readPartsOf(SEXP Call) {
  Node Holder;
  readArguments(Holder, Call, DeepestNesting - DeepestArgument);
  return std::move(Holder.Arguments);
}

const char *plainText(SEXP Value) {
  if (TYPEOF(Value) != STRSXP || ALTREP(Value) || XLENGTH(Value) != 1 || hasAttributes(Value))
    return nullptr;
  SEXP Text = STRING_ELT(Value, 0);
  return Text != NA_STRING && llvm::isASCII(CHAR(Text)) ? CHAR(Text) : nullptr;
}

rcc_type typeOf(SEXP Value) {
  rcc_type Type = atomicTypeOf(Value);
  return Type <= RCC_DOUBLE ? Type : RCC_UNBOUND;
}

rcc_type atomicTypeOf(SEXP Value) {
  auto Type = llvm::find(TypesInR, static_cast<SEXPTYPE>(TYPEOF(Value))) - TypesInR.begin();
  return Type < RCC_LIST ? static_cast<rcc_type>(Type) : RCC_UNBOUND;
}

SEXPTYPE sexpTypeOf(rcc_index Type) { return TypesInR[Type]; }

SEXP labelsOf(SEXP Value, bool MayHaveOthers) {
  static SEXP SourceReference = Rf_install("srcref");
  SEXP Labels = R_NilValue;
  bool IsArray = false, HasNames = false;
  const bool AreUnderstood = allAttributes(Value, [&](SEXP Name, SEXP Attribute) {
    HasNames |= Name == R_NamesSymbol;
    IsArray |= Name == R_DimSymbol;
    if (Name == R_NamesSymbol || Name == R_DimNamesSymbol) {
      Labels = Attribute;
      return true;
    }
    return Name == R_DimSymbol ? !hasAttributes(Attribute)
                               : MayHaveOthers && Name != SourceReference;
  });
  return !AreUnderstood || (IsArray && HasNames) ? nullptr : Labels;
}

bool hasPlainLabels(SEXP Value, bool MayHaveOthers) {
  SEXP Labels = labelsOf(Value, MayHaveOthers);
  if (!Labels || Labels == R_NilValue)
    return Labels != nullptr;
  if (XLENGTH(Value) == 0 || hasAttributes(Labels))
    return false;
  return TYPEOF(Labels) != VECSXP ||
         (XLENGTH(Labels) == 2 &&
          (VECTOR_ELT(Labels, 0) != R_NilValue || VECTOR_ELT(Labels, 1) != R_NilValue));
}

double firstNumber(SEXP Vector) {
  if (TYPEOF(Vector) == REALSXP)
    return REAL_ELT(Vector, 0);
  int Number = TYPEOF(Vector) == INTSXP ? INTEGER_ELT(Vector, 0) : LOGICAL_ELT(Vector, 0);
  return Number == NA_INTEGER ? NA_REAL : Number;
}

} // namespace rcc
