# Writes the files of DIRECTORY to OUTPUT as {name, text} initialisers, so that the compiler
# carries rt_headers/ inside itself.
file(GLOB headers RELATIVE "${DIRECTORY}" "${DIRECTORY}/*.h")
set(entries "")
foreach(header IN LISTS headers)
  file(READ "${DIRECTORY}/${header}" text)
  string(APPEND entries "{\"${header}\", R\"rcc(${text})rcc\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
