#include "reflection/Stubs.h"
