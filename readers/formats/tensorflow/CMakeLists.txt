tensorscope_sources(readers
    TensorFlowFormats.cpp
)

add_subdirectory(checkpoint)
add_subdirectory(dumps)
add_subdirectory(events)
add_subdirectory(graph)
add_subdirectory(ops)
add_subdirectory(projector)
add_subdirectory(proto)
add_subdirectory(wire)
