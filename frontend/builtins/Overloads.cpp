// Overloads.cpp: lists the rows that take more than real vectors and matrices.
//
// A row is written for those alone unless it is named here, so a new row cannot be wrong for
// arguments that its author did not think of.
#include "frontend/lower/Overloads.h"

#include "frontend/builtins/Kinds.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

struct Overload {
  rcc_type Kind;
  std::string_view Names;
  LowerFunction *Lower = nullptr; ///< Null if the row's own is right.
};

/// These only move elements about or ask about the whole, so the kind of element does not matter.
constexpr std::string_view AnyKind =
    "[ [[ c list unlist rep rep.int rep_len rev append replace head tail sample as.vector unname "
    "unclass invisible matrix array t drop length seq_along dim nrow ncol NROW NCOL names dimnames "
    "rownames colnames is.null is.logical is.integer is.double is.numeric is.complex is.character "
    "is.raw is.list is.function is.environment is.object is.atomic is.matrix is.array is.vector "
    "is.factor is.data.frame sapply vapply lapply mapply Map Filter Reduce apply";

/// These work element by element, ignore dimensions, or know about them.
constexpr std::string_view AnyRank =
    "+ - * / ^ %% %/% < <= > >= == != & | ! xor ifelse abs sqrt sign exp expm1 log log1p log2 "
    "log10 "
    "sin cos tan asin acos atan sinh cosh tanh gamma lgamma digamma floor ceiling trunc round Re "
    "Im "
    "Mod Conj is.na is.nan is.finite is.infinite sum prod min max range any all anyNA mean sd "
    "cumsum cumprod which.min which.max tabulate match %in% .match as.numeric as.double as.integer "
    "as.logical as.complex as.raw as.character as.vector paste paste0 nchar substr c list unlist "
    "rep unname unclass invisible matrix array drop [ [[ : seq_len seq_along length dim nrow ncol "
    "NROW NCOL names dimnames rownames colnames is.null is.logical is.integer is.double is.numeric "
    "is.complex is.character is.list is.function is.atomic is.matrix is.array is.vector isTRUE "
    "isFALSE apply sapply vapply lapply .require";

constexpr Overload Overloads[] = {
    {RCC_COMPLEX, "+ - * / ^", lowerComplexArithmetic},
    {RCC_COMPLEX, "== !=", lowerComplexCompare},
    {RCC_COMPLEX, "Re Im Mod Arg Conj abs is.na is.finite", lowerComplexPart},
    {RCC_COMPLEX, "exp log sqrt sin cos", lowerComplexMaths},
    {RCC_COMPLEX, "sum", lowerComplexSum},
    {RCC_COMPLEX, "as.complex anyNA diff"},

    {RCC_STRING, "== != < <= > >=", lowerStringCompare},
    {RCC_STRING, ".match", lowerStringMatch},
    {RCC_STRING, "ifelse", lowerStringIfElse},
    {RCC_STRING, "is.na anyNA match %in% is.element duplicated unique union setdiff intersect"},
    {RCC_STRING, "as.character paste paste0 nchar nzchar substr substring utf8ToInt charToRaw"},

    {RCC_RAW, "== != < <= > >= as.integer as.numeric as.double as.logical", lowerRawAsIntegers},
    {RCC_RAW, "& | !", lowerRawLogic},
    {RCC_RAW, "as.raw xor"},

    {RCC_LIST, "[ [[ c append unlist list length seq_along invisible is.null is.list sapply vapply "
               "lapply mapply Map Reduce Filter"},
};

bool mentions(std::string_view Names, std::string_view Name) {
  return llvm::is_contained(llvm::split(Names, ' '), llvm::StringRef(Name));
}

const Overload *findOverload(const Builtin &Row, rcc_type Kind) {
  const Overload *Found = llvm::find_if(Overloads, [&](const Overload &Each) {
    return Each.Kind == Kind && mentions(Each.Names, Row.Name);
  });
  return Found == std::end(Overloads) ? nullptr : Found;
}

bool takesAsItIs(const Builtin &Row, rcc_type Kind) {
  return Kind <= RCC_DOUBLE || (Kind != RCC_LIST && mentions(AnyKind, Row.Name));
}

} // namespace

bool takes(const Builtin &Row, rcc_type Kind) {
  return takesAsItIs(Row, Kind) || findOverload(Row, Kind);
}

LowerFunction *overloadOf(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals) {
  LowerFunction *Chosen = nullptr;
  for (Actual &Given : Actuals) {
    Value &V = Given.Known;
    if (!V.Size.Extents.empty() && !mentions(AnyRank, Row.Name))
      L.giveUp({why::PassesArray, Row.Name});
    rcc_type Kind = V.Is == Value::String  ? RCC_STRING
                    : V.Is == Value::Array ? V.widestType()
                                           : RCC_NULL;
    if (takesAsItIs(Row, Kind))
      continue;
    if (const Overload *Found = findOverload(Row, Kind))
      Chosen = Chosen ? Chosen : Found->Lower;
    else if (Kind == RCC_COMPLEX && !V.Tag.constant())
      V = requireNumbers(L, V);
    else if (V.Is == Value::Array) // A string whose text is known may be an option.
      L.giveUp({why::PassesKind, Row.Name, describe(Kind)});
  }
  return Chosen ? Chosen : Row.Lower;
}

} // namespace rcc
