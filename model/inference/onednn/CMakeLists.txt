tensorscope_module(onednn model)
tensorscope_sources(onednn Products.cpp)

# Its package file would ask for OpenCL's headers, which nothing here uses.
find_library(DNNL_LIBRARY dnnl REQUIRED)
target_link_libraries(onednn PRIVATE ${DNNL_LIBRARY} gomp)
