set(generated_root ${PROJECT_BINARY_DIR}/generated)
set(outputs ${generated_root}/readers/formats/onnx/onnx.pb.cc ${generated_root}/readers/formats/onnx/onnx.pb.h)
file(MAKE_DIRECTORY ${generated_root})
add_custom_command(OUTPUT ${outputs}
    COMMAND protobuf::protoc --cpp_out=${generated_root} -I ${PROJECT_SOURCE_DIR} readers/formats/onnx/onnx.proto
    DEPENDS onnx.proto)

add_library(onnx_messages STATIC ${outputs})
target_include_directories(onnx_messages SYSTEM PUBLIC ${generated_root})
target_link_libraries(onnx_messages PUBLIC protobuf::libprotobuf)
target_compile_options(onnx_messages PRIVATE -w)
set_target_properties(onnx_messages PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(readers PRIVATE onnx_messages)

tensorscope_sources(readers
    Onnx.cpp
    OnnxGraph.cpp
    OnnxNode.cpp
    OnnxOutline.cpp
    OnnxSettings.cpp
    OnnxTensor.cpp
    OnnxTensorFile.cpp
    OnnxTranslator.cpp
)
add_subdirectory(ops)
