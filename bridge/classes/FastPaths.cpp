// FastPaths.cpp: the table of fast paths.
//
//   for (i in 1:n) rows[[i]] <- data.frame(id = i, x = d[i, "x"])
//
// R's methods for these two calls are hundreds of lines of R, nearly all for other cases. A fast
// path does the common case of one function, and declines any in which R would convert, warn or
// differ between versions. It is reached only where Overrides.h finds none but R's own methods.
#include "bridge/classes/FastPaths.h"

#include "bridge/classes/FastFunctions.h"
#include "bridge/classes/Frames.h"
#include "bridge/classes/Overrides.h"

#include "llvm/ADT/StringMap.h"

namespace rcc::classes {
namespace {

using enum FastPath::Trait;

double Results = 0;

/// The first of these that gives a result.
template <FastFunction *...Functions> SEXP either(const Call &C) {
  SEXP Result = nullptr;
  (void)((Result = Functions(C)) || ...);
  return Result;
}

SEXP arithmetic(const Call &C) {
  if (C.size() != 2 || C.hasNames())
    return nullptr;
  SEXP Result = operateOnTimes(C);
  return Result ? Result : operateOnFrames(C, /*Compares=*/false);
}

SEXP comparison(const Call &C) {
  if (C.size() != 2 || C.hasNames())
    return nullptr;
  SEXP Result = either<compareFactors, compareTimes>(C);
  return Result ? Result : operateOnFrames(C, /*Compares=*/true);
}

constexpr FastFunction *Summary = either<summariseFrame, summariseTimes>;
constexpr FastFunction *AsNumbers = either<numbersOfTimes, numbersOfRow>;

constexpr FastPath Table[] = {
    // Parts
    {"[", subscript, Peeks},
    {"[[", item, Peeks},
    {"head", headOrTail, Shallow | Peeks},
    {"tail", headOrTail, Shallow | Peeks},
    {"rev", reversed, Shallow},
    {"[<-", store},
    {"[[<-", storeItem},
    {"$<-", storeItem},
    {"$", field, Peeks},

    // Data frames
    {"data.frame", dataFrame, MayFail, own::DataFrame},
    {"as.data.frame", asDataFrame, MayFail, own::DataFrame},
    {"cbind", bindColumns, MayFail},
    {"rbind", bindRows},
    {"dim", extent, Peeks},
    {"nrow", extent, Shallow | Peeks},
    {"ncol", extent, Shallow | Peeks},
    {"NROW", extent, Shallow | Peeks},
    {"NCOL", extent, Shallow | Peeks},
    {"rownames", labelsOfFrame, Shallow},
    {"row.names", labelsOfFrame, Shallow},
    {"colnames", labelsOfFrame, Shallow | Peeks},
    {"rownames<-", storeNames},
    {"row.names<-", storeNames},
    {"colnames<-", storeNames},
    {"names<-", storeNames},
    {"as.list", asList, Shallow},
    {"unlist", unlist},
    {"as.matrix", asMatrix},
    {"rowSums", throughMatrix, MayFail},
    {"rowMeans", throughMatrix, MayFail},
    {"colSums", throughMatrix, MayFail},
    {"colMeans", throughMatrix, MayFail},

    // Factors and groups
    {"factor", factor, MayFail, own::Factor},
    {"as.factor", asFactor, MayFail, own::Factor},
    {"droplevels", dropLevels},
    {"levels", levels, Shallow | Peeks},
    {"nlevels", levels, Shallow | Peeks},
    {"cut", cut, MayFail, own::Factor},
    {"match", matchLabels},
    {"%in%", matchLabels},
    {"table", table, MayFail, own::Table},
    {"split", split, MayFail, own::Factor},
    {"unsplit", unsplit, MayFail, own::Factor},
    {"tapply", tapply, MayFail, own::Factor},
    {"ave", ave, MayFail, own::Factor},
    {"order", order},
    {"sort", sort},
    {"unique", unique},
    {"duplicated", unique},

    // Dates and times
    {"as.Date", asDate, 0, own::Date},
    {"difftime", difftime, 0, own::Span},
    {"format", format, MayFail},
    {"strftime", format, MayFail, own::Fields},
    {"weekdays", nameOfDayOrMonth, MayFail, own::Date},
    {"months", nameOfDayOrMonth, MayFail, own::Date},
    {"seq", sequenceOfMonths},
    {"diff", differences},
    {"mean", meanOfTimes, MayFail},
    {"c", combine},
    {"rep", repeat, MayFail},

    // Any of them
    {"length", lengthOf, Peeks},
    {"names", namesOf, Peeks},
    {"class", classOf, Peeks},
    {"is.na", isNa},
    {"as.integer", asInteger},
    {"+", arithmetic},
    {"-", arithmetic},
    {"*", arithmetic},
    {"/", arithmetic},
    {"^", arithmetic},
    {"%%", arithmetic},
    {"%/%", arithmetic},
    {"==", comparison},
    {"!=", comparison},
    {"<", comparison},
    {"<=", comparison},
    {">", comparison},
    {">=", comparison},
    {"sum", Summary, MayFail},
    {"prod", Summary, MayFail},
    {"min", Summary, MayFail},
    {"max", Summary, MayFail},
    {"range", Summary, MayFail},
    {"as.numeric", AsNumbers},
    {"as.double", AsNumbers},
    {"as.character", either<labelsOfFactor, textOfDates>},

    // Only R does these.
    {"merge", nullptr, 0, own::DataFrame},
    {"as.table", nullptr, 0, own::Table},
    {"ordered", nullptr, 0, own::Factor},
    {"interaction", nullptr, 0, own::Factor},
    {"as.POSIXct", nullptr, 0, own::Compact},
    {"as.POSIXlt", nullptr, 0, own::Fields},
    {"as.difftime", nullptr, 0, own::Span},
    {"strptime", nullptr, 0, own::Fields},
    {"quarters", nullptr, 0, own::Date},
    {"julian", nullptr, 0, own::Date},
    {"append", nullptr, Shallow},
    {"inherits", nullptr, Shallow},
    {"setNames", nullptr, Shallow},
    {"typeof", nullptr, Shallow},
    {"unname", nullptr, Shallow},
};

/// Whether `data.frame()` has names for all the columns that it makes of this.
bool namesItsColumns(SEXP Value) {
  if (Value == R_NilValue || classesOf(Value) == own::Table)
    return true;
  if (Rf_isMatrix(Value))
    return Rf_ncols(Value) > 1 && !Rf_isObject(Value);
  return TYPEOF(Value) == VECSXP && (classesOf(Value) & ~own::DataFrame) == 0 &&
         !Rf_isArray(Value) && Rf_getAttrib(Value, R_NamesSymbol) != R_NilValue;
}

} // namespace

SEXP FastPath::run(const Call &C) const {
  SEXP Result = Function ? tidily([&] { return Function(C); }) : nullptr;
  Results += Result != nullptr;
  return Result;
}

const FastPath &fastPathFor(std::string_view Name) {
  static constexpr FastPath None;
  static const auto ByName = [] {
    llvm::StringMap<const FastPath *> Index;
    for (const FastPath &Row : Table)
      Index[Row.Name] = &Row;
    return Index;
  }();
  const FastPath *Found = ByName.lookup(Name);
  return Found ? *Found : None;
}

bool wouldDeparse(const Call &C) {
  auto IsNameless = [](const Operand &Each) {
    return Each.Variable.empty() && !namesItsColumns(Each.Value);
  };
  if (C.Name == "as.data.frame")
    return llvm::any_of(C.Given, [&](const Operand &Each) {
      return (Each.Name.empty() || Each.Name == "x") && IsNameless(Each);
    });
  auto IsFrame = [](const Operand &Each) { return Rf_inherits(Each.Value, "data.frame"); };
  return (C.Name == "data.frame" || (C.Name == "cbind" && llvm::any_of(C.Given, IsFrame))) &&
         llvm::any_of(C.Given,
                      [&](const Operand &Each) { return Each.Name.empty() && IsNameless(Each); });
}

SEXP bindFrames(SEXP List, SEXP Frame) {
  if (TYPEOF(List) != VECSXP || Rf_isObject(List))
    return nullptr;
  Contents Seen;
  Seen.add(List, INT_MAX);
  if ((Seen.Classes & (own::DataFrame | own::Foreign)) != own::DataFrame ||
      Overrides().mayBeReached(Seen.Classes, {0, 0, "rbind", true, Frame, Frame, {}}))
    return nullptr;
  return tidily(
      [&] { return fastPathFor("rbind").run({"rbind", baseFunction("rbind"), itemsOf(List)}); });
}

SEXP tryFastPath(SEXP Name, SEXP Function, SEXP Arguments) {
  return tidily([&] {
    SEXP Wrapped = PROTECT(Rf_allocVector(VECSXP, 1));
    const Call C{textOf(STRING_ELT(Name, 0)), Function, itemsOf(Arguments)};
    SEXP Result = fastPathFor(C.Name).run(C);
    return Result && SET_VECTOR_ELT(Wrapped, 0, Result) ? Wrapped : R_NilValue;
  });
}

SEXP countFastResults() { return Rf_ScalarReal(Results); }

} // namespace rcc::classes
