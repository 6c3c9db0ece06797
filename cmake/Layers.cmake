# Makes the current folder a library whose headers, spelled "<folder>/...", are visible only to the
# targets that link it. An include against the direction of the dependencies then does not compile.
function(tensorscope_layer name)
    add_library(${name} STATIC)
    set(include_root ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
    target_include_directories(${name} PUBLIC ${include_root})
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# A part of a layer that is loaded when it is first needed; see model/core/Module.h. It has its own copy of what
# it uses of the layers, so that must hold no state which the two sides share.
function(tensorscope_module name layer)
    add_library(${name} MODULE)
    set_target_properties(${name} PROPERTIES PREFIX "" UNITY_BUILD_MODE GROUP
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tensorscope)
    target_link_libraries(${name} PRIVATE ${layer})
    if(NOT TENSORSCOPE_SANITIZE)
        target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
    install(TARGETS ${name} DESTINATION lib/tensorscope)
endfunction()

# Adds the current folder's sources to a target. The lint preset checks them as one unit, so names in
# unnamed namespaces must differ within a folder. Files after ALONE stay apart, as Highway's must.
function(tensorscope_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ALONE)
    target_sources(${target} PRIVATE ${arg_UNPARSED_ARGUMENTS} ${arg_ALONE})
    # Without this, moc misses a file that a subfolder's list gains.
    get_target_property(binary_dir ${target} BINARY_DIR)
    file(REMOVE ${binary_dir}/${target}_autogen/timestamp)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(arg_UNPARSED_ARGUMENTS)
        set_source_files_properties(${arg_UNPARSED_ARGUMENTS} TARGET_DIRECTORY ${target}
                                    PROPERTIES UNITY_GROUP ${group})
    endif()
endfunction()

# The headers that nearly every file includes.
set(TENSORSCOPE_COMMON_HEADERS
    <algorithm> <array> <atomic> <cmath> <functional> <map> <memory> <mutex> <optional> <span>
    <stop_token> <unordered_map> <variant> <vector>
    <QCoreApplication> <QHash> <QObject> <QString> <QStringList>)
set(TENSORSCOPE_WIDGET_HEADERS
    <QAbstractItemView> <QApplication> <QBoxLayout> <QLabel> <QMenu> <QMouseEvent> <QPainter> <QPushButton>)
