# Installs include/troupe/*.hpp and the headers that they reach, and no others. Each include gains
# the prefix troupe/, so that it cannot be taken for a header of the game's own.
cmake_policy(VERSION 3.25)
file(GLOB headers RELATIVE ${source}/include/troupe ${source}/include/troupe/*.hpp)
set(done)
while(headers)
  list(POP_FRONT headers header)
  if(header IN_LIST done)
    continue()
  endif()
  list(APPEND done ${header})
  unset(path)
  find_file(path ${header} PATHS ${source}/include/troupe ${source}/src ${build}
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(READ ${path} text)
  if(text MATCHES "#include <(caf|boost/beast)")
    message(FATAL_ERROR "${header} is public, and must not include ${CMAKE_MATCH_1}")
  endif()

  # Generated headers include their neighbours by bare name.
  string(REGEX REPLACE "#include \"([a-z_]+\\.capnp\\.h)\"" "#include \"schema/\\1\"" text "${text}")
  string(REPLACE "#include \"troupe/" "#include \"" text "${text}")
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include \"" "")
  list(APPEND headers ${includes})
  string(REPLACE "#include \"" "#include \"troupe/" text "${text}")
  file(WRITE ${build}/public/troupe/${header} "${text}")
  cmake_path(GET header PARENT_PATH folder)
  file(INSTALL ${build}/public/troupe/${header} MESSAGE_NEVER
    DESTINATION ${CMAKE_INSTALL_PREFIX}/include/troupe/${folder})
endwhile()
