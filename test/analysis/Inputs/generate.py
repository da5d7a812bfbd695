"""Writes C on which a careless analysis takes quadratic or exponential time.

Usage: generate.py KIND SIZE
"""
import sys

kind, size = sys.argv[1], int(sys.argv[2])
steps = range(1, size)
types = ["REALSXP", "INTSXP", "STRSXP"]
print("#include <Rinternals.h>")

if kind in ("chain", "doubling"):
    print("SEXP f0(SEXP x) { return allocVector(REALSXP, XLENGTH(x)); }")
    for i in steps:
        again = f"f{i - 1}(x); " if kind == "doubling" else ""
        print(f"SEXP f{i}(SEXP x) {{ {again}return f{i - 1}(x); }}")
    print(f"SEXP last(SEXP x) {{ return f{size - 1}(x); }}")
elif kind == "cycle":
    print("SEXP last(SEXP x);\nSEXP f0(SEXP x) { return isNull(x) ? ScalarReal(0) : last(CDR(x)); }")
    for i in steps:
        print(f"SEXP f{i}(SEXP x) {{ return f{i - 1}(x); }}")
    print(f"SEXP last(SEXP x) {{ return f{size - 1}(x); }}")
elif kind == "switch":
    print("SEXP last(SEXP x) { SEXP out; switch (asInteger(x)) {")
    for i in steps:
        print(f"case {i}: out = allocVector({types[i % 3]}, {i}); break;")
    print('default: error("no"); }\nif (isNull(x)) Rprintf("null");\nreturn out; }')
elif kind == "branches":
    print("SEXP last(SEXP x) { SEXP out = allocVector(VECSXP, 2);")
    for i in steps:
        print(f"if (REAL(x)[{i}] > 0) SET_VECTOR_ELT(out, {i % 2}, allocVector({types[i % 3]}, 1));")
    print("return out; }")
elif kind == "nest":
    print("SEXP last(SEXP x) { SEXP out = ScalarReal(0);")
    for i in steps:
        print(f"for (int i{i} = 0; i{i} < LENGTH(x); i{i}++)")
    print("out = ScalarReal(1);\nreturn out; }")
