// Api.cpp: the table of R's C API. Api.h explains the columns.
#include "analysis/Api.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace rcc::analysis {
namespace {

using enum Model;
using namespace type;

constexpr bool Safe = false;

// clang-format off
constexpr ApiFunction Functions[] = {
    // Protection
    {"Rf_protect", "o", Identity, Any, Safe},
    {"R_ProtectWithIndex", "ow", Opaque, Any, Safe},
    {"R_Reprotect Rf_unprotect_ptr R_PreserveObject R_ReleaseObject MARK_NOT_MUTABLE SET_NAMED "
     "SET_GROWABLE_BIT SET_TRUELENGTH SET_OBJECT SET_S4_OBJECT UNSET_S4_OBJECT", "or", Opaque, Any, Safe},
    {"Rf_unprotect vmaxget vmaxset", "r", Opaque, Any, Safe},

    // Conditions and output
    {"Rf_error", "mr", Fail},
    {"Rf_errorcall", "omr", Fail},
    {"gettext libintl_gettext", "m", Translate, Any, Safe},
    {"dgettext dcgettext libintl_dgettext dngettext", "rmr", Translate, Any, Safe},
    {"Rf_warning R_CheckUserInterrupt R_CheckStack R_CheckStack2 GetRNGstate PutRNGstate", "r"},
    {"Rf_warningcall Rf_warningcall_immediate Rf_PrintValue", "or"},
    {"Rprintf REprintf R_FlushConsole", "r", Opaque, Any, Safe},

    // Types and tests
    {"TYPEOF", "o", TypeOf, Any, Safe},
    {"Rf_isNull", "o", HasType, Null, Safe},
    {"Rf_isSymbol", "o", HasType, Symbol, Safe},
    {"Rf_isLogical", "o", HasType, Logical, Safe},
    {"Rf_isReal", "o", HasType, Double, Safe},
    {"Rf_isComplex", "o", HasType, Complex, Safe},
    {"Rf_isString", "o", HasType, Character, Safe},
    {"Rf_isExpression", "o", HasType, Expression, Safe},
    {"Rf_isEnvironment", "o", HasType, Environment, Safe},
    {"Rf_isFunction", "o", HasType, Closure | Primitive, Safe},
    {"Rf_isPrimitive", "o", HasType, Primitive, Safe},
    {"Rf_isLanguage", "o", HasType, Null | Language, Safe},
    {"Rf_isList", "o", HasType, Null | Pairlist, Safe},
    {"Rf_isPairList", "o", HasType, Null | Linked, Safe},
    {"Rf_isNewList", "o", HasType, Null | List, Safe},
    {"Rf_isVector", "o", HasType, Vector, Safe},
    {"Rf_isVectorAtomic", "o", HasType, Atomic, Safe},
    {"Rf_isVectorList", "o", HasType, Lists, Safe},
    {"Rf_isInteger", "o", IsPlain, Integer, Safe},
    {"Rf_isNumeric", "o", IsPlain, Numeric, Safe},
    {"Rf_isNumber", "o", IsPlain, Numeric | Complex, Safe},
    {"Rf_isFactor Rf_isOrdered Rf_isUnordered", "o", Test, Integer, Safe},
    {"Rf_isValidString Rf_isValidStringF", "o", Test, Character, Safe},
    {"Rf_isMatrix Rf_isArray Rf_isTs", "o", Test, Vector, Safe},
    {"Rf_isObject OBJECT Rf_isS4 Rf_isFrame Rf_isDataFrame ANY_ATTRIB", "o", Test, Any, Safe},
    {"Rf_inherits", "or", Inherits},
    {"IS_S4_OBJECT ALTREP NAMED REFCNT MAYBE_SHARED NO_REFERENCES LEVELS TRUELENGTH IS_LONG_VEC "
     "IS_SCALAR INTEGER_NO_NA REAL_NO_NA LOGICAL_NO_NA STRING_NO_NA INTEGER_IS_SORTED "
     "REAL_IS_SORTED", "or", Opaque, Any, Safe},
    {"Rf_nlevels Rf_getCharCE Rf_StringBlank Rf_isUnsorted Rf_any_duplicated R_nchar "
     "R_check_class_etc R_ExternalPtrAddr R_ExternalPtrAddrFn", "or"},
    {"R_compute_identical R_has_slot Rf_conformable Rf_NonNullStringMatch R_existsVarInFrame", "oor"},

    // Sizes and elements
    {"Rf_length Rf_xlength", "o", Length, Any, Safe},
    {"LENGTH XLENGTH LENGTH_EX XLENGTH_EX", "or", Length},
    {"Rf_nrows", "o", Rows},
    {"Rf_ncols", "o", Columns},
    {"Rf_asLogical Rf_asRboolean Rf_asBool", "o", AsScalar, Logical},
    {"Rf_asInteger Rf_asXLength", "o", AsScalar, Integer},
    {"Rf_asReal", "o", AsScalar, Double},
    {"Rf_asComplex", "o", AsScalar, Complex},
    {"Rf_asChar", "o", AsScalar, Character},
    {"LOGICAL LOGICAL_RO", "o", Data, Logical},
    {"INTEGER INTEGER_RO", "o", Data, Whole},
    {"REAL REAL_RO", "o", Data, Double},
    {"COMPLEX COMPLEX_RO", "o", Data, Complex},
    {"RAW RAW_RO", "o", Data, Raw},
    {"STRING_PTR STRING_PTR_RO", "o", Data, Character},
    {"DATAPTR DATAPTR_RO STDVEC_DATAPTR VECTOR_PTR_RO", "o", Data},
    {"LOGICAL_ELT", "or", Number, Logical},
    {"INTEGER_ELT", "or", Number, Integer},
    {"REAL_ELT", "or", Number, Double},
    {"COMPLEX_ELT", "or", Number, Complex},
    {"RAW_ELT", "or", Number, Raw},
    {"SET_LOGICAL_ELT", "or", SetNumber, Logical},
    {"SET_INTEGER_ELT", "or", SetNumber, Integer},
    {"SET_REAL_ELT", "or", SetNumber, Double},
    {"SET_COMPLEX_ELT", "or", SetNumber, Complex},
    {"SET_RAW_ELT", "or", SetNumber, Raw},
    {"LOGICAL_GET_REGION INTEGER_GET_REGION REAL_GET_REGION COMPLEX_GET_REGION RAW_GET_REGION", "orrw"},
    {"STRING_ELT", "or", Item, Character},
    {"VECTOR_ELT", "or", Item, Lists | Weak},
    {"SET_STRING_ELT", "oro", SetItem, Character},
    {"SET_VECTOR_ELT", "oro", SetItem, Lists | Weak},

    // Allocation
    {"Rf_allocVector Rf_allocMatrix Rf_alloc3DArray", "r", Allocate},
    {"Rf_allocArray", "ro", AllocateArray},
    {"Rf_mkNamed", "r", AllocateNamed},
    {"Rf_ScalarLogical", "r", Make, Logical},
    {"Rf_ScalarInteger", "r", Scalar, Integer},
    {"Rf_ScalarReal", "r", Make, Double},
    {"Rf_ScalarComplex", "r", Make, Complex},
    {"Rf_ScalarRaw", "r", Make, Raw},
    {"Rf_ScalarString", "o", Scalar, Character},
    {"Rf_mkString", "r", MakeString, Character},
    {"R_MakeExternalPtr R_MakeExternalPtrFn", "pk", Make, Pointer},
    {"Rf_allocS4Object", "r", Make, S4},
    {"R_do_MAKE_CLASS R_getClassDef", "r", ClassDefinition},
    {"R_do_new_object", "o", NewObject},
    {"R_NewEnv Rf_NewEnvironment", "k", Opaque, Environment},
    {"R_mkClosure", "k", Opaque, Closure},
    {"R_MakeWeakRef R_MakeWeakRefC", "k", Opaque, Weak},
    {"R_alloc S_alloc R_allocLD R_chk_calloc", "r"},
    {"R_chk_realloc S_realloc", "pr"},

    // Copies and conversions
    {"Rf_coerceVector", "or", Coerce},
    {"Rf_duplicate", "o", Duplicate},
    {"Rf_shallow_duplicate", "o", ShallowDuplicate},
    {"Rf_lengthgets Rf_xlengthgets", "or", Resize},
    {"SETLENGTH R_resizeVector", "or", SetLength},
    {"SET_TYPEOF", "or", SetType},
    {"Rf_copyVector Rf_copyMatrix Rf_copyListMatrix", "ckr"},
    {"Rf_asCharacterFactor R_lsInternal R_lsInternal3", "or", Opaque, Character},
    {"Rf_type2rstr", "r", Opaque, Character},
    {"Rf_PairToVectorList", "k", Opaque, List},
    {"Rf_VectorToPairList", "k", Opaque, Null | Pairlist},
    {"Rf_match", "oor", Opaque, Integer},
    {"Rf_duplicated", "or", Opaque, Logical},
    {"R_orderVector R_orderVector1", "wror"},

    // Strings and symbols
    {"Rf_install", "r", Install, Symbol},
    {"Rf_installChar Rf_installTrChar Rf_installNoTrChar", "o", Install, Symbol},
    {"Rf_mkChar Rf_mkCharCE", "r", MakeChars, Chars},
    {"Rf_mkCharLen Rf_mkCharLenCE Rf_type2str", "r", Opaque, Chars},
    {"R_CHAR Rf_translateChar Rf_translateCharUTF8", "o", Text},
    {"PRINTNAME", "o", Opaque, Chars},
    {"Rf_type2char Rf_str2type R_ExpandFileName", "r"},

    // Attributes and slots
    {"Rf_getAttrib", "o", Attribute},
    {"Rf_setAttrib", "o", SetAttribute},
    {"Rf_namesgets Rf_dimgets Rf_dimnamesgets Rf_classgets", "o", SetNamed},
    {"R_do_slot_assign", "o", SetSlot},
    {"DUPLICATE_ATTRIB SHALLOW_DUPLICATE_ATTRIB", "o", CopyAttributes},
    {"Rf_copyMostAttrib", "o", CopyMostAttributes},
    {"SET_ATTRIB CLEAR_ATTRIB", "ck"},
    {"R_do_slot ATTRIB Rf_GetArrayDimnames Rf_GetRowNames Rf_GetColNames", "o", Part},
    {"Rf_GetMatrixDimnames", "kw"},

    // Pairlists and calls
    {"Rf_list1 Rf_list2 Rf_list3 Rf_list4 Rf_list5 Rf_list6", "k", Link, Pairlist},
    {"Rf_lang1 Rf_lang2 Rf_lang3 Rf_lang4 Rf_lang5 Rf_lang6", "k", Link, Language},
    {"Rf_allocList", "r", AllocateLinked, Pairlist},
    {"Rf_allocLang", "r", AllocateLinked, Language},
    {"Rf_cons", "k", Opaque, Pairlist},
    {"Rf_lcons", "k", Opaque, Language},
    {"CAR CADR CADDR CADDDR CAD3R CAD4R CAD5R", "o", Car},
    {"CDR CDDR CDDDR", "o", Cdr},
    {"CAAR CDAR TAG Rf_nthcdr Rf_elt Rf_lastElt FORMALS BODY R_ClosureFormals "
     "R_ClosureBody R_ClosureExpr R_ExternalPtrTag R_ExternalPtrProtected", "or", Part},
    {"SETCAR SETCDR SETCADR SETCADDR SETCADDDR SETCAD4R SET_TAG Rf_listAppend", "ck"},

    // Evaluation, environments and external pointers
    {"Rf_eval R_forceAndCall Rf_applyClosure Rf_findVar Rf_findVarInFrame Rf_findVarInFrame3 "
     "R_getVar R_getVarEx Rf_GetOption Rf_GetOption1 Rf_substitute", "k"},
    {"R_tryEval R_tryEvalSilent", "kkw"},
    {"Rf_findFun", "k", Opaque, Closure | Primitive},
    {"R_ParseVector", "orwk", Opaque, Null | Expression},
    {"CLOENV R_ClosureEnv R_FindNamespace Rf_topenv R_GetCurrentEnv", "k", Opaque, Environment},
    {"Rf_defineVar Rf_setVar", "kkc"},
    {"R_SetExternalPtrAddr R_SetExternalPtrTag R_SetExternalPtrProtected R_ClearExternalPtr", "op"},
    {"R_RegisterCFinalizer R_RegisterCFinalizerEx R_RegisterFinalizer R_RegisterFinalizerEx", "op"},

    // R's utilities, and the C library
    {"R_rsort R_isort R_csort R_qsort R_qsort_int Rf_rPsort Rf_iPsort", "wr", Opaque, Any, Safe},
    {"rsort_with_index Rf_revsort R_qsort_I R_qsort_int_I", "wwr", Opaque, Any, Safe},
    {"R_IsNA R_IsNaN R_finite R_isnancpp R_pow R_pow_di Rf_fmax2 Rf_fmin2 Rf_imax2 Rf_imin2 R_chk_free "
     "strlen strcmp strncmp strcasecmp memcmp bcmp atoi atof printf puts malloc calloc free abs labs "
     "sqrt exp expm1 log log1p log2 log10 pow sin cos tan asin acos atan atan2 sinh cosh tanh fmod "
     "hypot floor ceil round fabs", "r", Opaque, Any, Safe},
    {"memcpy memmove", "wr", CopyBytes, Any, Safe},
    {"memset strcpy strncpy strcat strncat", "wr", Identity, Any, Safe},
    {"sprintf snprintf vsprintf vsnprintf", "wr", Opaque, Any, Safe},
    {"strchr strrchr strstr memchr", "pr", Opaque, Any, Safe},
};

constexpr ApiVariable Variables[] = {
    {"R_NilValue", Null},
    {"R_GlobalEnv R_BaseEnv R_EmptyEnv R_BaseNamespace R_NamespaceRegistry", Environment},
    {"R_NaString", Chars},
    {"R_BlankString", Chars},
    {"R_BlankScalarString", Character},
    {"R_TrueValue R_FalseValue R_LogicalNAValue", Logical},
    {"R_UnboundValue R_MissingArg R_DotsSymbol R_BraceSymbol R_BracketSymbol R_Bracket2Symbol "
     "R_DollarSymbol R_QuoteSymbol R_SeedsSymbol", Symbol},
    {"R_NamesSymbol", Symbol, "names"},
    {"R_DimSymbol", Symbol, "dim"},
    {"R_DimNamesSymbol", Symbol, "dimnames"},
    {"R_ClassSymbol", Symbol, "class"},
    {"R_LevelsSymbol", Symbol, "levels"},
    {"R_RowNamesSymbol", Symbol, "row.names"},
    {"R_TspSymbol", Symbol, "tsp"},
    {"R_NameSymbol", Symbol, "name"},
    {"R_ModeSymbol", Symbol, "mode"},
    {"R_PackageSymbol", Symbol, "package"},
    {"R_SrcrefSymbol", Symbol, "srcref"},
    {"R_NaRmSymbol", Symbol, "na.rm"},
    {"R_DropSymbol", Symbol, "drop"},
};
// clang-format on

template <typename Row, std::size_t Count>
const Row *findRow(const Row (&Table)[Count], llvm::StringRef Name) {
  static const llvm::StringMap<const Row *> Index = [&] {
    llvm::StringMap<const Row *> All;
    for (const Row &Each : Table)
      for (llvm::StringRef Alias : llvm::split(Each.Names, ' '))
        All[Alias] = &Each;
    return All;
  }();
  return Index.lookup(Name);
}

} // namespace

const ApiFunction *findApiFunction(llvm::StringRef Name) { return findRow(Functions, Name); }
const ApiVariable *findApiVariable(llvm::StringRef Name) { return findRow(Variables, Name); }

} // namespace rcc::analysis
