find_program(MCS mcs REQUIRED)
find_program(MONO mono REQUIRED)

set(unity_package ${PROJECT_SOURCE_DIR}/unity)
set(unity_tests ${CMAKE_CURRENT_LIST_DIR})
set(unity_out ${CMAKE_CURRENT_BINARY_DIR}/mono)
set(unity_pages ${PROJECT_SOURCE_DIR}/docs/unity.md ${PROJECT_SOURCE_DIR}/docs/unity-package.md)
file(MAKE_DIRECTORY ${unity_out}/editor ${unity_out}/player ${unity_out}/released)

# Builds FOLDER/NAME from the C# files that match SOURCES, against assemblies in that folder. As in
# Unity, an assembly is its folder's files. 7.2 is the newest C# that mcs knows, and a project may
# turn on checked arithmetic.
function(unity_assembly folder name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;USES;OPTIONS;DEPENDS")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  list(TRANSFORM arg_USES REPLACE ".+" "${unity_out}/${folder}/\\0.dll")
  list(TRANSFORM arg_USES PREPEND -r: OUTPUT_VARIABLE references)
  if(name MATCHES "dll$")
    list(APPEND arg_OPTIONS -target:library)
  endif()
  add_custom_command(OUTPUT ${unity_out}/${folder}/${name}
    COMMAND ${MCS} -langversion:7.2 -warn:4 -warnaserror -checked -codepage:utf8
            ${unity_${folder}_defines} ${arg_OPTIONS} ${references}
            -out:${unity_out}/${folder}/${name} ${sources}
    DEPENDS ${sources} ${arg_USES} ${arg_DEPENDS} VERBATIM)
endfunction()

list(JOIN unity_pages "," joined_pages)
set(unity_snippets ${unity_out}/snippets/snippet1.cs)
add_custom_command(OUTPUT ${unity_snippets}
  COMMAND ${CMAKE_COMMAND} -DPAGES=${joined_pages} -DFOLDER=${unity_out}/snippets
          -P ${unity_tests}/snippets.cmake
  DEPENDS ${unity_pages} ${unity_tests}/snippets.cmake VERBATIM)

# The package and the games are built as for the Editor, and as for a player that has Addressables.
# The first manual's code calls GetInstanceID, so it is built as for an Editor before 6.5.
set(unity_editor_defines -define:UNITY_6000_5_OR_NEWER -define:UNITY_EDITOR)
set(unity_player_defines -define:UNITY_6000_5_OR_NEWER -define:WEIR_ADDRESSABLES)
set(unity_released_defines -define:RELEASED -define:UNITY_EDITOR)
foreach(folder editor player released)
  set(uses UnityEngine Weir.Recorder)
  unity_assembly(${folder} UnityEngine.dll SOURCES ${unity_tests}/standins/*.cs)
  unity_assembly(${folder} Weir.Recorder.dll SOURCES ${unity_package}/Runtime/*.cs)
  if(NOT folder STREQUAL player)
    unity_assembly(${folder} UnityEditor.dll SOURCES ${unity_tests}/standins/editor/*.cs USES UnityEngine)
    list(APPEND uses UnityEditor)
  endif()
  unity_assembly(${folder} Weir.Pool.dll SOURCES ${unity_package}/Engine/*.cs USES ${uses})
  list(APPEND uses Weir.Pool)
  if(folder STREQUAL editor)
    unity_assembly(editor Weir.Editor.dll SOURCES ${unity_package}/Editor/*.cs USES ${uses})
    list(APPEND uses Weir.Editor)
  endif()
  if(folder STREQUAL released)
    unity_assembly(released game.exe USES ${uses} SOURCES ${unity_tests}/released/*.cs
                   ${unity_tests}/games/Program.cs ${unity_tests}/games/ViewGame.cs)
  else()
    unity_assembly(${folder} game.exe USES ${uses} DEPENDS ${unity_snippets}
                   SOURCES ${unity_tests}/games/*.cs ${unity_package}/Samples~/ViewSystem/*.cs
                   OPTIONS -recurse:${unity_out}/snippets/*.cs)
  endif()
  list(APPEND unity_games ${unity_out}/${folder}/game.exe)
endforeach()
unity_assembly(editor scenarios.exe SOURCES ${unity_tests}/Scenarios.cs USES Weir.Recorder)

# One target owns the programs, since two that shared an assembly could both build it at once.
add_custom_target(unity_programs DEPENDS ${unity_games} ${unity_out}/editor/scenarios.exe)
foreach(test recorder package)
  weir_test(unity/${test})
  add_dependencies(test_unity_${test} unity_programs)
  target_link_libraries(test_unity_${test} PRIVATE command_fixture)
  target_compile_definitions(test_unity_${test} PRIVATE MONO="${MONO}" PROGRAMS="${unity_out}"
                             PACKAGE="${unity_package}" VERSION="${PROJECT_VERSION}")
endforeach()
