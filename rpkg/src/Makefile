# The folders here are links to the project's own, which `R CMD build` follows. `configure` has
# prepared their build. It takes CMAKE_BUILD_PARALLEL_LEVEL cores; without that, two under
# R CMD check, and otherwise all.
all:
	case "$$R_PACKAGE_DIR" in *.Rcheck/*) cores=2 ;; esac; \
	test -n "$$RCC_BUILD_DIR" || MAKEFLAGS= cmake --build build \
	  --parallel "$${CMAKE_BUILD_PARALLEL_LEVEL:-$${cores:-`nproc`}}"

clean:
	rm -rf build
