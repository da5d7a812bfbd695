#include "helpers.h"
SEXP new_vector(SEXPTYPE type) { return allocVector(type, WIDTH); }
