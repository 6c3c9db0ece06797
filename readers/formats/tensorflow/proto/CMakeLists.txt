set(generated_root ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_root})

add_library(tensorflow_messages STATIC)
foreach(name checkpoint event example graph projector tensor)
    set(stem readers/formats/tensorflow/proto/${name})
    set(outputs ${generated_root}/${stem}.pb.cc ${generated_root}/${stem}.pb.h)
    add_custom_command(OUTPUT ${outputs}
        COMMAND protobuf::protoc --cpp_out=${generated_root} -I ${PROJECT_SOURCE_DIR} ${stem}.proto
        DEPENDS ${name}.proto)
    target_sources(tensorflow_messages PRIVATE ${outputs})
endforeach()
target_include_directories(tensorflow_messages SYSTEM PUBLIC ${generated_root})
target_link_libraries(tensorflow_messages PUBLIC protobuf::libprotobuf)
target_compile_options(tensorflow_messages PRIVATE -w)
set_target_properties(tensorflow_messages PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(readers PRIVATE tensorflow_messages)
