# The one program that links the HDF5 library; see ../HelperProcess.h.
add_executable(hdf5)
set_target_properties(hdf5 PROPERTIES OUTPUT_NAME hdf5-helper UNITY_BUILD_MODE GROUP
                                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tensorscope)
target_link_libraries(hdf5 PRIVATE readers PkgConfig::HDF5)
# Later versions hide an object's address in a token, unless they are asked for this interface.
target_compile_definitions(hdf5 PRIVATE H5_USE_110_API)
target_precompile_headers(hdf5 PRIVATE ${TENSORSCOPE_COMMON_HEADERS})
tensorscope_sources(hdf5
    ElementType.cpp
    Library.cpp
    Values.cpp
    Walk.cpp
    main.cpp
)
install(TARGETS hdf5 DESTINATION lib/tensorscope)
