# The folders here are links to the project's own, which `R CMD build` follows. `configure` has
# prepared their build, on all cores unless CMAKE_BUILD_PARALLEL_LEVEL says otherwise.
all:
	test -n "$$RCC_BUILD_DIR" || MAKEFLAGS= cmake --build build \
	  --parallel "$${CMAKE_BUILD_PARALLEL_LEVEL:-`nproc`}"

clean:
	rm -rf build
